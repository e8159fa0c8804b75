"""Lee and Ranganath's Table 1: the recognition rate against the number of training photos."""

from dataclasses import replace

from facelib.experiments.progress import Progress, part, quietly
from facelib.experiments.results import score
from facelib.experiments.study import Study, prepare
from facelib.settings import Experiment, Method, Vary

TESTS = {"A": Method.SYNTHESIS, "B": Method.MEAN_TEXTURE, "C": Method.EIGENFACES}
COUNTS = (1, 3, 7, 9, 10)

Table = dict[str, dict[int, float]]
"""Percent recognised, by test and by photos a person."""

PAPER: Table = {
    "A": dict(zip(COUNTS, (56.2, 69.4, 80.2, 89.5, 92.3))),
    "B": dict(zip(COUNTS, (56.2, 65.6, 68.3, 69.1, 69.4))),
    "C": dict(zip(COUNTS, (21.8, 43.2, 61.8, 67.9, 73.9))),
}
"""As printed, on the authors' own 15 people."""


def counts_up_to(most: int) -> list[int]:
    """The table's numbers of photos, as far as people have them."""
    return sorted({most, *(count for count in COUNTS if count < most)})


def as_table1(experiment: Experiment = Experiment()) -> Experiment:
    """The experiment that gives the table, with this one's people and split."""
    return replace(experiment, vary=Vary.TRAINING, methods=tuple(TESTS.values()), training=COUNTS[-1])


def table1(study: Study, progress: Progress = quietly) -> Table:
    """The same table for a study, as far as its people have photos."""
    studies = {count: study.with_photos(count) for count in counts_up_to(min(study.most_photos, COUNTS[-1]))}
    cells = [(test, count) for test in TESTS for count in studies]
    prepare([(studies[count].gallery, TESTS[test], None) for test, count in cells], part(progress, 0, 20))
    results = score([studies[count].task(TESTS[test]) for test, count in cells], part(progress, 20, 100))
    table: Table = {test: {} for test in TESTS}
    for (test, count), each in zip(cells, results):
        table[test][count] = each.rate()
    return table
