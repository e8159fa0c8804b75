"""Everything that can be set. One definition gives the default, the slider, the option and the help."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, TypeVar

from facelib.errors import FacelibError

Choice = TypeVar("Choice", bound=StrEnum)


def setting(default: Any, help: str, low: float | None = None, high: float | None = None) -> Any:
    """A dataclass field with its help text and, for a number, its sensible range."""
    return field(default=default, metadata={"help": help, "low": low, "high": high})


def chosen(kind: type[Choice], value: str) -> Choice:
    if value not in list(kind):
        raise FacelibError(f"There is no {kind.__name__.lower()} {value!r}. Choose from {', '.join(kind)}.")
    return kind(value)


@dataclass(frozen=True)
class Checked:
    """Settings that refuse a value outside its range or choices."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value, low, high = getattr(self, each.name), each.metadata.get("low"), each.metadata.get("high")
            if isinstance(each.default, StrEnum):
                chosen(type(each.default), value)
            elif low is not None and not low <= value <= high:
                raise FacelibError(f"{each.name} must be from {low} to {high}, not {value}.")


class Matcher(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Method(StrEnum):
    """Names for the methods that the manual describes. A `Recogniser` needs no entry here."""

    COMBINED = "combined"
    NETWORK = "network"
    SKIN = "skin"
    SYNTHESIS = "synthesis"
    MEAN_TEXTURE = "mean-texture"
    EIGENFACES = "eigenfaces"
    FISHERFACES = "fisherfaces"


DEFAULT_METHOD = Method.COMBINED


MAX_FACES = 200
"""The most faces that are reported in one photo."""


@dataclass(frozen=True)
class Matching(Checked):
    """How the head model is fitted to a photo."""

    matcher: Matcher = setting(
        Matcher.DEFAULT, "default starts from neural networks; paper uses edges and colour alone."
    )
    face: int = setting(1, "Which face to take when there are several. 1 is the largest.", 1, MAX_FACES)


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
class Registering(Checked):
    """How the head model is fitted to a scan."""

    unit: Unit = setting(Unit.AUTO, "The scan's unit of length. By default the size of the face tells.")
    kernel: Kernel = setting(Kernel.CAUCHY, "How LM-ICP treats points that lie far from the head.")
    kernel_mm: float = setting(3.0, "The distance at which a point starts to count as an outlier.", 0.5, 20.0)


@dataclass(frozen=True)
class Delighting(Checked):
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
class Discriminating(Checked):
    """How `fisherfaces` works."""

    score: Score = setting(Score.COMBINED, "How nearness is measured in the discriminant space.")
    dimensions: int = setting(300, "The most axes to keep. There is at most one fewer than people.", 1, 300)
    delight: bool = setting(True, "Take the light off before comparing.")
    own_shape: bool = setting(True, "Fit each candidate's own shape to the photo, and not the generic head.")
    delighting: Delighting = Delighting(symmetry=False)
    """Mirroring would blur the small asymmetries that tell people apart."""


@dataclass(frozen=True)
class Comparing(Checked):
    """How `skin` works."""

    detail: bool = setting(True, "Compare fine detail: brow hairs, creases, pores and moles.")
    slide: int = setting(6, "How many millimetres each patch may slide sideways to find its match.", 0, 12)
    colour: bool = setting(True, "Compare where the face is redder or yellower than its own average.")
    roughness: bool = setting(True, "Compare where the skin is rough or smooth, as with stubble.")
    cohort: bool = setting(
        True, "Discount what the other people, or the leader's mirror image, share with the photo."
    )


@dataclass(frozen=True)
class Assisting(Checked):
    """How the identity network is helped, in `network` and `combined`."""

    align_3d: bool = setting(True, "Place the face by the 3D fit, and not by the detector's 2D landmarks.")
    exposure: bool = setting(True, "Brighten a dim face, and lift its deep shadows.")
    mirror: bool = setting(True, "Show the network each face's mirror image too.")
    synthesise: bool = setting(True, "Also draw each enrolled photo turned in 3D to about the probe's pose.")
    frontalise: bool = setting(True, "Also draw a turned probe turned part of the way back to the front.")


class Basis(StrEnum):
    NONE = "none"
    PHOTOS = "photos"
    SHADINGS = "shadings"
    BOTH = "both"


@dataclass(frozen=True)
class Synthesising(Checked):
    """How `synthesis` and `mean-texture`, the paper's tests A and B, work."""

    wire_frame: bool = setting(False, "Use the paper's 100 flat triangles, and not the dense mesh.")
    own_shape: bool = setting(True, "Give each person their own shape, and not the generic head's.")
    basis: Basis = setting(
        Basis.BOTH, "What test A relights with: the photos' deviations (eq. 9), smooth shadings, or both."
    )


class Split(StrEnum):
    LISTED = "listed"
    FRONTAL = "frontal"
    SPREAD = "spread"
    FIRST = "first"
    RANDOM = "random"


class Vary(StrEnum):
    NOTHING = "nothing"
    TRAINING = "training"
    GALLERY = "gallery"
    SLANT = "slant"
    LIGHT = "light"
    REPOSED = "reposed"
    RELIT = "relit"
    RESOLUTION = "resolution"
    BLUR = "blur"
    NOISE = "noise"
    JPEG = "jpeg"
    OCCLUSION = "occlusion"
    POSE_ERROR = "pose-error"
    MATCHER = "matcher"
    MESH = "mesh"
    SHAPE = "shape"
    BASIS = "basis"
    DELIGHTING = "delighting"
    ORDER = "order"
    DIMENSIONS = "dimensions"
    SCORE = "score"
    DETAIL = "detail"
    SLIDE = "slide"
    COLOUR = "colour"
    ROUGHNESS = "roughness"
    COHORT = "cohort"
    ALIGN_3D = "align-3d"
    EXPOSURE = "exposure"
    MIRROR = "mirror"
    SYNTHESISE = "synthesise"
    FRONTALISE = "frontalise"


@dataclass(frozen=True)
class Experiment:
    """A question to put to some people's photos. The same one always gets the same answer."""

    vary: Vary = setting(Vary.NOTHING, "The one thing to vary.")
    methods: tuple[str | type, ...] | None = setting(
        None, "The methods to compare, by name or as `Recogniser` classes. By default, all that can run here."
    )
    split: Split = setting(
        Split.LISTED,
        "Which photos train: those listed in the protocol (with none, as for spread), the most frontal, "
        "a spread of poses and lights, the first by name, or a random draw. The rest test.",
    )
    training: int = setting(
        0, "The most training photos a person. 0 is all those listed, or half, up to 10.", 0, 20
    )
    tests: int = setting(0, "The most test photos a person, drawn at random. 0 is all.", 0, 50)
    gallery: int = setting(0, "The most people, drawn at random. 0 is all.", 0, 50)
    matcher: Matcher = setting(Matcher.DEFAULT, "How the head is fitted to each photo.")
    seed: int = setting(0, "Decides every random draw.")
