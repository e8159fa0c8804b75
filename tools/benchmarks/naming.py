"""What a user gets from one photo a person: `python -m tools.benchmarks.naming PROTOCOL.csv...`.

For each group of probes it prints, in percent, how many are ranked first, named, "not sure" and misnamed with
everyone enrolled, and how many strangers are named when every other person is left out.
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import cv2
import numpy as np

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.photos import Photo
from facelib.files.protocols import Row, read_protocol
from facelib.geometry.mesh import unit
from facelib.landmarks.identity import SIZE, fetch_network
from facelib.matching.faces import find_face
from facelib.recognition.enrolment import view_of_source
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.methods import with_templates
from facelib.recognition.naming import Answer
from facelib.recognition.network.crops import EXPECTED
from facelib.settings import Assisting
from tools.london import fit_people

PEER_THRESHOLD = 0.363
"""The cosine that OpenCV's own example asks for."""


class Outcome(NamedTuple):
    first: str | None = None
    named: str | None = None
    unsure: bool = False
    named_among_half: str | None = None


Answerer = Callable[[Photo], Outcome]


def ours(gallery: Gallery, half: set[str]) -> Answerer:
    fewer = Gallery({name: person for name, person in gallery.people.items() if name in half})

    def answer(photo: Photo) -> Outcome:
        match = gallery.rank(probe := Probe.of(find_face(photo)))
        return Outcome(
            match.ranking[0].person, match.person, match.answer is Answer.UNSURE, fewer.decide(probe).person
        )

    return answer


def by_network_alone(gallery: Gallery, settings: Assisting) -> Answerer:
    method, names = gallery.recogniser("network", settings), list(gallery.people)
    return lambda photo: Outcome(names[method.scores(Probe.of(find_face(photo))).argmax()])


def peer(enrolled: Sequence[Row], half: set[str], yunet: Path) -> Answerer:
    """OpenCV's recipe: YuNet's five landmarks on a picture of at most 400 pixels, a similarity, and SFace."""

    detector = cv2.FaceDetectorYN.create(str(yunet), "", (320, 320), 0.5)

    def embed(photo: Photo) -> np.ndarray:
        factor = min(400 / max(photo.size), 1)
        pixels = cv2.resize(photo.pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        detector.setInputSize(pixels.shape[1::-1])
        if (faces := detector.detect(pixels[..., ::-1].copy())[1]) is None:
            return np.zeros(128)
        x, y = faces[faces[:, -1].argmax(), 4:14].reshape(5, 2).T
        rows = np.r_[np.c_[x, -y, 1 + 0 * x, 0 * x], np.c_[y, x, 0 * x, 1 + 0 * x]]
        a, b, right, down = np.linalg.lstsq(rows, EXPECTED.T.ravel())[0]
        return unit(
            fetch_network().embed(
                cv2.warpAffine(pixels, np.array([[a, -b, right], [b, a, down]]), (SIZE, SIZE))
            )
        )

    names, known = (
        [row.entry.person for row in enrolled],
        np.array([embed(row.entry.photo()) for row in enrolled]),
    )

    def answer(photo: Photo) -> Outcome:
        cosines = known @ embed(photo)
        named, among_half = (
            names[each.argmax()] if each.max() >= PEER_THRESHOLD else None
            for each in (cosines, cosines * [name in half for name in names])
        )
        return Outcome(names[cosines.argmax()] if cosines.any() else None, named, False, among_half)

    return answer


def report(
    title: str, probes: Sequence[Row], half: set[str], answer: Answerer, *, one_by_one: bool = False
) -> None:
    counts = defaultdict(list)
    outcomes = (
        ((row, answer(row.entry.photo())) for row in probes)
        if one_by_one
        else attempt_each(lambda row: answer(row.entry.photo()), probes)
    )
    for row, outcome in outcomes:
        first, named, unsure, among_half = Outcome() if isinstance(outcome, Refused) else outcome
        truth, stranger = row.entry.person, np.nan if row.entry.person in half else bool(among_half)
        counts[row.group].append(
            (first == truth, named == truth, unsure, named not in (None, truth), stranger)
        )
    for group, rows in counts.items():
        print(
            f"| {title} | {group} | {len(rows)} |",
            *(f"{100 * rate:.1f} |" for rate in np.nanmean(rows, 0)),
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("protocols", type=Path, nargs="+")
    parser.add_argument("--group", action="append", help="Only the probes of this group. May be repeated.")
    parser.add_argument("--yunet", type=Path, help="YuNet's ONNX file, to run OpenCV's recipe too.")
    parser.add_argument(
        "--helps", action="store_true", help="Rank by the network alone, less each kind of help."
    )
    arguments = parser.parse_args()
    print("| | Group | Probes | Ranked first | Named | Not sure | Misnamed | Strangers named |")
    for protocol in arguments.protocols:
        rows, london = read_protocol(protocol), protocol.with_suffix("")
        fitted = {row["person"] for row in fit_people(london)} if london.name == "london" else set()
        enrolled = [row for row in rows if row.role == "enrol"]
        probes = [row for row in rows if row.role == "probe" and row.entry.person not in fitted]
        probes = [row for row in probes if row.group in (arguments.group or [row.group])]
        views = attempt_each(lambda row: with_templates(view_of_source(row.entry.photo())), enrolled)
        gallery = Gallery().adding(
            (row.entry.person, view) for row, view in views if not isinstance(view, Refused)
        )
        half = set(list(gallery.people)[::2])
        if arguments.helps:
            for each in (None, *fields(Assisting)):
                settings = replace(Assisting(), **({each.name: False} if each else {}))
                report(
                    f"{protocol.stem}, less {each and each.name}",
                    probes,
                    half,
                    by_network_alone(gallery, settings),
                )
            continue
        report(f"{protocol.stem}, facelib", probes, half, ours(gallery, half))
        with mock.patch.dict(os.environ, FACELIB_NETWORK="none"):
            report(f"{protocol.stem}, no network", probes, half, ours(gallery, half))
        if arguments.yunet:
            report(
                f"{protocol.stem}, OpenCV",
                probes,
                half,
                peer(enrolled, half, arguments.yunet),
                one_by_one=True,
            )


if __name__ == "__main__":
    main()
