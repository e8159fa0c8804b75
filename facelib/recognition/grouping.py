"""Choosing among the names that paths propose: is a folder one person, or a group of people?

A name holds if a sample of its files shows one person. If it shows several, each file's next name is tried.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import chain, islice, takewhile, zip_longest

import numpy as np

from facelib.files.collections import Entry
from facelib.files.names import Claim, Proposal, Proposals, likeliest
from facelib.recognition.enrolment import NAMELESS
from facelib.recognition.likeness import REFERENCES, Bounds, clusters, pairwise
from facelib.recognition.naming import TIE
from facelib.recognition.views import View

Look = Callable[[Sequence[Entry]], Sequence[View | None]]
"""Gives each file's largest face, if it has one."""
_Open = tuple[Entry, Proposals]
"""A file, and the names that are still to be tried."""

ADVICE = "give each person a folder, and put their photos straight into it"


class Shows(Enum):
    ONE = auto()
    SEVERAL = auto()
    UNCLEAR = auto()


def _branches(files: Sequence[_Open]) -> list[list[Entry]]:
    """The groups that the next differing name would make. A file with no such name is a group by itself."""
    levels = zip(*(names for _, names in files))
    shared, branches = len(list(takewhile(lambda level: len(set(level)) == 1, levels))), defaultdict(list)
    for entry, names in files:
        branches[names[shared].name if names[shared:] else entry.path].append(entry)
    return list(branches.values())


def _judge(claim: Claim, views: Sequence[View], branches: np.ndarray) -> Shows:
    """Whether these faces, each from some branch of a folder, are one person's."""
    if (count := len(set(branches))) < 2:
        return Shows.SEVERAL if claim is Claim.WEAK else Shows.ONE
    table, bounds = pairwise(views, range(len(views))), Bounds.now()
    share = max(len(set(branches[cluster])) for cluster in clusters(table)) / count
    typical = np.median(table[branches[:, None] != branches])
    if claim is Claim.WEAK:
        return Shows.ONE if share > 2 / 3 else Shows.SEVERAL
    if claim is Claim.FIRM:
        if share > 1 / 3 or (count - 1) * typical > -TIE:  # Each further branch adds its evidence.
            return Shows.ONE
        return Shows.SEVERAL if typical < bounds.not_enrolled else Shows.UNCLEAR
    if share > 1 / 2 or (count > 2 and typical >= TIE):
        return Shows.ONE
    least = 0 if count > 2 else bounds.least(views[0], views[1:])
    return Shows.SEVERAL if typical < least else Shows.UNCLEAR


def _shows(claim: Claim, files: Sequence[_Open], look: Look) -> Shows:
    """A firm name is questioned only if its files could name three people or more."""
    others = {names[0] if names[0].claim is Claim.FIRM else names for _, names in files if names}
    if len(files) == 1 or (claim is Claim.FIRM and len(others) < 3):
        return Shows.SEVERAL if claim is Claim.WEAK else Shows.ONE
    numbered = ([(n, entry) for entry in branch] for n, branch in enumerate(_branches(files)))
    sample = list(islice(filter(None, chain(*zip_longest(*numbered))), REFERENCES))
    seen = [(n, view) for (n, _), view in zip(sample, look([entry for _, entry in sample])) if view]
    if claim is Claim.OPEN and not seen and len(others) > 1 and all(entry.is_scan for entry, _ in files):
        return Shows.UNCLEAR  # Scans without colour cannot be compared.
    return _judge(claim, [view for _, view in seen], np.array([n for n, _ in seen]))


def _settle(files: Sequence[_Open], look: Look, nameless: str) -> Iterator[Entry]:
    groups = defaultdict(list)
    for entry, names in files:
        if names:
            groups[names[0].name].append((entry, names))
        else:
            yield replace(entry, person="", problem=entry.problem or nameless)
    for name, group in groups.items():
        claim = min((names[0].claim for _, names in group), key=lambda claim: claim.value)
        rest = [(entry, names[1:]) for entry, names in group]
        shows = _shows(claim, rest, look)
        if shows is Shows.ONE:
            yield from (replace(entry, person=name) for entry, _ in group)
        elif shows is Shows.SEVERAL:
            why = f"no telling who this is, as “{name}” seems to be several people: {ADVICE}"
            yield from _settle(rest, look, nameless if claim is Claim.WEAK else why)
        else:
            why = f"the faces leave it unclear whether “{name}” is one person or several: {ADVICE}"
            yield from (replace(entry, person="", problem=why) for entry, _ in group)


def named(entries: Sequence[Entry], look: Look) -> list[Entry]:
    """The entries, each with its `person`, or else with the `problem` that left it none.

    A person that was not taken from the path, but typed or listed in a table, stands.
    """

    def proposals(entry: Entry) -> Proposals:
        return entry.proposals if likeliest(entry.proposals) == entry.person else (Proposal(entry.person),)

    return list(_settle([(entry, proposals(entry)) for entry in entries], look, NAMELESS))
