"""Tight loops are compiled by numba, which takes most of a second to start. So it starts only when needed."""

from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
FAST_BUT_CAREFUL = {"reassoc", "contract", "arcp", "nsz"}
"""Sums may be reordered, which lets them be vectorised. Infinities and NaNs keep their meaning."""


def compiled(loop: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The function as machine code that is cached on disk and lets other threads run."""

    @cache
    def ready() -> Callable[..., Result]:
        import numba

        return numba.njit(loop, cache=True, nogil=True, fastmath=FAST_BUT_CAREFUL)

    @wraps(loop)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        return ready()(*arguments, **options)

    return run
