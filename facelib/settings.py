"""Everything that can be set. One definition gives the default, the slider, the option and the help."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


def setting(default: Any, help: str, low: float | None = None, high: float | None = None) -> Any:
    """A dataclass field with its help text and, for a number, its sensible range."""
    return field(default=default, metadata={"help": help, "low": low, "high": high})


class Matcher(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Method(StrEnum):
    SYNTHESIS = "synthesis"
    MEAN_TEXTURE = "mean-texture"
    EIGENFACES = "eigenfaces"


DEFAULT_METHOD = Method.SYNTHESIS


@dataclass(frozen=True)
class Matching:
    """How the head model is fitted to a photo."""

    matcher: Matcher = setting(
        Matcher.DEFAULT, "default starts from neural networks; paper uses edges and colour alone."
    )
    face: int = setting(1, "Which face to take when there are several. 1 is the largest.", 1, 20)


class Kernel(StrEnum):
    CAUCHY = "cauchy"
    HUBER = "huber"
    TUKEY = "tukey"
    SQUARED = "squared"


class Unit(StrEnum):
    AUTO = "auto"
    MILLIMETRE = "mm"
    CENTIMETRE = "cm"
    METRE = "m"
    INCH = "inch"


@dataclass(frozen=True)
class Registering:
    """How the head model is fitted to a scan."""

    unit: Unit = setting(Unit.AUTO, "The scan's unit of length. By default the size of the face tells.")
    kernel: Kernel = setting(Kernel.CAUCHY, "How LM-ICP treats points that lie far from the head.")
    kernel_mm: float = setting(3.0, "The distance at which a point starts to count as an outlier.", 0.5, 20.0)
