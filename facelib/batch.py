"""Doing one job to many inputs, on every core, so that one bad input never loses the rest."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from facelib.errors import Refused

Input = TypeVar("Input")
Output = TypeVar("Output")


def attempt_each(
    job: Callable[[Input], Output], inputs: Iterable[Input]
) -> Iterator[tuple[Input, Output | Refused]]:
    """Each input, in order, with its result or its refusal. Threads do the work, so no face goes to disk."""

    def attempt(item: Input) -> tuple[Input, Output | Refused]:
        try:
            return item, job(item)
        except Refused as refusal:
            return item, refusal.with_traceback(None)

    # Our matrices are small, so cores are better spent on separate inputs than inside one product.
    with threadpool_limits(1):
        yield from Parallel(n_jobs=-1, backend="threading", return_as="generator")(
            map(delayed(attempt), inputs)
        )
