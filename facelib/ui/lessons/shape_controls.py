"""The sliders that shape the head."""

from collections.abc import Mapping

import numpy as np

from facelib.geometry.mesh import Mesh
from facelib.model.deformation import BASES, deformation_modes
from facelib.model.head import blend, head
from facelib.ui.widgets.controls import menu, reset_button, slider, tabs

WAVES = {
    ("x", 2, 1, 1): "Wide jaw, narrow brow",
    ("x", 2, 2, 1): "Narrow cheeks",
    ("y", 2, 2, 1): "Short face",
    ("z", 2, 2, 1): "Jutting nose and mouth",
}
TRAITS = {"male": "Female to male", "old": "Young to old", "heavy": "Thin to heavy"}
MODES_SHOWN = 3


def _symbol(basis: tuple) -> str:
    return "{} axis, l m n = {} {} {}".format(*basis)


def _sliders(labels: Mapping[str, str], limit: float) -> np.ndarray:
    """A slider for each key and label."""
    options = {"step": limit / 20, "format": "%.1f"}
    return np.array([slider(label, -limit, limit, 0.0, key=key, **options) for key, label in labels.items()])


def choose_shape() -> Mesh:
    deformation, identity, expression = tabs(["Deformation", "Identity", "Expression"], key="tab")
    waves = {"xi-{}{}{}{}".format(*basis): f"ξ: {label.lower()}" for basis, label in WAVES.items()}
    traits = {f"trait-{name}": label for name, label in TRAITS.items()}
    modes = {f"mode-{i}": f"Mode {i} (standard deviations)" for i in range(1, MODES_SHOWN + 1)}
    faces = {f"show-{name.replace(' ', '-')}": name for name in list(head().expressions)[:6]}
    with deformation:
        amounts = _sliders(waves, 20.0)
        other = menu("Any of the 81 waves", BASES, key="wave", words=_symbol, linked=True)
        amounts = np.r_[amounts, _sliders({"xi-other": "ξ for that wave"}, 20.0)]
        bent = blend(deformation_modes()[..., [BASES.index(basis) for basis in (*WAVES, other)]], amounts)
    with identity:
        coefficients = _sliders(traits, 1.0) @ np.stack([head().traits[name] for name in TRAITS])
        coefficients[:MODES_SHOWN] += _sliders(modes, 3.0)
    with expression:
        shown = [slider(name.capitalize(), 0.0, 1.0, 0.0, key=key) for key, name in faces.items()]
        moved = blend(head().expression[..., : len(shown)], np.array(shown))
    reset_button(dict.fromkeys([*waves, "xi-other", *traits, *modes, *faces], 0.0), key="reset-shape")
    return head().mesh(head().shape(coefficients) + bent + moved)
