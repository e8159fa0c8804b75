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
    SKIN = "skin"
    SYNTHESIS = "synthesis"
    MEAN_TEXTURE = "mean-texture"
    EIGENFACES = "eigenfaces"
    FISHERFACES = "fisherfaces"


DEFAULT_METHOD = Method.SKIN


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


@dataclass(frozen=True)
class Delighting:
    """How the light is taken off a face."""

    plain: bool = setting(False, "Use the paper's algorithm as printed, with none of our additions.")
    order: int = setting(
        2, "Of the harmonics: 0 is one even light, 1 gives four terms and 2 gives nine.", 0, 2
    )
    colour: bool = setting(True, "Let the light differ in colour from side to side.")
    shadows: bool = setting(True, "Add a lamp that casts shadows from the head's shape.")
    symmetry: bool = setting(True, "Lean on the other side of the face where the light leaves doubt.")
    iterations: int = setting(3, "How many times light and albedo are estimated in turn.", 1, 10)


class Score(StrEnum):
    COMBINED = "combined"
    EUCLIDEAN = "euclidean"
    CORRELATION = "correlation"
    GRADIENT = "gradient"


@dataclass(frozen=True)
class Discriminating:
    """How `fisherfaces` works."""

    score: Score = setting(Score.COMBINED, "How nearness is measured in the discriminant space.")
    dimensions: int = setting(200, "The most axes to keep. There is at most one fewer than people.", 1, 200)
    delight: bool = setting(True, "Take the light off before comparing.")
    own_shape: bool = setting(True, "Fit each candidate's own shape to the photo, and not the generic head.")
    delighting: Delighting = Delighting(symmetry=False)
    """Mirroring would blur the small asymmetries that tell people apart."""


@dataclass(frozen=True)
class Comparing:
    """How `skin` works."""

    detail: bool = setting(True, "Compare fine detail: brow hairs, creases, pores and moles.")
    slide: int = setting(6, "How many millimetres each patch may slide sideways to find its match.", 0, 12)
    colour: bool = setting(True, "Compare where the face is redder or yellower than its own average.")
    roughness: bool = setting(True, "Compare where the skin is rough or smooth, as with stubble.")
    cohort: bool = setting(True, "Discount what everyone in the gallery has in common with the photo.")
