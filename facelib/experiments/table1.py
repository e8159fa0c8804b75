"""Lee and Ranganath's Table 1: the recognition rate against the number of training photos."""

from facelib.experiments.study import Progress, Study, quietly
from facelib.settings import Method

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


def table1(study: Study, progress: Progress = quietly) -> Table:
    """The same table for a study, as far as its people have photos."""
    most = max((len(person.views) for person in study.gallery.people.values()), default=1)
    counts = sorted({min(count, most) for count in COUNTS})
    table: Table = {test: {} for test in TESTS}
    for done, count in enumerate(counts, 1):
        smaller = study.with_photos(count)
        for test, method in TESTS.items():
            table[test][count] = smaller.run(method).rate()
        progress(done, len(counts))
    return table
