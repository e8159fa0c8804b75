"""Long work, done on a thread so that the page goes on answering."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from functools import cache, wraps
from typing import Generic, TypeVar

import streamlit as st

from facelib.experiments.study import Progress

T = TypeVar("T")


def once(make: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, but a second thread waits for the first and does not repeat its work.

    Every visitor shares what it keeps, so it is for the samples only.
    """
    cached, locks = cache(make), dict[tuple, threading.Lock]()

    @wraps(make)
    def locked(*arguments: Hashable) -> T:
        with locks.setdefault(arguments, threading.Lock()):
            return cached(*arguments)

    return locked


class Job(Generic[T]):
    """Work that starts at once. It ends at its next report of progress if stopped, or if the app is."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.share, self._stopped = 0.0, False
        self.outcome: Future[T] = Future()
        threading.Thread(target=self._run, args=[work], daemon=False).start()

    def stop(self) -> None:
        self._stopped = True

    def _report(self, done: int, total: int) -> None:
        if self._stopped or not threading.main_thread().is_alive():
            raise CancelledError
        self.share = done / total

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.outcome.set_result(work(self._report))
        except Exception as error:  # It is raised again in the page that asks for the result.
            self.outcome.set_exception(error)


def awaited(job: Job[T], label: str, *, patience: float = 0) -> T | None:
    """The job's result. Until there is one: None, and a progress bar that reruns the page when it is full.

    A job that may well be quick is first given `patience` seconds.
    """
    if wait([job.outcome], patience).done:
        return job.outcome.result()

    @st.fragment(run_every=1)
    def bar() -> None:
        if job.outcome.done():
            st.rerun()
        st.progress(job.share, label)

    bar()
    return None
