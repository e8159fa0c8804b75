"""The names that a file's path proposes for its person. `recognition.who` lets the faces choose."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import NamedTuple

_UNNAMED = (
    r"(img|dsc[nf]?|pxl|p|image|photo|picture|pic|screenshot|whatsapp image|camera(.input)?|untitled"
    r"|scan|head|face|model|mesh|cloud|textured( output)?)?"
)
STAMP_DIGITS = 10
"""So many digits are a date and a time, or a serial number: a device named the file, in whatever language."""


class Claim(Enum):
    """How far a name can be taken for one person's."""

    FIRM = auto()
    """Unless the faces refute it."""
    OPEN = auto()
    """It may as well be a group's, and the faces must say which."""
    WEAK = auto()
    """Only if the faces confirm it. Otherwise the next name holds."""


class Proposal(NamedTuple):
    name: str
    claim: Claim = Claim.FIRM


Proposals = tuple[Proposal, ...]
"""From the broadest to the narrowest, such as a class, a pupil's folder and the file's own name."""


def tidy_name(name: str) -> str:
    """One spelling for a name, however a system encoded its accents and spaces."""
    return " ".join(unicodedata.normalize("NFC", name.encode(errors="replace").decode()).split())


def wrapping_depth(paths: list[PurePosixPath]) -> int:
    """How many folders wrap everything."""
    depth = 0
    while paths and all(len(p.parts) > depth + 1 and p.parts[depth] == paths[0].parts[depth] for p in paths):
        depth += 1
    return depth


def _in_stem(stem: str) -> Proposals:
    """`ada_02` is ada, `subject7_02` subject7. `student1` may be a whole name, and `IMG_0042` is none."""
    if numbered := re.fullmatch(r"((?:s|p|id|subject|person)?_?\d{1,3})[_-]\d{1,3}", stem, re.IGNORECASE):
        return (Proposal(tidy_name(numbered[1].replace("_", " "))),)
    start, whole = (tidy_name(text.replace("_", " ")) for text in (re.split(r"[\s_.(-]*\d", stem)[0], stem))
    if re.fullmatch(_UNNAMED, start, re.IGNORECASE) or len(re.findall(r"\d", stem)) >= STAMP_DIGITS:
        return ()
    if start == whole:
        return (Proposal(whole),)
    return Proposal(start, Claim.OPEN if re.match(r"\D*[^\W\d_]\d", stem) else Claim.FIRM), Proposal(whole)


def _subfolders(paths: list[PurePosixPath], depth: int) -> dict[str, list[PurePosixPath]]:
    folders = defaultdict(list)
    for path in paths:
        if len(path.parts) > depth + 1:
            folders[path.parts[depth]].append(path)
    return folders


def _members(paths: list[PurePosixPath]) -> set[str]:
    """The subfolders that may be people, if this folder holds more of them than files. A year is no one."""
    depth = wrapping_depth(paths)
    members = {name for name in _subfolders(paths, depth) if not re.match(r"(19|20)\d\d\b", name)}
    return members if len(members) > max(sum(len(path.parts) == depth + 1 for path in paths), 1) else set()


def _below(paths: list[PurePosixPath], depth: int) -> Iterator[tuple[PurePosixPath, Proposals]]:
    """What the parts of these paths propose, from `depth` on."""
    yield from ((path, _in_stem(path.stem)) for path in paths if len(path.parts) == depth + 1)
    folders = _subfolders(paths, depth)
    members = {folder: _members(inside) for folder, inside in folders.items()}
    uses = Counter(name for names in members.values() for name in names)
    for folder, inside in folders.items():
        # Subfolders that the neighbours have too, such as `frontal` and `profile`, are not people.
        is_open = any(uses[name] == 1 for name in members[folder])
        own = Proposal(tidy_name(folder), Claim.OPEN if is_open else Claim.FIRM)
        yield from ((path, (own, *rest) if own.name else rest) for path, rest in _below(inside, depth + 1))


def _claim_of_home(inside: dict[PurePosixPath, Proposals], depth: int) -> Claim | None:
    """Whether the folder that holds everything is a person. At depth 0 it is the source itself."""
    loose = [path for path in inside if len(path.parts) == depth + 1]
    firsts = {proposals[0] for proposals in inside.values() if proposals}
    if len(loose) < len(inside):
        return Claim.WEAK if loose else None
    if depth and len(firsts) > 1:
        return Claim.WEAK if all(inside[p] and re.search(r"\d", p.stem) for p in loose) else Claim.OPEN
    if depth:
        return Claim.OPEN if any(first.claim is Claim.OPEN for first in firsts) else Claim.FIRM
    if len(loose) == 1:
        return None
    if not firsts:
        return Claim.OPEN
    counted = all(re.fullmatch(r"[^\W\d_]+[\W_]*\d{4,}", path.stem) for path in loose)  # As a camera counts.
    return Claim.WEAK if len(firsts) > 1 or counted or not all(inside.values()) else None


def propose(paths: Iterable[str], source: str = "") -> dict[str, Proposals]:
    """For each path. `source` is the name of the folder or ZIP that they are in."""
    given = {path: PurePosixPath(path) for path in paths}
    if not (parsed := list(given.values())):
        return {}
    depth = wrapping_depth(parsed)
    inside = dict(_below(parsed, depth))
    home, claim = tidy_name(parsed[0].parts[depth - 1] if depth else source), _claim_of_home(inside, depth)
    if not _subfolders(parsed, depth) and len({each[0].name for each in inside.values() if each}) == 1:
        # A start that all files share, as in `pupil_1` and `pupil_2`, tells no people apart.
        inside = {
            path: (Proposal(each[0].name, Claim.OPEN), each[1]) if len(each) == 2 else each
            for path, each in inside.items()
        }
    first = (Proposal(home, claim),) if home and claim else ()
    return {text: (*first, *inside[path]) for text, path in given.items()}


def likeliest(proposals: Proposals) -> str:
    """The name to go by before any face is seen, if there is one."""
    return next((name for name, claim in proposals if claim is not Claim.WEAK), "")
