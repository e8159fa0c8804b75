"""The lines of `facelib` behind each cell.

Those of `pages/NAME.py` are in `pages/recipes/NAME.py`: first what all its cells need, and then a part for
each cell, headed `# %% ` and the name of the cell's function. Jupyter and most editors run such parts.
"""

import re
from functools import cache
from pathlib import Path


@cache
def recipes(page: Path) -> dict[str, str]:
    """By cell, each complete in itself. The last line of each gives the figure."""
    file = page.parent / "recipes" / page.name
    if not file.exists():
        return {}
    shared, *parts = re.split(r"^# %% (\w+)\n", file.read_text("utf-8"), flags=re.MULTILINE)
    return {name: f"{shared.strip()}\n\n{lines.strip()}" for name, lines in zip(parts[::2], parts[1::2])}
