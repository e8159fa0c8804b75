"""A trial is one gallery and the probes that it is tested on. These make one for each level."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from facelib.errors import Refused
from facelib.experiments.agreement import delight_probe
from facelib.experiments.alterations import misfitted
from facelib.experiments.bench import Bench
from facelib.experiments.progress import Progress, each, part
from facelib.experiments.results import Case, probe_of
from facelib.experiments.splits import generator, some_people
from facelib.experiments.study import Study
from facelib.experiments.table1 import counts_up_to
from facelib.files.datasets import Conditions
from facelib.files.photos import Photo
from facelib.files.protocols import Row
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.settings import Discriminating, Experiment, Matcher, Matching

Level = float | str
ALL = "all"
"""The level that stands for every probe together."""


@dataclass(frozen=True, eq=False)
class Trial:
    level: Level
    gallery: Gallery
    cases: tuple[Case, ...]
    settings: Hashable = None
    """For the methods that the factor is about."""


@dataclass(frozen=True, eq=False)
class Setup:
    """The people, split and fitted, before anything is varied."""

    rows: Sequence[Row]
    study: Study
    experiment: Experiment
    bench: Bench
    progress: Progress

    def trial(self, level: Level, cases: Sequence[Case] | None = None, settings: Hashable = None) -> Trial:
        return Trial(level, self.study.gallery, self.study.cases if cases is None else tuple(cases), settings)

    def copy(self, case: Case, recipe: tuple, draw: Callable[[Probe], np.ndarray]) -> Case:
        """The case with its photo drawn anew, and the face found and fitted afresh in it."""
        if not (original := case.view):
            return case

        def photo() -> Photo:
            return Photo(case.name, draw(probe_of(original)))

        try:
            key = original.digest, original.fit.pose, recipe
            return replace(case, view=self.bench.copy(key, photo, Matching(self.experiment.matcher)))
        except Refused:
            return replace(case, view=None, source=photo)

    def cases(self, make: Callable[..., Case], arguments: Sequence[tuple]) -> list[Case]:
        made = each(lambda given: make(*given), arguments, self.progress)
        return [case for case in made if isinstance(case, Case)]


Trials = Callable[[Setup], list[Trial]]


def as_they_are(setup: Setup) -> list[Trial]:
    return [setup.trial(ALL)]


def with_lights(setup: Setup) -> list[Trial]:
    """The probes as they are, with the light estimated where it is not known."""

    def lit(case: Case) -> Case:
        if case.conditions.light_left is not None or not case.view:
            return case
        left, up = delight_probe(probe_of(case.view)).light.angles
        return replace(case, conditions=case.conditions._replace(light_left=left, light_up=up))

    return [setup.trial(ALL, setup.cases(lit, [(case,) for case in setup.study.cases]))]


def by_training_photos(setup: Setup) -> list[Trial]:
    study = setup.study
    return [Trial(n, study.with_photos(n).gallery, study.cases) for n in counts_up_to(study.most_photos)]


def _doubling(first: int, last: int) -> list[int]:
    return sorted({min(first * 2**power, last) for power in range(20)})


def by_gallery_size(setup: Setup) -> list[Trial]:
    """Each gallery holds the one before, and is tested on its own people."""
    people, trials = setup.study.gallery.people, []
    for size in _doubling(2, len(people)):
        chosen = some_people(list(people), size, setup.experiment.seed)
        cases = tuple(case for case in setup.study.cases if case.person in chosen)
        trials.append(Trial(size, Gallery({name: people[name] for name in people if name in chosen}), cases))
    return trials


def by_matcher(setup: Setup) -> list[Trial]:
    """Both matchers fit the same training and test photos."""
    studies = [
        Study.of(setup.rows, Matching(matcher), part(setup.progress, 50 * i, 50 * i + 50), setup.bench)
        for i, matcher in enumerate(Matcher)
    ]
    return [Trial(matcher.value, study.gallery, study.cases) for matcher, study in zip(Matcher, studies)]


def by_dimensions(setup: Setup) -> list[Trial]:
    most = max(len(setup.study.gallery.people) - 1, 1)
    return [setup.trial(count, settings=Discriminating(dimensions=count)) for count in _doubling(1, most)]


def by_pose_error(setup: Setup) -> list[Trial]:
    def off_by(case: Case, degrees: float) -> Case:
        if not case.view:
            return case
        fit = misfitted(case.view.fit, degrees, generator(setup.experiment.seed, case.view.digest))
        return replace(case, view=replace(case.view, fit=fit))

    return [setup.trial(n, [off_by(case, n) for case in setup.study.cases]) for n in (0, 5, 10, 15, 20, 30)]


def degraded(alter: Callable[[Probe, float, np.random.Generator], np.ndarray], *levels: float) -> Trials:
    """Every probe, altered to each level. Level 0 is the photo as it is."""

    def trials(setup: Setup) -> list[Trial]:
        seed, count = setup.experiment.seed, len(setup.study.cases)

        def altered(level: float, case: Case) -> Case:
            def draw(probe: Probe) -> np.ndarray:
                return alter(probe, level, generator(seed, probe.photo.digest))

            return setup.copy(case, (alter, level, seed), draw) if level else case

        cases = setup.cases(altered, list(product(levels, setup.study.cases)))
        return [setup.trial(level, cases[i * count : (i + 1) * count]) for i, level in enumerate(levels)]

    return trials


def _obliqueness(case: Case) -> float:
    """How far from frontal the pose and the light are."""
    light = case.conditions.light_left or 0, case.conditions.light_up or 0
    return float(np.linalg.norm([*(case.pose or ()), *light]))


def copied(make: Callable[[Probe, float, float], np.ndarray], **angles: Sequence[float]) -> Trials:
    """Synthetic copies of each person's most frontal probe, at every pair of two `Conditions`' angles.

    Enrolled photos are copied only if there is no probe at all, as the gallery has seen their very pixels.
    """

    def trials(setup: Setup) -> list[Trial]:
        originals = setup.study.cases or [
            Case(person, "", view, view.name) for person, view in setup.study.enrolments if view.shows_skin
        ]
        usable = [case for case in originals if case.view and case.view.fit.trusted]
        frontal = {case.person: case for case in sorted(usable, key=_obliqueness, reverse=True)}

        def copy(case: Case, across: float, up: float) -> Case:
            conditions = Conditions(**dict(zip(angles, (across, up))))  # type: ignore[arg-type]
            case = replace(case, name=f"synthetic copy of {case.name}", group="", conditions=conditions)
            return setup.copy(case, (make, across, up), lambda probe: make(probe, across, up))

        return [setup.trial(ALL, setup.cases(copy, list(product(frontal.values(), *angles.values()))))]

    return trials


def tuned(settings: dict[Level, Hashable]) -> Trials:
    """The same photos, with other settings for the method at each level."""
    return lambda setup: [setup.trial(level, settings=each) for level, each in settings.items()]
