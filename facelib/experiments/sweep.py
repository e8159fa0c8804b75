"""Running an experiment: every method at every level of one factor."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

from facelib.errors import FacelibError, Refused
from facelib.experiments.bench import Bench
from facelib.experiments.factors import FACTORS, Factor
from facelib.experiments.methods import available_methods, canonical, name_of, require
from facelib.experiments.metrics import Claims
from facelib.experiments.progress import Progress, part, quietly
from facelib.experiments.rates import Rate, places, rate
from facelib.experiments.results import Results, Task, score
from facelib.experiments.splits import needs_splitting, split
from facelib.experiments.study import Study, prepare
from facelib.experiments.trials import ALL, Level, Setup, Trial
from facelib.files.protocols import Row
from facelib.recognition.gallery import Gallery
from facelib.recognition.methods import AnyMethod
from facelib.settings import Experiment, Matching, Vary

SYNTHETIC_PEOPLE = (
    "These people are synthetic, so the rates show how the methods behave, not how well they do."
)
SYNTHETIC_COPIES = (
    "The test photos are synthetic copies, drawn with the head model that the methods use. "
    "Real photos from these sides or in these lights would be harder."
)
NONE_HELD_BACK = (
    "No photo was left to test, so the copies were made from the training photos themselves. "
    "The rates show only what turning or relighting costs. A second photo of each person makes a fair test."
)


@dataclass(frozen=True, eq=False)
class Point:
    """One method at one level."""

    method: AnyMethod
    """A built-in method's name, or a user's class."""
    level: Level
    results: Results
    gallery: Gallery
    settings: Hashable
    seed: int

    @cached_property
    def rate(self) -> Rate:
        return rate(self.results, self.seed)

    @cached_property
    def claims(self) -> Claims | None:
        """None if there is no true claim or no false one."""
        try:
            return Claims.of(self.results)
        except FacelibError:
            return None


@dataclass(frozen=True, eq=False)
class Run:
    experiment: Experiment
    source: str
    """Whose photos they were, in words."""
    synthetic_people: bool
    points: tuple[Point, ...]
    failures: tuple[tuple[AnyMethod, str], ...]
    """The methods that could not run, at some level or at all, and why."""
    refusals: tuple[Refused, ...]
    held_back: bool
    """Whether any photo was kept out of training."""

    @property
    def factor(self) -> Factor:
        return FACTORS[self.experiment.vary]

    @property
    def methods(self) -> list[AnyMethod]:
        return list(dict.fromkeys(point.method for point in self.points))

    @property
    def levels(self) -> list[Level]:
        return list(dict.fromkeys(point.level for point in self.points))

    def curve(self, method: AnyMethod) -> dict[Level, Point]:
        return {point.level: point for point in self.points if point.method == canonical(method)}

    def at(self, level: Level) -> dict[AnyMethod, Point]:
        return {point.method: point for point in self.points if point.level == level}

    @property
    def misses_without_angle(self) -> int:
        """Where probes are sorted by angle, how many have no face to tell it by. They count only in `ALL`."""
        sort, whole = self.factor.sort, next(iter(self.at(ALL).values()), None)
        if not (sort and whole) or self.experiment.vary == Vary.NOTHING:
            return 0
        cases = whole.results.cases
        return sum(angle is None and not case.view for case, angle in zip(cases, sort(cases)))

    @property
    def caveats(self) -> list[str]:
        """What must be said beside its rates. There is nothing if all its photos are real."""
        applies = {
            SYNTHETIC_PEOPLE: self.synthetic_people,
            SYNTHETIC_COPIES: self.factor.synthetic,
            NONE_HELD_BACK: not self.held_back,
        }
        return [caveat for caveat in applies if applies[caveat]]

    @property
    def settings(self) -> dict[str, object]:
        """All that is needed to run it again, by the names of `facelib evaluate`'s options."""
        chosen = {field.name: getattr(self.experiment, field.name) for field in fields(Experiment)}
        return (
            {"source": self.source}
            | chosen
            | {"methods": " ".join(map(name_of, self.experiment.methods or ()))}
        )


def _points(method: AnyMethod, trial: Trial, results: Results, factor: Factor, seed: int) -> Iterator[Point]:
    whole = Point(method, trial.level, results, trial.gallery, _settings(trial, method, factor), seed)
    yield whole
    if factor.sort:
        levels = places(factor.sort(results.cases))
        # Angles rise, and names stay in the protocol's order.
        for level in sorted(levels, key=lambda level: 0 if isinstance(level, str) else level):
            name = f"{level} (group)" if level == ALL else level
            yield replace(whole, level=name, results=results.only(levels[level]))


def _settings(trial: Trial, method: AnyMethod, factor: Factor) -> Hashable:
    return trial.settings if factor.changes(method) else None


def _methods(experiment: Experiment, factor: Factor) -> tuple[AnyMethod, ...]:
    """Those to compare, each once. What cannot run at all is refused before any photo is fitted."""
    asked = available_methods() if experiment.methods is None else experiment.methods
    methods = tuple(dict.fromkeys(map(canonical, asked)))
    if factor.method:
        require(factor.method)
        if not any(map(factor.changes, methods)):
            methods += (canonical(factor.method),)
    if not methods:
        raise FacelibError("Choose a method to try.")
    if len(methods) == 1:
        require(methods[0])
    if len(set(map(name_of, methods))) < len(methods):
        raise FacelibError(
            "Two of these methods have the same name, so their results could not be told apart."
        )
    return methods


def sweep(
    rows: Sequence[Row],
    experiment: Experiment = Experiment(),
    *,
    bench: Bench | None = None,
    progress: Progress = quietly,
    source: str = "",
    synthetic: bool = False,
) -> Run:
    """Put the `experiment` to these photos. Give the same `bench` again, and none is fitted again.

    If it varies the settings of a method that is not among those to compare, that method is added.
    Say that the people are `synthetic`, and every figure and export will.
    """
    bench, factor = bench or Bench(), FACTORS[experiment.vary]
    experiment = replace(experiment, methods=(methods := _methods(experiment, factor)))

    fitting = part(progress, 40 if needs_splitting(rows, experiment) else 0, 40)  # To split is to fit.
    rows, refusals = split(rows, experiment, bench, part(progress, 0, 40))
    study = Study.of(rows, Matching(experiment.matcher), fitting, bench)
    refusals += study.refusals
    made = factor.trials(Setup(rows, study, experiment, bench, part(progress, 40, 60)))
    trials = [trial for trial in made if trial.cases]
    if not (trials and study.enrolments):
        example = f" One file that could not be used is {refusals[0]}." if refusals else ""
        raise FacelibError(
            "An experiment needs a photo to train on and another to test with. "
            f"With one photo a person, vary the slant or the light on synthetic copies.{example}"
        )

    wanted = [(method, trial) for method in methods for trial in trials]
    prepare([(t.gallery, m, _settings(t, m, factor)) for m, t in wanted], part(progress, 60, 70))
    tasks, failures = {}, []
    for method, trial in wanted:
        try:
            recogniser = trial.gallery.recogniser(method, _settings(trial, method, factor))
            tasks[method, trial] = Task(recogniser, tuple(trial.gallery.people), trial.cases)
        except FacelibError as error:
            failures.append((method, str(error)))
        progress(70, 100)

    scored = zip(tasks, score(list(tasks.values()), part(progress, 70, 100)))
    points = [p for (m, t), results in scored for p in _points(m, t, results, factor, experiment.seed)]
    reasons = tuple(dict.fromkeys(failures))
    return Run(experiment, source, synthetic, tuple(points), reasons, tuple(refusals), bool(study.cases))
