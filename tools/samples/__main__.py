"""Photographs every person, and writes the protocol and the list of people."""

import argparse
import csv
import json
from pathlib import Path

from PIL import ExifTags, Image

from tools.samples.lighting import read_places
from tools.samples.people import PEOPLE, Person
from tools.samples.shots import Shot, shots
from tools.samples.skin_model import SkinModel, fit_skin_model
from tools.samples.studio import Studio

SAMPLE_DATA = Path(__file__).parents[2] / "sample_data"
LABEL = "Synthetic picture made by facelib. This is not a real person."
JPEG_QUALITY = 90


def _file(person: Person, shot: Shot) -> str:
    return f"photos/{person.name}/{shot.name}.jpg"


def _save(picture: Image.Image, path: Path) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = LABEL
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, quality=JPEG_QUALITY, subsampling=0, comment=LABEL, exif=exif)


def _write_protocol(path: Path) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["file", "person", "role", "group", "slant", "tilt", "roll"])
        for person in PEOPLE:
            for shot in shots(person):
                role = "enrol" if shot.group == "training" else "probe"
                angles = shot.pose.slant, shot.pose.tilt, shot.pose.roll
                table.writerow([_file(person, shot), person.name, role, shot.group, *angles])


def _write_people(path: Path, skin: SkinModel) -> None:
    records = {
        person.name: {
            "description": person.description,
            "likeness_to_nearest_sitter": round(skin.likeness(skin.coefficients(person)), 2),
            "identity": person.identity.tolist(),
        }
        for person in PEOPLE
    }
    lines = (f"  {json.dumps(name)}: {json.dumps(record)}" for name, record in records.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.samples", description=__doc__)
    parser.add_argument("london", type=Path, help="the London Set, with its people.csv")
    parser.add_argument("probes", type=Path, help="a folder of .hdr light probes")
    parser.add_argument("--out", type=Path, default=SAMPLE_DATA, help="where to write")
    parser.add_argument("--samples", type=int, default=16, help="light paths for each pixel")
    options = parser.parse_args()
    if not (places := read_places(options.probes)):
        parser.error(f"no .hdr files in {options.probes}")

    skin = fit_skin_model(options.london)
    for person in PEOPLE:
        studio = Studio(person, skin, places, options.samples)
        for shot in shots(person):
            _save(Image.fromarray(studio.photograph(shot)), options.out / _file(person, shot))
        print(f"{person.name}: {person.description}")
    _write_protocol(options.out / "protocol.csv")
    _write_people(options.out / "people.json", skin)


if __name__ == "__main__":
    main()
