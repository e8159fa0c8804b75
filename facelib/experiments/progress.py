"""Long work that says how far it is, and can be stopped."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeVar

from facelib.batch import attempt_each
from facelib.errors import Refused

Input = TypeVar("Input")
Output = TypeVar("Output")

Progress = Callable[[int, int], object]
"""Told how many steps are done, and of how many. It may raise to stop the work."""


def quietly(done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def part(progress: Progress, start: int, end: int) -> Progress:
    """For a stage that takes the whole work from `start` to `end` percent."""
    return lambda done, total: progress(start * total + (end - start) * done, 100 * total)


def each(
    job: Callable[[Input], Output], inputs: Sequence[Input], progress: Progress
) -> list[Output | Refused]:
    """The job's outcome for each input, worked out on every core."""
    outcomes: list[Output | Refused] = []
    with closing(attempt_each(job, inputs)) as attempts:  # type: ignore[type-var]
        for _, outcome in attempts:
            outcomes.append(outcome)
            progress(len(outcomes), len(inputs))
    return outcomes
