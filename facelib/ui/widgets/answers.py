"""Recognising a shot, and saying the result in words and pictures."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from facelib.errors import FacelibError
from facelib.figures import evidence, skins
from facelib.figures.overlays import with_fit
from facelib.figures.pictures import Frame
from facelib.figures.syntheses import Likeness, likeness
from facelib.recognition.by_synthesis import Sampler, represent
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.naming import Answer, Candidate, Decision, Match, against
from facelib.settings import Basis, Comparing, Method
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import Meter, Tile, Tone, aside, notice, pictures, plot, verdict

TONES: dict[Answer, Tone] = {Answer.NAMED: "good", Answer.UNSURE: "bad", Answer.NOT_ENROLLED: "plain"}


def probe_of(shot: Shot) -> Probe | None:
    """The shot ready for recognition. If it has no face, the page says so and there is no probe."""
    if shot.fit:
        return workspace().probe(shot)
    verdict("No face", f"{shot.name}: {shot.problem}. If there is one, fit it by hand on Pose matching.")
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


def headline(decision: Decision) -> str:
    """The answer as a sentence begins. A name keeps its own capitals."""
    words = str(decision)
    return decision.person or words[0].upper() + words[1:]


def strength(decision: Decision) -> str:
    """How firm a name is, in a word or two. Each step of evidence is a factor of ten."""
    margin = decision.leaders[0].score - decision.thresholds.name
    return "Only just enough" if margin < 1 else "A good match" if margin < 3 else "A strong match"


def _meter(decision: Decision) -> Meter:
    """The two thresholds are always at the same places, so that bars can be compared by eye."""
    (perhaps, name), evidence = sorted(decision.thresholds), decision.leaders[0].score
    share = np.interp(evidence, [perhaps - 4, perhaps, name, name + 6], [0.02, 0.25, 0.45, 1])
    return Meter(float(share), {"not sure": 0.25, "a name": 0.45})


def _remarks(decision: Decision, shot: Shot, gallery: Gallery) -> Iterator[str]:
    if decision.doubt:
        yield "Pose matching can mend the fit."
    views = gallery.people[decision.leaders[0].person].views
    if shot.view and any(view.digest == shot.view.digest for view in views):
        yield "This very photo is enrolled, so it is no test."
    elif shot.synthetic:
        truth = shot.person if shot.person in gallery.people else None
        missed = decision.answer is not Answer.UNSURE and decision.person != truth
        yield f"The photo shows {shot.person}, a synthetic person{', so this is a mistake' * missed}."
    if bare := [name for name, person in gallery.people.items() if not person.shows_skin]:
        yield f"Known by shape alone, and so not compared: {', '.join(bare)}."


def say_who(shot: Shot, gallery: Gallery, *, brief: bool = False, mirrored: bool = False) -> Decision:
    """The one decision about who a face is, in large type. No page gives a name in any other way."""
    decision = gallery.decide(workspace().probe(shot))
    words = [f"{strength(decision)}. {decision.reason}" if decision.person else decision.reason]
    if mirrored:
        words.append("The photo looked mirrored, as selfies often are, so its skin was turned back.")
    words += _remarks(decision, shot, gallery)
    verdict(
        headline(decision),
        words[0] if brief else " ".join(words),
        tone=TONES[decision.answer],
        meter=None if decision.doubt else _meter(decision),
    )
    return decision


def _opinion(match: Match, decision: Decision, method: Method | str | None) -> str:
    """Whom a method ranks first, and how that stands to the decision."""
    best, decimals = match.ranking[0], 1 if method is Method.SKIN else 2
    score, _ = against(best.score, match.threshold, decimals)
    who = f"The {method} method" if isinstance(method, Method) else method or "This page's method"
    if best.person == decision.person:
        stance = "That agrees with the answer."
    elif decision.person:
        stance = "That disagrees with the answer, which rests on facelib's default method."
    else:
        stance = "Someone always ranks first, so that alone gives no name."
    return f"{who} ranks {best.person} first, with a score of {score}. {stance}"


def announce(
    match: Match,
    shot: Shot,
    gallery: Gallery,
    method: Method | str | None = None,
    *,
    brief: bool = False,
    mirrored: bool = False,
) -> None:
    """The decision, and under it, in small type, what the `method` that made the `match` thinks."""
    decision = say_who(shot, gallery, brief=brief, mirrored=mirrored)
    aside(_opinion(match, decision, method))


def steps(shot: Shot, gallery: Gallery) -> None:
    """A picture of each step by which the default method comes to its answer."""
    space = workspace()
    findings = gallery.examine(probe := space.probe(shot))

    def tiles() -> list[Tile]:
        frame, view = Frame.of(probe.photo.pixels, probe.fit.pose, size=320), evidence.nearest_view(findings)
        nearest = Frame.of(view.photo.pixels, view.fit.pose, size=320).pixels
        return [
            Tile(frame.pixels, "1. A photo", "of a synthetic person" if shot.synthetic else "of your own"),
            Tile(
                with_fit(frame, probe.fit), "2. Fit a 3D head", f"turned by {abs(probe.fit.pose.slant):.0f}°"
            ),
            Tile(evidence.frontalised(probe), "3. Turn it to the front", "hidden skin is filled in"),
            Tile(nearest, "4. Find the nearest", f"as enrolled: {gallery.decide(probe).leaders[0].person}"),
        ]

    row, chart = st.columns([7, 3], gap="small")
    with row:
        pictures(space.remember(("steps", findings), tiles), arrows=True)
    with chart:
        plot(space.remember(("bars", findings), lambda: evidence.bars(findings)), key="evidence-bars")


def answer(shot: Shot, gallery: Gallery) -> None:
    """Who the shot shows, after a picture of each step that decided it."""
    if not (probe := probe_of(shot)):
        return
    try:
        skin = gallery.examine(probe).skin
    except FacelibError as error:
        notice(str(error))
        return
    steps(shot, gallery)
    say_who(shot, gallery, mirrored=bool(skin and skin.mirrored))


def likenesses(
    probe: Probe, frame: Frame, gallery: Gallery, leaders: tuple[Candidate, ...], basis: Basis
) -> Iterator[Likeness]:
    """Each of these candidates, from the same comparison that scored them."""
    sampler = Sampler(probe)
    for name, _ in leaders:
        person = gallery.people[name]
        model = person.derived(represent)
        yield likeness(frame, probe.fit, person, model.known, sampler.compare(model, basis))
