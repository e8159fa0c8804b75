"""Every thing that an experiment can vary: first the photos, then the methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from facelib.experiments import alterations, trials
from facelib.experiments.rates import binned, slants
from facelib.experiments.results import Case
from facelib.experiments.trials import Level, Trials, copied, degraded, tuned
from facelib.recognition.methods import AnyMethod, method_class
from facelib.settings import Basis, Discriminating, Method, Score, Vary


@dataclass(frozen=True)
class Factor:
    title: str
    axis: str
    """What the levels are, with their unit."""
    about: str
    trials: Trials
    sort: Callable[[Sequence[Case]], Sequence[Level | None]] | None = None
    """For a factor with one trial, whose probes fall into levels: each probe's."""
    method: str | None = None
    """The one whose settings it changes."""
    shared: bool = True
    """Whether other methods with the same kind of settings are changed too."""
    synthetic: bool = False
    """Whether the probes are copies that we rendered."""

    def changes(self, method: AnyMethod) -> bool:
        if not self.method:
            return False
        own, other = method_class(self.method), method_class(method)
        return other is own or (self.shared and type(other.defaults) is type(own.defaults))


def _lights(cases: Sequence[Case]) -> list[int | None]:
    return binned([case.conditions.light_left for case in cases], 30)


def _setting(title: str, axis: str, method: str, name: str, values: Sequence | dict[Level, Any]) -> Factor:
    """One field of a method's settings, at these values. Its help text explains it."""
    default = method_class(method).defaults
    named = values if isinstance(values, dict) else {getattr(v, "value", v): v for v in values}
    about = next(field.metadata["help"] for field in fields(default) if field.name == name)
    settings = {level: replace(default, **{name: value}) for level, value in named.items()}
    return Factor(title, axis, about, tuned(settings), method=method)


_OFF_ON: dict[Level, Any] = {"off": False, "on": True}
_SLANT, _LIGHT = "Slant (°, nose to the picture's left)", "Light (°, from the picture's left)"
_REFITTED = "The test photos are altered, and the face is found in them afresh."

