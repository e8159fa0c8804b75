"""Whether the default matcher can run here."""

from pathlib import Path

from facelib.errors import ModelsMissing
from facelib.landmarks.networks import fetch_models, models_folder, models_present
from facelib.settings import Matcher
from facelib.ui.server.jobs import once


@once
def _fetch_into(folder: Path) -> str | None:
    try:
        fetch_models()
    except ModelsMissing as error:
        return str(error)
    return None


def why_missing() -> str | None:
    """None if the networks are here. If they are not, one attempt is made to download them."""
    return None if models_present() else _fetch_into(models_folder())


def best_matcher() -> Matcher:
    return Matcher.PAPER if why_missing() else Matcher.DEFAULT
