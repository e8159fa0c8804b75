"""Every weight and threshold of recognition. `python -m tools.calibration` chooses them."""

import json
from functools import cache
from typing import Any

from facelib.model.head import ASSETS

FILE = ASSETS / "calibration.json"


@cache
def calibration() -> dict[str, Any]:
    return json.loads(FILE.read_text("utf-8"))
