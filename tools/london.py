"""The sitters of the Face Research Lab London Set that our assets may be fitted on.

DeBruine and Jones (2017), doi:10.6084/m9.figshare.5047666.v5, CC BY 4.0. The folder holds `people.csv`
with a `split` column, and a subfolder for each person with photos such as `neutral_left_profile.jpg`.
"""

import csv
from pathlib import Path


def fit_people(folder: Path) -> list[dict[str, str]]:
    """Rows with person, age, gender and ethnicity. The others are kept back for measuring."""
    with (folder / "people.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["split"] == "fit"]
