"""Recognising a shot, and saying the result in words and pictures."""

from collections.abc import Iterator

from facelib.errors import FacelibError
from facelib.figures import skins
from facelib.figures.overlays import with_fit
from facelib.figures.pictures import Frame
from facelib.figures.syntheses import Likeness, likeness
from facelib.recognition.by_synthesis import Sampler, represent
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.naming import Candidate, Match, against
from facelib.settings import Basis, Comparing, Method
from facelib.ui.cells import Tile, notice, pictures, verdict
from facelib.ui.shots import Shot
from facelib.ui.workspace import workspace


def probe_of(shot: Shot) -> Probe | None:
    """The shot ready for recognition. If it has no face, the page says so and there is no probe."""
    if shot.fit:
        return Probe(workspace().photo(shot), shot.fit)
    verdict("No face", f"{shot.name}: {shot.problem}. Try another photo.")
    pictures([Tile(shot.thumbnail)], across=4)
    return None


def without(gallery: Gallery, name: str) -> Gallery:
    return workspace().remember(("without", gallery, name), lambda: gallery.without(name))


def _suiting(gallery: Gallery, settings: Comparing) -> Gallery:
    """A gallery keeps every recogniser that it makes, so those for a moved slider go to a passing copy."""
    return gallery if settings == Comparing() else Gallery(gallery.people)


def ranked(gallery: Gallery, probe: Probe, settings: Comparing = Comparing()) -> Match:
    """By the `skin` method."""
    key = gallery, probe.fit, settings
    return workspace().remember(key, lambda: _suiting(gallery, settings).rank(probe, Method.SKIN, settings))


def paired(gallery: Gallery, probe: Probe, name: str, settings: Comparing = Comparing()) -> skins.Pairing:
    key = gallery, probe.fit, name, settings
    return workspace().remember(
        key, lambda: skins.Pairing(_suiting(gallery, settings), probe, name, settings)
    )


def _reason(match: Match, decimals: int) -> str:
    best, count = match.ranking[0], len(match.ranking)
    score, needed = against(best.score, match.threshold, decimals)
    if match.person:
        among = f"among {count} people" if count > 1 else "and the only one enrolled"
        return f"The most alike {among}: scores {score}, and {needed} is needed."
    if best.score < match.threshold:
        return f"{best.person} comes nearest with {score}, but {needed} is needed."
    return f"{best.person} and {match.ranking[1].person} tie at {score}, so neither is named."


def announce(
    match: Match,
    shot: Shot,
    gallery: Gallery,
    method: Method | None = None,
    *,
    brief: bool = False,
    mirrored: bool = False,
) -> None:
    """The answer, and what its score means."""
    if match.fit.doubt:
        verdict("Unsure", f"No name is given, because {match.fit.doubt}. Pose matching can mend the fit.")
        return
    words = [_reason(match, 1 if method is Method.SKIN else 2)]
    if method is Method.SKIN:
        words.append("A stranger scores about 0, give or take 1.")
    if mirrored:
        words.append("The photo looked mirrored, as selfies often are, so its skin was turned back.")
    if any(view.digest == shot.digest for _, view in gallery.enrolments()):
        words.append("This very photo is enrolled, so it is no test.")
    elif shot.synthetic:
        missed = match.person != (shot.person if shot.person in gallery.people else None)
        words.append(f"The photo shows {shot.person}, a synthetic person{', so this is a mistake' * missed}.")
    if bare := [name for name, each in gallery.people.items() if not any(v.shows_skin for v in each.views)]:
        words.append(f"Known by shape alone, and so not compared: {', '.join(bare)}.")
    verdict(match.person or "Not enrolled", words[0] if brief else " ".join(words), good=bool(match.person))


def answer(shot: Shot, gallery: Gallery) -> None:
    """Who the default method takes the shot for, after a picture of each step that decided it."""
    if not (probe := probe_of(shot)):
        return
    try:
        match = ranked(gallery, probe)
        pair = paired(gallery, probe, name := match.ranking[0].person)
    except FacelibError as error:
        notice(str(error))
        return
    frame, slant = Frame.of(probe.photo.pixels, probe.fit.pose, size=384), probe.fit.pose.slant
    pictures(
        [
            Tile(frame.pixels, "1. A photo", "of a synthetic person" if shot.synthetic else "of your own"),
            Tile(with_fit(frame, probe.fit), "2. Fit a 3D head", f"turned by {abs(slant):.0f}°"),
            Tile(skins.detail(pair.reading), "3. Read the detail", "creases and pores, laid flat"),
            Tile(skins.tones(pair.reading)["redness"], "4. Read the tones", "such as redness"),
            Tile(pair.on_face(), f"5. Is it {name}?", "blue speaks for, orange against"),
        ],
        arrows=True,
    )
    announce(match, shot, gallery, Method.SKIN, mirrored=pair.mirrored)


def likenesses(
    probe: Probe, frame: Frame, gallery: Gallery, leaders: tuple[Candidate, ...], basis: Basis
) -> Iterator[Likeness]:
    """Each of these candidates, from the same comparison that scored them."""
    sampler = Sampler(probe)
    for name, _ in leaders:
        person = gallery.people[name]
        model = person.derived(represent)
        yield likeness(frame, probe.fit, person, model.known, sampler.compare(model, basis))
