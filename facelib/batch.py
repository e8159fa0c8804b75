"""Doing one job to many inputs, on every core, so that one bad input never loses the rest."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from os import PathLike
from typing import TypeVar

import cv2
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from facelib.errors import Refused

Input = TypeVar("Input")
Output = TypeVar("Output")
AHEAD = 4
"""How many inputs for each core may be started before their results are asked for."""


def attempt_each(
    job: Callable[[Input], Output], inputs: Iterable[Input]
) -> Iterator[tuple[Input, Output | Refused]]:
    """Each input, in order, with its result or its refusal. Threads do the work, so no face goes to disk."""

    def attempt(item: Input) -> tuple[Input, Output | Refused]:
        try:
            return item, job(item)
        except Refused as refusal:
            return item, refusal.with_traceback(None)
        except (MemoryError, cv2.error) as error:
            if isinstance(error, cv2.error) and error.code != cv2.Error.StsNoMem:
                raise
            name = item if isinstance(item, str | PathLike) else getattr(item, "path", "a file")
            return item, Refused(str(name), "there is not enough memory for it")

    def next_outcome() -> tuple[Input, Output | Refused] | None:
        # Our matrices are small, so cores are better spent on separate inputs than inside one product.
        # The limit is the whole process's, so it is lifted before the caller's own code runs.
        with libraries.limit(limits=1):
            started.extend(
                pool.submit(attempt, item) for item in islice(waiting, AHEAD * cores - len(started))
            )
            return started.popleft().result() if started else None

    libraries, cores, waiting = ThreadpoolController(), cpu_count(), iter(inputs)
    pool, started = ThreadPoolExecutor(cores), deque[Future]()
    try:
        while outcome := next_outcome():
            yield outcome
    finally:  # After Ctrl-C too. A thread that is inside OpenCV when Python exits would abort the process.
        pool.shutdown(cancel_futures=True)
