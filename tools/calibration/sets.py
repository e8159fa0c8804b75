"""The photos that weights and thresholds are chosen on. No figure in the manual is measured on them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.experiments.results import Case, probe_of
from facelib.experiments.study import Study
from facelib.files.photos import Photo
from facelib.files.protocols import Row, read_protocol
from facelib.files.samples import SAMPLES
from facelib.matching.match import match
from facelib.recognition.interface import Probe
from facelib.recognition.views import View
from tools.calibration.conditions import Condition, camera, glasses, mask, one_flash
from tools.london import fit_people


def _altered(views: Sequence[View], condition: Condition | None) -> list[View | None]:
    """Each photo under the condition, with the face found afresh. None if it is lost or in doubt."""

    def alter(number: int) -> View:
        if not condition:
            return views[number]
        photo = Photo(views[number].name, condition(probe_of(views[number]), np.random.default_rng(number)))
        return View.of(photo, match(photo))

    outcomes = (view for _, view in attempt_each(alter, range(len(views))))
    return [None if isinstance(view, Refused) or view.fit.doubt else view for view in outcomes]


def under(
    study: Study, enrolled: Condition | None, probes: Condition | None, keep: Callable[[Case], bool]
) -> Study:
    """The study with one condition on its enrolled photos and another on the probes to `keep`."""
    names, views = zip(*study.enrolments)
    cases = [(case, case.view) for case in study.cases if case.view and keep(case)]
    altered = _altered([view for _, view in cases], probes)
    return Study(
        tuple((name, view) for name, view in zip(names, _altered(views, enrolled)) if view),
        tuple(replace(case, view=view) for (case, _), view in zip(cases, altered)),
    )


class TuningSet:
    """People enrolled from one photo each, and probes of them."""

    def __init__(self, study: Study, weight: float) -> None:
        cases = [case for case in study.cases if case.view and case.view.fit.trusted]
        self.gallery, self.weight = study.gallery, weight
        self.people = list(self.gallery.people.values())
        self.probes = [probe_of(case.view) for case in cases if case.view]
        self.genuine = np.array([[case.person == name for name in self.gallery.people] for case in cases])
        """(probes, people), true where the probe shows that person."""

    def each(self, job: Callable[[Probe], Any]) -> np.ndarray:
        """The job's result for every probe."""
        return np.array([result for _, result in attempt_each(job, self.probes)])


Sets = dict[str, TuningSet]


def _first_photos(rows: Sequence[Row]) -> list[Row]:
    firsts = {row.entry.person: row for row in reversed(rows) if row.role == "enrol"}
    return [
        *firsts.values(),
        *(row for row in rows if row.role == "probe" and row.entry.path.endswith("-1.jpg")),
    ]


def _enrolled_turned(study: Study, chosen: Callable[[Case], bool], tested: Callable[[Case], bool]) -> Study:
    """The same people, enrolled from one of the `chosen` probes."""
    turned = {case.person: case for case in study.cases if chosen(case) and case.view}
    others = tuple(case for case in study.cases if tested(case) and case not in turned.values())
    return Study(tuple((name, case.view) for name, case in turned.items() if case.view), others)


def _holding(*words: str) -> Callable[[Case], bool]:
    """Picks the probes with any of these words in their name or group."""
    return lambda case: any(word in f"{case.name} {case.group}" for word in words)


def _studies(data: Path) -> Iterator[tuple[str, Study, float]]:
    lfw, cfp = (Study.of(read_protocol(data / f"{name}-tune.csv")) for name in ("lfw", "cfp"))
    fit = {row["person"] for row in fit_people(data / "london")}
    london = Study.of([row for row in read_protocol(data / "london.csv") if row.entry.person in fit])
    samples = Study.of(_first_photos(read_protocol(SAMPLES / "protocol.csv")))
    yield from (("news", lfw, 3), ("web", cfp, 3), ("studio", london, 2), ("synthetic", samples, 0.5))

    turned = _enrolled_turned(london, _holding("neutral_left_3quarter"), _holding("smiling"))
    yield "web, turned", _enrolled_turned(cfp, _holding("profile"), _holding("")), 1
    yield "studio, turned", turned, 1
    yield (
        "synthetic, turned",
        _enrolled_turned(samples, _holding("left-50"), _holding("left-", "right-")),
        0.5,
    )

    small, webcam = camera(0.25, (1, 0.95, 0.85)), camera(0.7, (0.8, 0.8, 0.9), lamp=10)
    dim = camera(0.5, (0.7, 0.6, 0.45), lamp=-40)
    yield "small faces", under(lfw, small, small, _holding("1.jpg")), 1
    yield "webcam", under(london, webcam, webcam, _holding("smiling")), 1
    yield "webcam, turned", under(turned, webcam, webcam, _holding("left")), 0.5
    yield "dim webcam", under(london, dim, dim, _holding("smiling")), 1
    yield "one flash", under(london, None, one_flash, _holding("front", "3quarter")), 1
    for name, worn in {
        "blue masks": mask((130, 180, 215)),
        "white masks": mask((225, 222, 218)),
        "black masks": mask((35, 35, 40)),
        "thin glasses": glasses(1.5, 0.9),
        "heavy glasses": glasses(4, 0.6),
        "sunglasses": glasses(3, 0.7, dark=True),
    }.items():
        yield name, under(london, worn, worn, _holding("smiling_front", "smiling_left_3quarter")), 0.3


def tuning_sets(data: Path) -> Sets:
    """From the two `-tune` protocols, London's `fit` people and our own samples. Real photos weigh most."""
    return {name: TuningSet(study, weight) for name, study, weight in _studies(data)}
