"""What to check before two sets of sources go under one name."""

from collections.abc import Iterable
from itertools import chain, count

from facelib.files.collections import tidy_name
from facelib.recognition.likeness import REFERENCES, Bounds, evidence
from facelib.recognition.network.method import Network
from facelib.recognition.store import Sources
from facelib.recognition.views import View


def spelling(name: str, known: Iterable[str]) -> str:
    """The name as it is known already, if it differs from one of those only in capitals."""
    name = tidy_name(name)
    alike = [other for other in known if other.casefold() == name.casefold()]
    return name if name in alike or not alike else alike[0]


def differ(sources: Sources, keys: Iterable[str], other_keys: Iterable[str]) -> bool:
    """Whether the faces show two people. It takes the identity network to say so."""

    def faces(keys: Iterable[str]) -> list[View]:
        views = (sources[key].view for key in keys if key in sources)
        return [view for view in views if view.shows_skin and view.fit.trusted][:REFERENCES]

    if not Network.available():
        return False
    these, those = faces(keys), faces(other_keys)
    return bool(these and those) and all(evidence(v, those).max() < Bounds.now().different for v in these)


def joining(arrivals: Sources, sources: Sources) -> dict[str, str]:
    """The name under which each arriving person joins these. Someone's namesake gets a number."""

    def keys(among: Sources, person: str) -> list[str]:
        return [key for key, source in among.items() if source.person == person]

    known, names, both = {source.person for source in sources.values()}, {}, {**sources, **arrivals}
    for person in dict.fromkeys(source.person for source in arrivals.values()):
        tried = chain([spelling(person, known)], (f"{person} ({number})" for number in count(2)))
        names[person] = person and next(
            name
            for name in tried
            if name not in known or not differ(both, keys(arrivals, person), keys(sources, name))
        )
    return names
