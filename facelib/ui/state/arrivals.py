"""Naming the files that a visitor has just brought to be enrolled. The library settles who is who."""

from collections.abc import Sequence
from dataclasses import replace

from facelib.errors import Refused
from facelib.files.collections import Entry, tidy_name
from facelib.files.names import Claim, Proposal
from facelib.matching.faces import Face
from facelib.recognition.merging import spelling
from facelib.recognition.sightings import Sighting, has_subject
from facelib.recognition.who import place_sightings
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import Workspace

Arrival = tuple[Entry, Sequence[Shot]]
"""A file and its faces."""


def _sighting(entry: Entry, shots: Sequence[Shot]) -> Sighting | None:
    if not (usable := {shot.face: shot.view for shot in shots if shot.view and shot.view.fit.trusted}):
        return None
    is_plain = not shots[0].in_group
    if not is_plain:
        photo = shots[0].photo
        is_plain = has_subject([Face(photo, shot.fit, shot.face) for shot in shots if shot.fit])
    return Sighting(entry, tuple(usable.values()), tuple(usable), is_plain)


def _spelt(entry: Entry, known: Sequence[str]) -> Entry:
    """With each name as it is known already, so that the face is compared with that person's."""
    proposals = tuple(each._replace(name=spelling(each.name, known)) for each in entry.proposals)
    return replace(entry, person=spelling(entry.person, known), proposals=proposals)


def _is_open(entry: Entry) -> bool:
    """Whether it takes the other files' faces to choose among the names that its path proposes."""
    return any(each.claim is not Claim.FIRM for each in entry.proposals)


def name_arrivals(space: Workspace, arrivals: Sequence[Arrival], typed: str = "") -> list[Refused]:
    """Enrol them under the `typed` name, or those that their paths propose. Returns what needs saying.

    A file that is in doubt stays without a name. In a group photo, the name waits for a click on a face.
    Files that are here already keep their names, and help to tell a person's folder from a class's.
    """
    remarks, sighted, witnesses, faceless, seen = [], [], [], [], dict[str, str]()
    for entry, faces in arrivals:
        faces, names = [space.shots.get(face.key, face) for face in faces], space.names
        if tidy_name(typed):
            entry = replace(entry, person=tidy_name(typed), proposals=())
        entry = _spelt(entry, [*names, *seen.values()])
        name = entry.person
        held = {face.person for face in faces} - {""} or {seen.get(faces[0].key, "")} - {""}
        seen.setdefault(faces[0].key, name)
        agrees = not name or not held.isdisjoint([name, *(each.name for each in entry.proposals)])
        if held and (agrees or not faces[0].in_group):
            if _is_open(entry) and (sighting := _sighting(entry, faces)):
                witnesses.append(sighting)
            if not agrees:
                remarks.append(Refused(entry.path, f"the same file is here already, as {min(held)}"))
        elif faces[0].in_group and (held or (typed and name not in names)):
            space.seek(faces[0], name)
        elif sighting := _sighting(entry, faces):
            sighted.append((sighting, faces))
        else:
            faceless.append((entry, faces[0]))
    files = [sighting for sighting, _ in sighted]
    placements = place_sightings(files + witnesses, space.gallery.people) if files else []
    for placement, (_, faces) in zip(placements, sighted):
        entry = placement.entry
        if placement.view:
            space.name([faces[placement.face - 1].key], placement.person)
        elif faces[0].in_group:
            space.seek(faces[0], entry.person)
        else:
            space.name([faces[0].key], "")
            if entry.person:
                remarks.append(Refused(entry.path, f"left without a name, because {placement.reason}"))
        remarks += [Refused(entry.path, note) for note in placement.notes]
    for entry, shot in faceless:
        is_open = Proposal(entry.person, Claim.OPEN) in entry.proposals
        is_refuted = is_open and bool(files or witnesses) and entry.person not in space.names
        space.name([shot.key], "" if shot.in_group or is_refuted else entry.person)
    return remarks
