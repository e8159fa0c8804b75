"""Recognising a shot, and saying the result in words and pictures."""

from collections.abc import Iterator

from facelib.figures.pictures import Frame
from facelib.figures.syntheses import Likeness, likeness
from facelib.recognition.by_synthesis import Sampler, represent
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Candidate, Match, Probe
from facelib.ui.cells import Tile, pictures, verdict
from facelib.ui.shots import Shot
from facelib.ui.workspace import workspace


def probe_of(shot: Shot) -> Probe | None:
    """The shot ready for recognition. If it has no face, the page says so and there is no probe."""
    if shot.fit:
        return Probe(workspace().photo(shot), shot.fit)
    verdict("No face", f"{shot.name}: {shot.problem}. Try another photo.")
    pictures([Tile(shot.thumbnail)], across=4)
    return None


def announce(match: Match, shot: Shot, gallery: Gallery) -> None:
    best = match.ranking[0]
    if match.fit.doubt:
        verdict("Unsure", f"No name is given, because {match.fit.doubt}. Pose matching can mend the fit.")
        return
    among = f"among {len(match.ranking)} people" if len(match.ranking) > 1 else "and the only one enrolled"
    if match.person:
        words = [f"The most alike {among}: scores {best.score:.2f}, and {match.threshold:.2f} is needed."]
    else:
        words = [f"{best.person} comes nearest with {best.score:.2f}, but {match.threshold:.2f} is needed."]
    if any(view.digest == shot.digest for _, view in gallery.enrolments()):
        words.append("This very photo is enrolled, so it is no test.")
    elif shot.synthetic:
        words.append(f"The photo shows {shot.person}, a synthetic person.")
    if bare := [name for name, each in gallery.people.items() if not any(v.shows_skin for v in each.views)]:
        words.append(f"Known by shape alone, and so not compared: {', '.join(bare)}.")
    verdict(match.person or "No one we know", " ".join(words), good=bool(match.person))


def likenesses(
    probe: Probe, frame: Frame, gallery: Gallery, leaders: tuple[Candidate, ...], *, use_basis: bool = True
) -> Iterator[Likeness]:
    """Each of these candidates, from the same comparison that scored them."""
    sampler = Sampler(probe)
    for name, _ in leaders:
        person = gallery.people[name]
        model = person.derived(represent)
        yield likeness(frame, probe.fit, person, model.known, sampler.compare(model, use_basis=use_basis))
