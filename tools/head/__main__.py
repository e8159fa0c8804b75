"""Puts the head model together and saves it."""

from typing import Any

import numpy as np

from facelib.model.head import ASSETS
from tools.head.features import Sketch, inside
from tools.head.modes import EXPRESSIONS, expression_modes, identity_modes, mean_body
from tools.head.surface import cut_head
from tools.head.unwrap import unwrap

ADULT_SIZE = 1.06
"""MakeHuman's average face is small. This puts the outer corners of the eyes an adult's 89 mm apart."""


def main() -> None:
    surface = cut_head(mean_body())
    uv = unwrap(surface)
    sketch = Sketch(surface, uv)
    wire_uv, wire_triangles, outline = sketch.wire_frame()
    face = np.clip(0.5 + inside(outline, sketch.vertex_uv) / 0.03, 0, 1)
    identity, traits = identity_modes(surface, face)
    everyone = np.arange(len(surface.vertices))

    def within(*openings: str) -> np.ndarray:
        return np.isin(everyone, np.concatenate([surface.patches[name] for name in openings]))

    parts = {"face": face, "ears": surface.mask("ears"), "lips": surface.mask("lips")}
    parts |= {"eyes": within("left_eye", "right_eye"), "mouth": within("mouth")}
    groups: dict[str, dict] = {
        "expression": dict(zip(EXPRESSIONS, expression_modes(surface).transpose(2, 0, 1).astype(np.float16))),
        "part": {name: weights.astype(np.float32) for name, weights in parts.items()},
        "trait": traits,
        "landmark": sketch.landmarks(),
        "rim": surface.rims,
        "edge": sketch.edges(),
        "region": sketch.regions(),
    }
    arrays: dict[str, Any] = {
        "mean": (ADULT_SIZE * surface.vertices).astype(np.float32),
        "triangles": surface.triangles,
        "uv": uv.astype(np.float32),
        "identity": (ADULT_SIZE * identity).astype(np.float16),
        "wire_uv": wire_uv,
        "wire_triangles": wire_triangles.astype(np.int32),
    }
    arrays |= {f"{group}/{name}": array for group, items in groups.items() for name, array in items.items()}
    np.savez_compressed(ASSETS / "head.npz", **arrays)
    print(f"{len(surface.vertices)} vertices, {len(surface.triangles)} triangles")


if __name__ == "__main__":
    main()
