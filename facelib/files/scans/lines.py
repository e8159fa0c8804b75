"""Millions of text lines with numbers on them, read as arrays and not one by one."""

import re
from dataclasses import dataclass

import numpy as np

from facelib.files.scans.parts import fan


@dataclass(frozen=True)
class Rows:
    """Rows of numbers, of any lengths."""

    values: np.ndarray
    """All the numbers, one row after another."""
    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def parse(cls, text: bytes, dtype: type = np.float64) -> "Rows":
        """One row for each line that is not blank. Raises ValueError at anything but a number."""
        sizes = words_per_line(text)
        sizes = sizes[sizes > 0]
        values: np.ndarray = np.fromstring(text, dtype, sep=" ") if len(sizes) else np.empty(0, dtype)
        if len(values) != sizes.sum():
            raise ValueError("not a table of numbers")
        return cls(values, np.cumsum(sizes) - sizes, sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: slice | np.ndarray) -> "Rows":
        return Rows(self.values, self.starts[rows], self.sizes[rows])

    def reach(self, count: int) -> bool:
        """Whether every row has at least `count` numbers."""
        return bool((self.sizes >= count).all())

    def columns(self, first: int, count: int) -> np.ndarray:
        if not self.reach(first + count):
            raise ValueError("a row is too short")
        return self.values[self.starts[:, None] + np.arange(first, first + count)]

    def triangles(self) -> np.ndarray:
        """(t, 3) from rows that each give a polygon's number of corners, and then the corners."""
        corners = self.values[self.starts].astype(np.int64)
        if (corners >= self.sizes).any():
            raise ValueError("a polygon is cut short")
        polygons, places = fan(corners)
        return self.values[self.starts[polygons, None] + 1 + places].astype(np.int64)


def line_starts(text: bytes) -> np.ndarray:
    return np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8)[:-1] == ord("\n")) + 1)


def words_per_line(text: bytes) -> np.ndarray:
    ink = np.frombuffer(text, np.uint8) > ord(" ")
    ink[1:] &= ~ink[:-1]
    words = np.flatnonzero(ink)
    return np.diff(np.searchsorted(words, line_starts(text)), append=len(words))


def without_comments(text: bytes) -> bytes:
    return re.sub(rb"#[^\n]*", b"", text)
