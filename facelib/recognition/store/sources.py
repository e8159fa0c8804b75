"""What a store holds of one photo or scan."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from facelib.matching.fit import Fit
from facelib.recognition.views import View

Enrolment = tuple[str, View]
"""A person's name and one source of what they look like."""


class Label(NamedTuple):
    """What can be known of a source without reading it."""

    person: str
    to_enrol: bool
    digest: str


@dataclass(frozen=True)
class Source:
    person: str
    """Empty until it is given a name."""
    view: View
    to_enrol: bool = True
    """False for one that is kept for testing."""
    by_hand: bool = False
    automatic: Fit | None = None
    """The fit to the view's photo before it was corrected by hand."""

    @property
    def label(self) -> Label:
        return Label(self.person, self.to_enrol, self.view.digest)

    @property
    def enrolled(self) -> bool:
        return bool(self.person and self.to_enrol and self.view.fit.trusted)


Sources = Mapping[str, Source]
"""In the order of arrival, by key: the digest, with a suffix if someone else had that digest first."""


def enrolments(sources: Sources) -> Iterator[Enrolment]:
    return ((source.person, source.view) for source in sources.values() if source.enrolled)
