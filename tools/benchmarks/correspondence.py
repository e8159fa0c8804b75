"""How far a spot of skin lands from itself between views: `python -m tools.benchmarks.correspondence LONDON`.

Each patch of a sitter's frontal photo is sought in their other photos. Where it is clearly found, the
distance that it had to slide is the error of the two fits together. A texel is about a millimetre.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from facelib import Gallery, match, read_photo
from facelib.matching.patches import agreement, patch_means, to_cells
from facelib.synthesis.detail import detail
from facelib.synthesis.sampling import sample

CLEARLY = 0.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("london", type=Path)
    london, slides = parser.parse_args().london, defaultdict(list)
    for row in csv.DictReader((london / "people.csv").read_text().splitlines()):
        if row["split"] != "test":
            continue
        person = Gallery().enrol("sitter", london / row["person"] / "neutral_front.jpg").person("sitter")
        frontal = to_cells(person.detail)[:, :, None].copy()
        for file in (london / row["person"]).glob("neutral_*_*.jpg"):
            first = match(photo := read_photo(file))
            for stage, fit in (("as fitted", first), ("own shape, refined", person.laid_on(photo, first))):
                face = sample(photo.pixels, fit.mesh, fit.pose)
                found = agreement(detail(face), frontal, patch_means(face.weight) > 0.3, (12, 12))
                lengths = np.linalg.norm(found.shifts[found.correlations > CLEARLY], axis=1)
                slides[file.stem.split("_")[-1], stage].extend(lengths)
    for (view, stage), lengths in sorted(slides.items()):
        print(f"{view:9}{stage:20} median {np.median(lengths):.1f} texels, of {len(lengths)} patches")


if __name__ == "__main__":
    main()