FACTORS = {
    Vary.NOTHING: Factor(
        "Nothing",
        "Group of test photos",
        "The photos as they are: all together, and by the groups that their protocol or set names.",
        trials.as_they_are,
        lambda cases: [case.group or None for case in cases],
    ),
    Vary.TRAINING: Factor(
        "Training photos a person",
        "Training photos a person",
        "Each person's first few training photos are enrolled. The test photos stay the same.",
        trials.by_training_photos,
    ),
    Vary.GALLERY: Factor(
        "Gallery size",
        "People in the gallery",
        "Each gallery holds the one before, and is tested on its own people. The seed picks them.",
        trials.by_gallery_size,
    ),
    Vary.SLANT: Factor(
        "Slant",
        _SLANT,
        "The test photos are sorted by their slant: as known, or else as fitted.",
        trials.as_they_are,
        slants,
    ),
    Vary.LIGHT: Factor(
        "Light direction",
        _LIGHT,
        "The test photos are sorted by where their light comes from: as known, or else as estimated.",
        trials.with_lights,
        _lights,
    ),
    Vary.REPOSED: Factor(
        "Slant, on synthetic copies",
        _SLANT,
        "Each person's most frontal photo is turned to 7 slants and 3 tilts. One photo each will do.",
        copied(alterations.reposed, slant=range(-90, 91, 30), tilt=(-30, 0, 30)),
        slants,
        synthetic=True,
    ),
    Vary.RELIT: Factor(
        "Light, on synthetic copies",
        _LIGHT,
        "Each person's most frontal photo is relit from 7 sides and 3 heights. One photo each will do.",
        copied(alterations.relit, light_left=range(-90, 91, 30), light_up=(-30, 0, 30)),
        _lights,
        synthetic=True,
    ),
    Vary.RESOLUTION: Factor(
        "Resolution",
        "Width of the face (pixels, at most)",
        _REFITTED,
        degraded(alterations.shrunk, 8, 16, 24, 48, 96),
    ),
    Vary.BLUR: Factor(
        "Blur", "Blur (σ, mm on the face)", _REFITTED, degraded(alterations.blurred, 0, 1, 2, 4, 8)
    ),
    Vary.NOISE: Factor(
        "Noise", "Noise (σ, grey levels of 255)", _REFITTED, degraded(alterations.noisy, 0, 10, 20, 40, 60)
    ),
    Vary.JPEG: Factor(
        "JPEG quality",
        "JPEG quality (1 to 100)",
        _REFITTED,
        degraded(alterations.compressed, 2, 5, 10, 30, 90),
    ),
    Vary.OCCLUSION: Factor(
        "Occlusion",
        "Share of the face hidden (%)",
        "A grey box covers a random part of each test photo's face, which is then found afresh.",
        degraded(alterations.occluded, 0, 10, 20, 35, 50),
    ),
    Vary.POSE_ERROR: Factor(
        "Pose error",
        "Error added to the pose (°)",
        "The head that was fitted to each test photo is turned this far, in a random direction.",
        trials.by_pose_error,
    ),
    Vary.MATCHER: Factor(
        "Matcher",
        "Matcher",
        "The same photos are fitted from the neural networks, and slowly by the paper's edges and colour.",
        trials.by_matcher,
    ),
    Vary.MESH: _setting(
        "Wire frame or dense mesh",
        "Mesh",
        Method.SYNTHESIS,
        "wire_frame",
        {"wire frame": True, "dense mesh": False},
    ),
    Vary.SHAPE: _setting(
        "Generic or own shape", "Shape", Method.SYNTHESIS, "own_shape", {"generic": False, "own": True}
    ),
    Vary.BASIS: replace(
        _setting("Texture basis", "Texture basis", Method.SYNTHESIS, "basis", list(Basis)),
        shared=False,
    ),
    Vary.DELIGHTING: _setting("Delighting", "Delighting", Method.FISHERFACES, "delight", _OFF_ON),
    Vary.ORDER: Factor(
        "Order of delighting",
        "Order of the harmonics",
        "Order 0 is one even light, 1 has four terms and 2 has nine. The lamp that casts shadows is off.",
        tuned(
            {
                order: Discriminating(
                    delighting=replace(Discriminating().delighting, order=order, shadows=False)
                )
                for order in range(3)
            }
        ),
        method=Method.FISHERFACES,
    ),
    Vary.DIMENSIONS: Factor(
        "LDA dimensions",
        "LDA dimensions",
        "Only the best few Fisherfaces are kept. There is at most one fewer than people.",
        trials.by_dimensions,
        method=Method.FISHERFACES,
    ),
    Vary.SCORE: _setting("LDA score", "Score", Method.FISHERFACES, "score", list(Score)),
    Vary.DETAIL: _setting("Fine detail", "Fine detail", Method.SKIN, "detail", _OFF_ON),
    Vary.SLIDE: _setting("Sliding of patches", "Slide (mm)", Method.SKIN, "slide", (0, 2, 4, 6, 9, 12)),
    Vary.COLOUR: _setting("Colour pattern", "Colour pattern", Method.SKIN, "colour", _OFF_ON),
    Vary.ROUGHNESS: _setting("Roughness", "Roughness", Method.SKIN, "roughness", _OFF_ON),
    Vary.COHORT: _setting("Cohort", "Cohort", Method.SKIN, "cohort", _OFF_ON),
    Vary.ALIGN_3D: _setting(
        "2D or 3D alignment", "Alignment", Method.NETWORK, "align_3d", {"2D": False, "3D": True}
    ),
    Vary.EXPOSURE: _setting("Exposure", "Lifting the exposure", Method.NETWORK, "exposure", _OFF_ON),
    Vary.MIRROR: _setting("Mirror image", "Mirror image", Method.NETWORK, "mirror", _OFF_ON),
    Vary.SYNTHESISE: _setting(
        "Synthesised gallery", "Synthesis in the probe's pose", Method.NETWORK, "synthesise", _OFF_ON
    ),
    Vary.FRONTALISE: _setting("Frontalised probe", "Frontalisation", Method.NETWORK, "frontalise", _OFF_ON),
}
