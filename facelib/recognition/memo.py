"""Keeping what is worked out from something with that thing, so that both are let go together."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(self, *arguments)`, worked out once, however many methods or galleries ask for it."""
        if (key := (make, *arguments)) not in self._derived:
            self._derived[key] = make(self, *arguments)
        return self._derived[key]
