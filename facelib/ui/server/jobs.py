"""Long work, done on a thread so that the page goes on answering."""

import threading
import weakref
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
    """Work that starts at once.

    It ends at its next report of progress if it is stopped, if the app is, or if no one holds the job any
    more, as when its visitor has left.
    """

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.share, self.stopped = 0.0, False
        self.outcome: Future[T] = Future()
        threading.Thread(target=_run, args=[work, weakref.ref(self), self.outcome], daemon=False).start()

    def stop(self) -> None:
        self.stopped = True


def _run(work: Callable[[Progress], T], held: Callable[[], Job[T] | None], outcome: Future[T]) -> None:
    def report(done: int, total: int) -> None:
        if not (job := held()) or job.stopped or not threading.main_thread().is_alive():
            raise CancelledError
        job.share = done / total

    try:
        outcome.set_result(work(report))
    except CancelledError:
        outcome.set_exception(CancelledError())  # Without its traceback, which holds all the work's data.
    except Exception as error:  # It is raised again in the page that asks for the result.
        outcome.set_exception(error)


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
