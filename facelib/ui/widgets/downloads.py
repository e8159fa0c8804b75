"""Names for downloads."""

import re

LONGEST_PART = 40


def file_name(*parts: str, suffix: str) -> str:
    """The parts, which may be a user's text, as a name that is safe on any system: `Ada-King-head.glb`."""
    words = (re.sub(r"\W+", "-", part)[:LONGEST_PART].strip("-") for part in parts)
    return "-".join(filter(None, words)) + suffix
