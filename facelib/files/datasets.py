"""Public face sets as they are published: what a file's name says of its person, pose and light.

AT&T's `s1/1.pgm` is a folder for each person and says no more, so it needs nothing here.
"""

import re
from math import acos, cos, degrees, radians
from typing import NamedTuple


class Conditions(NamedTuple):
    """How a photo was taken, in degrees, as far as is known. The signs are `Pose`'s and `Light`'s."""

    slant: float | None = None
    tilt: float | None = None
    light_left: float | None = None
    light_up: float | None = None
    group: str = ""
    """The part of its set that results are usually reported by."""


class Published(NamedTuple):
    person: str
    conditions: Conditions


_LONDON_VIEW = r"(neutral|smiling)_(front|(left|right)_(3quarter|profile))"
_LONDON = re.compile(rf"(?:^|/){_LONDON_VIEW}/(\d{{3}})_\d\d\.\w+$")
_POINTING = re.compile(r"(?:^|/)person(?:ne)?(\d\d)[12]\d\d([+-]\d\d?)([+-]\d\d?)\.\w+$", re.IGNORECASE)
_YALE = re.compile(r"(?:^|/)(yaleB\d\d)_P(\d\d)A([+-]\d{3})E([+-]\d\d)\.\w+$")
YALE_SUBSETS = (12.5, 26.5, 55.5, 78)
"""The furthest from the camera's axis that a light is in each of subsets 1 to 4."""

_STRAYS = re.compile(
    r"(^|/)(yaleB\d\d_P\d\d(_Ambient\.pgm|.*\.(info|crop|bad))|WS_FTP\.LOG|DEADJOE|README"
    r"|person(ne)?\d{5}[-+\d]+\.txt|\d{3}_\d\d\.tem|london_faces_\w+\.csv)$",
    re.IGNORECASE,
)


def _london(view: re.Match[str]) -> Published:
    """The Face Research Lab London Set. Its "left" has the nose to the picture's left."""
    _, _, side, turn, person = view.groups()
    slant = {None: 0, "3quarter": 45, "profile": 90}[turn] * (-1 if side == "right" else 1)
    return Published(person, Conditions(slant, 0, group=turn or "front"))


def _pointing(name: re.Match[str]) -> Published:
    """Pointing'04. Its tilt is positive upwards, and its pan to the sitter's right: the picture's left."""
    person, up, pan = name[1], int(name[2]), int(name[3])
    group = "0-30" if abs(pan) <= 30 else "45-60" if abs(pan) <= 60 else "75-90"
    return Published(f"Person{person}", Conditions(pan, -up, group=group))


def _yale(name: re.Match[str]) -> Published:
    """Yale B. A positive azimuth has the light on the sitter's right: the picture's left.

    Poses 1 to 8 are 12° or 24° from frontal, but a name does not say which way, so the fit must.
    """
    person, pose, left, up = name[1], int(name[2]), int(name[3]), int(name[4])
    off_axis = degrees(acos(cos(radians(left)) * cos(radians(up))))
    group = f"subset{1 + sum(off_axis > limit for limit in YALE_SUBSETS)}"
    if pose:
        return Published(person, Conditions(None, None, left, up, f"pose{pose} {group}"))
    return Published(person, Conditions(0, 0, left, up, group))


def published(path: str) -> Published | None:
    """What this path means, if it is named as in one of the public sets."""
    for pattern, meaning in ((_LONDON, _london), (_POINTING, _pointing), (_YALE, _yale)):
        if found := pattern.search(path):
            return meaning(found)
    return None


def is_stray(path: str) -> bool:
    """What comes with a public set and is no photo to recognise: notes, logs and Yale B's unlit frames."""
    return bool(_STRAYS.search(path))


def is_part(path: str) -> bool:
    """The London Set comes as a ZIP of ZIPs, one for each view."""
    return bool(re.search(rf"(^|/){_LONDON_VIEW}\.zip$", path))
