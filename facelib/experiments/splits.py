"""Who takes part, which of their photos train, and which are held back to test."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facelib.batch import attempt_each
from facelib.errors import NoFace, Refused
from facelib.experiments.bench import Bench
from facelib.experiments.progress import Progress, each
from facelib.files.collections import Entry
from facelib.files.protocols import Row
from facelib.recognition.enrolment import NAMELESS
from facelib.recognition.grouping import named
from facelib.recognition.views import ScanView, View
from facelib.settings import Experiment, Matching, Split

MOST_TRAINING = 10
Fitted = tuple[Row, View | None]


def generator(seed: int, *purpose: object) -> np.random.Generator:
    """Each purpose gets draws of its own, so that adding a person or a photo leaves the others' alone."""
    return np.random.default_rng([seed, *repr(purpose).encode(errors="replace")])


def drawn(count: int, most: int, rng: np.random.Generator) -> list[int]:
    """So many of the places below `count`, in order, or all for 0. A larger draw holds every smaller one."""
    return sorted(rng.permutation(count)[: most or count].tolist())


def some_people(names: Sequence[str], most: int, seed: int) -> set[str]:
    everyone = sorted(set(names))
    return {everyone[i] for i in drawn(len(everyone), most, generator(seed, "people"))}


def _angles(row: Row, view: View) -> list[float]:
    """Pose and light: as known, or else as fitted and as frontal."""
    guesses = view.fit.pose.slant, view.fit.pose.tilt, 0, 0
    return [guess if known is None else known for known, guess in zip(row.entry.conditions[:4], guesses)]


def _spread(angles: np.ndarray, count: int) -> list[int]:
    """The most frontal photo, and then each time the one that leaves the rest nearest to a chosen one."""
    apart = np.linalg.norm(angles[:, None] - angles, axis=2)
    chosen = [int(np.linalg.norm(angles, axis=1).argmin())]
    while len(chosen) < count:
        left_over = np.minimum(apart, apart[chosen].min(0)).sum(1)
        left_over[chosen] = np.inf
        chosen.append(int(left_over.argmin()))
    return chosen


def _training(usable: list[tuple[Row, View]], count: int, experiment: Experiment) -> list[Row]:
    """`count` of one person's photos, in the order in which a growing gallery would take them."""
    if not (count := min(count, len(usable))):
        return []
    angles, places = np.array([_angles(*photo) for photo in usable]), list(range(len(usable)))
    if experiment.split == Split.FRONTAL:
        places.sort(key=lambda i: float(np.linalg.norm(angles[i])))
    elif experiment.split == Split.RANDOM:
        generator(experiment.seed, "split", usable[0][0].entry.person).shuffle(places)
    elif experiment.split != Split.FIRST:
        places = _spread(angles, count)
    return [usable[i][0] for i in places[:count]]


def _with_roles(files: list[Fitted], experiment: Experiment) -> list[Row]:
    """One person's rows. Scans always train, and a photo is left to test if they have anything else."""
    scans = [row for row, view in files if isinstance(view, ScanView)]
    photos = [(row, view) for row, view in files if not isinstance(view, ScanView)]
    wanted = experiment.training or min((len(photos) + 1) // 2, MOST_TRAINING)
    count = min(wanted, max(len(photos) - 1, not scans)) if photos else 0
    chosen = _training([(row, view) for row, view in photos if view and view.fit.trusted], count, experiment)
    probes = [replace(row, role="probe") for row, _ in photos if row not in chosen]
    return [replace(row, role="enrol") for row in (*scans, *chosen)] + probes


def _by_name(row: Row) -> list[str]:
    """So that 2.pgm comes before 10.pgm."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", row.entry.path)]


def _split(
    rows: Sequence[Row], experiment: Experiment, bench: Bench, progress: Progress
) -> tuple[list[Row], list[Refused]]:
    """A second copy of a photo is left out first. One with no face stays, to be a probe that is missed."""
    rows, refusals = sorted(rows, key=_by_name), []
    outcomes = each(lambda row: bench.view(row.entry, Matching(experiment.matcher)), rows, progress)
    people, firsts = defaultdict[str, list[Fitted]](list), dict[str, Row]()
    for row, outcome in zip(rows, outcomes):
        if isinstance(outcome, NoFace):
            people[row.entry.person].append((row, None))
        elif isinstance(outcome, Refused):
            refusals.append(Refused(row.entry.path, outcome.reason))
        elif (first := firsts.setdefault(outcome.digest, row)) is row:
            people[row.entry.person].append((row, outcome))
        else:
            refusals.append(Refused(row.entry.path, f"left out, because it is a copy of {first.entry.path}"))
    return [row for files in people.values() for row in _with_roles(files, experiment)], refusals


def _limited(rows: Sequence[Row], experiment: Experiment) -> list[Row]:
    """Each person's first few training photos and a draw of their probes, in the order that they came in."""
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[row.entry.person, row.role].append(place)
    kept = []
    for (person, role), own in places.items():
        if role == "enrol":
            kept += own[: experiment.training or None]
        else:
            kept += [own[i] for i in drawn(len(own), experiment.tests, generator(experiment.seed, person))]
    return [rows[place] for place in sorted(kept)]


def needs_splitting(rows: Sequence[Row], experiment: Experiment) -> bool:
    return experiment.split != Split.LISTED or not all(row.role for row in rows)


def _named(rows: Sequence[Row], experiment: Experiment, bench: Bench) -> Sequence[Row]:
    """Where only paths say who is who, the faces choose among their names, as on enrolling."""

    def look(entries: Sequence[Entry]) -> list[View | None]:
        fitted = attempt_each(lambda entry: bench.view(entry, Matching(experiment.matcher)), entries)
        return [v if isinstance(v, View) and v.shows_skin and v.fit.trusted else None for _, v in fitted]

    if not any(row.entry.proposals and not row.role for row in rows):
        return rows
    entries = {entry.path: entry for entry in named([row.entry for row in rows], look)}
    return [replace(row, entry=entries[row.entry.path]) for row in rows]


def split(
    rows: Sequence[Row], experiment: Experiment, bench: Bench, progress: Progress
) -> tuple[list[Row], list[Refused]]:
    """The rows that take part, each with its role, and the files that cannot."""
    rows = _named(rows, experiment, bench)
    refusals = [
        Refused(row.entry.path, row.entry.problem or NAMELESS) for row in rows if not row.entry.person
    ]
    names = [row.entry.person for row in rows if row.entry.person]
    people = some_people(names, experiment.gallery, experiment.seed)
    rows = [row for row in rows if row.entry.person in people]
    if needs_splitting(rows, experiment):
        rows, unusable = _split(rows, experiment, bench, progress)
        refusals += unusable
    return _limited(rows, experiment), refusals
