"""Fisherfaces for the pages: learnt in the background, and each claim worked out once."""

from functools import partial

from facelib.experiments.study import learn_fisherfaces
from facelib.recognition.discriminant import similarities
from facelib.recognition.fisherfaces import MAX_PEOPLE, Fisherfaces
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.settings import Method, Score
from facelib.ui.server.jobs import Job, awaited
from facelib.ui.state.workspace import workspace


def learnt(gallery: Gallery) -> Fisherfaces | None:
    """The gallery's Fisherfaces, or None and a progress bar until they are ready."""
    if len(gallery.people) > MAX_PEOPLE:
        gallery.recogniser(Method.FISHERFACES)  # It refuses at once, before anyone is prepared in vain.
    job = workspace().remember(("fisherfaces", gallery), lambda: Job(partial(learn_fisherfaces, gallery)))
    return awaited(job, "Relighting everyone, and learning what tells them apart", patience=0.3)


def claim_scores(method: Fisherfaces, probe: Probe, claimed: int) -> dict[Score, float]:
    """Every score of the probe against one person, read through that person's own shape."""

    def work() -> dict[Score, float]:
        fit = method.people[claimed].laid_on(probe.photo, probe.fit)
        return {name: float(each[claimed]) for name, each in similarities(*method.place(probe, fit)).items()}

    return workspace().remember((method, probe.fit, claimed), work)
