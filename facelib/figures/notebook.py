"""For a notebook: the samples in one line, and pictures side by side."""

from functools import cache

import numpy as np
from PIL import Image, ImageOps

from facelib.experiments.study import Study
from facelib.files.photos import read_photo
from facelib.files.protocols import read_protocol
from facelib.files.samples import SAMPLES
from facelib.matching.match import match
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.person import Person


def sample_probe(name: str, photo: str) -> Probe:
    """A photo of a synthetic person with the head fitted, such as `sample_probe("Oak", "left-25-1")`."""
    picture = read_photo(SAMPLES / "photos" / name / f"{photo}.jpg")
    return Probe(picture, match(picture))


@cache
def sample_person(name: str, photos: int = 3) -> Person:
    """A synthetic person, as known from so many training photos."""
    files = sorted((SAMPLES / "photos" / name).glob("train-*.jpg"))[:photos]
    return Gallery().enrol(name, *files).person(name)


def sample_gallery(*names: str, photos: int = 3) -> Gallery:
    """These synthetic people or, with no names, all of them."""
    everyone = sorted(folder.name for folder in (SAMPLES / "photos").iterdir() if folder.is_dir())
    return Gallery({name: sample_person(name, photos) for name in names or everyone})


@cache
def sample_study(*names: str) -> Study:
    """Every training and test photo of these synthetic people, or of all, fitted."""
    rows = read_protocol(SAMPLES / "protocol.csv")
    return Study.of([row for row in rows if not names or row.entry.person in names])


def side_by_side(*pictures: np.ndarray, size: int = 320) -> Image.Image:
    """Pictures in a row. A notebook shows the result, and its `save` writes a file."""
    squares = [np.asarray(ImageOps.pad(Image.fromarray(each), (size, size))) for each in pictures]
    return Image.fromarray(np.hstack(squares))
