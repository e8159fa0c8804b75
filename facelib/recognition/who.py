"""Who is who among some files. Paths propose names, and the faces confirm or refute them.

1. `grouping` chooses each file's name among those that its path proposes.
2. `vetting` finds the person's face in each file of a name, and leaves out the files of someone else.
3. The `roster` notices a face that is under another name too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.collections import Entry
from facelib.recognition.grouping import named
from facelib.recognition.person import Person
from facelib.recognition.roster import Roster
from facelib.recognition.sightings import Placement, Sighting, left_out, sight
from facelib.recognition.vetting import vet
from facelib.recognition.views import View
from facelib.settings import Matching

AT_ONCE = 200
"""About so many files' faces are held in memory."""
NO_ONE: Mapping[str, Person] = MappingProxyType({})

Read = Callable[[Entry], Sighting]


def place_files(
    entries: Sequence[Entry], people: Mapping[str, Person] = NO_ONE, matching: Matching = Matching()
) -> Iterator[Placement]:
    """Read each file, and say what becomes of it beside the `people` who are enrolled. Person by person."""
    read = partial(sight, matching=matching)
    return _Sorting(people, read, partial(read, thorough=True)).place(entries)


def place_sightings(files: Iterable[Sighting], people: Mapping[str, Person] = NO_ONE) -> list[Placement]:
    """The same for files that have been read, each with all its faces. In their order."""
    # Uploads may share a path, so each entry is known by a reader of its own.
    found: dict[Callable, Sighting] = {partial(file.entry.read): file for file in files}
    entries = [replace(file.entry, read=read) for read, file in found.items()]
    placements = {each.entry.read: each for each in _Sorting(people, lambda e: found[e.read]).place(entries)}
    return [placements[entry.read] for entry in entries]


class _Sorting:
    def __init__(self, people: Mapping[str, Person], read: Read, search: Read | None = None) -> None:
        self.people, self.read, self.search = people, read, search
        self.roster, self.seen = Roster(), dict[tuple, Sighting | Refused]()
        self.pointed_out: set[str] = set()
        for name, person in people.items():
            for view in person.views:
                self.roster.add(name, view)

    def place(self, entries: Sequence[Entry]) -> Iterator[Placement]:
        groups = defaultdict(list)
        for entry in named(entries, self._largest_faces):
            if entry.problem:
                yield left_out(entry, entry.problem)
            else:
                groups[entry.person].append(entry)
        batch: list[Entry] = []
        for name in sorted(groups):
            batch += groups[name]
            if len(batch) >= AT_ONCE:
                yield from self._place_people(batch)
                batch = []
        yield from self._place_people(batch)

    def _sightings(self, entries: Sequence[Entry], *, keep: bool) -> list[Sighting | Refused]:
        """Those that were needed to choose the names are kept, while there is room, and not read twice."""

        def read(entry: Entry) -> Sighting | Refused:
            known = self.seen.pop((entry.path, entry.read), None) or self.read(entry)
            return known if isinstance(known, Refused) else replace(known, entry=entry)

        outcomes = list(attempt_each(read, entries))
        if keep and len(self.seen) < AT_ONCE:
            self.seen |= {(entry.path, entry.read): outcome for entry, outcome in outcomes}
        return [outcome for _, outcome in outcomes]

    def _largest_faces(self, entries: Sequence[Entry]) -> list[View | None]:
        views = [None if isinstance(s, Refused) else s.views[0] for s in self._sightings(entries, keep=True)]
        return [view if view and view.shows_skin else None for view in views]

    def _place_people(self, entries: Sequence[Entry]) -> list[Placement]:
        placements, groups = [], defaultdict(list)
        for entry, file in zip(entries, self._sightings(entries, keep=False)):
            if isinstance(file, Refused):
                placements.append(left_out(entry, file.reason))
            elif file.views[0].shows_skin:
                groups[entry.person].append(file)
            else:
                placements.append(Placement(entry, entry.person, file.views[0]))
        for files, outcome in attempt_each(self._vet, groups.values()):
            if isinstance(outcome, Refused):
                outcome = [left_out(file.entry, str(outcome)) for file in files]
            placements += outcome
        # The confirmed faces go first, so that one which is misfiled finds its true owner in the roster.
        placements.sort(key=lambda placement: not placement.confirmed)
        return sorted(map(self._cross_checked, placements), key=lambda p: (p.entry.person, p.entry.path))

    def _vet(self, files: Sequence[Sighting]) -> list[Placement]:
        """Before a photo is left out, it is searched for smaller faces."""
        name = files[0].entry.person
        held = [view for view in self.people[name].views if view.shows_skin] if name in self.people else []
        placements = vet(name, files, held)
        if not self.search or all(placement.view for placement in placements):
            return placements
        again = [f if p.view or f.entry.is_scan else self.search(f.entry) for f, p in zip(files, placements)]
        more = any(len(new.views) > len(old.views) for new, old in zip(again, files))
        return vet(name, again, held) if more else placements

    def _cross_checked(self, placement: Placement) -> Placement:
        entry, name, view = placement.entry, placement.person, placement.view
        if not view:
            return placement
        if (owner := self.roster.owner(view, only_face=placement.faces == 1)) not in (None, name):
            return left_out(entry, f"this very face, from the same file, is enrolled as {owner}")
        double, spelling = self.roster.double(name, view), self.roster.spelling(name)
        if double and not placement.confirmed:
            return left_out(entry, f"it shows {double}, and is not like the other files of {name}")
        for other, note in (
            (double, f"{name} has the same face as {double}: if they are one person, give them one name"),
            (spelling, f"{name} and {spelling} differ only in capitals, and are enrolled as two people"),
        ):
            if other and other != name and note not in self.pointed_out:
                self.pointed_out.add(note)
                placement = placement.noting(note)
        self.roster.add(name, view)
        return placement
