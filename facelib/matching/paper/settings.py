"""What can be set in the paper's matcher. The paper prints no values, so these are ours."""

from dataclasses import dataclass

from facelib.settings import setting


@dataclass(frozen=True)
class PaperMatching:
    """How edges and colour draw the head model onto a photo."""

    edge_weight: float = setting(1.0, "How hard the picture's edges pull on the model's curves.", 0.25, 4.0)
    colour_weight: float = setting(1.0, "How hard skin, dark, bright and lip regions pull.", 0.0, 4.0)
    deformation_weight: float = setting(0.3, "How much it costs to change the model's shape.", 0.05, 5.0)
    canny_threshold: float = setting(
        0.18, "The faintest step that starts an edge, as a share of the skin's brightness.", 0.05, 0.3
    )
    field_width: float = setting(2.5, "How far the finest potential fields reach, in millimetres.", 1.0, 6.0)


DEFAULTS = PaperMatching()
