"""The synthetic people. They are public, so each photo and scan is fitted once for all visitors."""

import csv
import json
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import PurePosixPath

import numpy as np

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.experiments.study import Progress, Study, learn_fisherfaces
from facelib.files.collections import Entry
from facelib.files.photos import encode_picture
from facelib.files.protocols import Row, read_protocol
from facelib.files.samples import SAMPLES
from facelib.geometry.pose import Pose
from facelib.recognition.gallery import Gallery
from facelib.recognition.methods import with_templates
from facelib.recognition.person import Person
from facelib.registration.register import FIVE_LANDMARKS
from facelib.settings import Matcher, Method
from facelib.ui.server.jobs import Job, once
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.shots import Shot

PROTOCOL = SAMPLES / "protocol.csv"
TRAINING_PHOTOS = 10
FIRST_PHOTOS = 3
"""The front and both sides: enough for a first answer, and quick to fit."""
GROUP, GROUP_ACROSS, GROUP_MOST = "group", 4, 8
GROUP_POSES = ("left-25-1", "front-1", "right-25-1")


@cache
def _rows() -> dict[str, dict[str, Row]]:
    """By person, and then by the photo's name without its suffix."""
    rows: dict[str, dict[str, Row]] = {}
    for row in read_protocol(PROTOCOL):
        rows.setdefault(row.entry.person, {})[PurePosixPath(row.entry.path).stem] = row
    return rows


@cache
def _true_poses() -> dict[str, Pose]:
    lines = csv.DictReader(PROTOCOL.read_text("utf-8").splitlines())
    return {line["file"]: Pose(*(float(line[name]) for name in ("slant", "tilt", "roll"))) for line in lines}


def names() -> list[str]:
    return sorted(_rows())


def photos(name: str, role: str) -> list[str]:
    """The names of one person's photos to "enrol" or to "probe" with."""
    return [photo for photo, row in _rows()[name].items() if row.role == role]


@once
def shot(name: str, photo: str, matcher: Matcher) -> Shot:
    row = _rows()[name][photo]
    (fitted,) = Shot.read(row.entry, matcher, portrait=True)
    pose = _true_poses()[row.entry.path]
    return replace(fitted, name=f"{name}/{photo}", to_enrol=row.role == "enrol", true_pose=pose)


@once
def group(matcher: Matcher) -> list[Shot]:
    """The faces of a group photo, which is pieced together from test photos of some of the people."""
    present = names()[:: math.ceil(len(names()) / GROUP_MOST)]
    entries = [_rows()[name][photo].entry for name, photo in zip(present, cycle(GROUP_POSES))]
    tiles = [entry.photo().pixels for entry in entries]
    (height, width), across = tiles[0].shape[:2], min(len(tiles), GROUP_ACROSS)
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % across)
    picture = np.vstack([np.hstack(tiles[i : i + across]) for i in range(0, len(tiles), across)])
    data = encode_picture(picture, "JPEG", quality=97, subsampling=0)

    def with_truth(face: Shot) -> Shot:
        box = face.boxes[face.face - 1]
        entry = entries[(box.top + box.height // 2) // height * across + (box.left + box.width // 2) // width]
        return replace(face, person=entry.person, to_enrol=False, true_pose=_true_poses()[entry.path])

    return [
        with_truth(face) for face in Shot.read(Entry("A synthetic group", lambda: data), matcher) if face.fit
    ]


@once
def person(name: str, count: int, matcher: Matcher) -> Person:
    """Someone as known from their first `count` training photos, less any that could not be fitted."""
    shots = [shot(name, photo, matcher) for photo in photos(name, "enrol")[:count]]
    return Person(name, tuple(each.view for each in shots if each.view and each.enrolled))


@once
def gallery(count: int, matcher: Matcher) -> Gallery:
    people = (known for _, known in attempt_each(lambda name: person(name, count, matcher), names()))
    return Gallery({each.name: each for each in people if isinstance(each, Person) and each.views})


@once
def ready_gallery(count: int, matcher: Matcher) -> Gallery:
    """With the default method prepared, so that a page and the warm-up do not both prepare it."""
    if (known := gallery(count, matcher)).people:
        known.recogniser()
    return known


def _every(role: str, matcher: Matcher, progress: Progress) -> Iterator[Shot]:
    """One photo at a time, which leaves the other cores to the pages."""
    wanted = [(name, photo) for name in names() for photo in photos(name, role)]
    wanted.sort(key=lambda pair: pair[1])  # Everyone's first photo is needed before anyone's tenth.
    for done, (name, photo) in enumerate(wanted, 1):
        try:
            yield shot(name, photo, matcher)
        except Refused:
            continue
        progress(done, len(wanted))


def study(matcher: Matcher, progress: Progress) -> Study:
    cases = tuple(each.case for each in _every("probe", matcher, progress))
    return Study(tuple(gallery(TRAINING_PHOTOS, matcher).enrolments()), cases)


@cache
def _scan_truths() -> dict[str, dict]:
    return json.loads((SAMPLES / "scans.json").read_text("utf-8"))


def scan_paths() -> list[str]:
    return list(_scan_truths())


@once
def scan(path: str, given_landmarks: bool) -> ScanShot:
    """Without the networks, a sample is registered from its known landmarks."""
    entry = Entry(path, (SAMPLES / "scans" / path).read_bytes, PurePosixPath(path).parent.name)
    known = _scan_truths()[path]["landmarks"]
    pins = {name: np.array(known[name]) for name in FIVE_LANDMARKS if given_landmarks}
    return replace(ScanShot.of(entry, pins), to_enrol=False, true_pose=Pose())


@once
def scanned(given_landmarks: bool) -> Job[Gallery]:
    """The samples as their scans show them."""

    def work(progress: Progress) -> Gallery:
        shots = []
        for done, path in enumerate(scan_paths(), 1):
            shots.append(scan(path, given_landmarks))
            progress(done, len(scan_paths()))
        return Gallery().adding((each.person, each.view) for each in shots if each.view)

    return Job(work)


@once
def warm_up(matcher: Matcher) -> Job[None]:
    """Fit the training photos and make their templates in the background, before a page asks for them."""

    def work(progress: Progress) -> None:
        ready_gallery(FIRST_PHOTOS, matcher)
        for each in _every("enrol", matcher, progress):
            if each.view:
                with_templates(each.view)
        ready_gallery(TRAINING_PHOTOS, matcher).recogniser(Method.SYNTHESIS)
        learn_fisherfaces(gallery(TRAINING_PHOTOS, matcher), progress)
        for count in range(1, TRAINING_PHOTOS):  # Every stop of the slider on the Recognition page.
            ready_gallery(count, matcher).recogniser(Method.SYNTHESIS)
            progress(count, TRAINING_PHOTOS)
        group(matcher)

    return Job(work)
