"""What every method of recognition is given, and what it must provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from facelib.batch import attempt_each
from facelib.errors import FacelibError
from facelib.matching.faces import Face
from facelib.recognition.memo import Memo
from facelib.recognition.naming import Thresholds
from facelib.recognition.person import Person
from facelib.recognition.views import Template, View


@dataclass(frozen=True, eq=False)
class Probe(Face, Memo):
    """A face to be recognised."""

    @classmethod
    def of(cls, face: Face) -> Self:
        return face if isinstance(face, cls) else cls(face.photo, face.fit, face.number)


class Recogniser(ABC):
    """A method, made ready for some people. It only ranks them: `naming` decides whether to give a name.

    A subclass needs `scores` and no more. Each one in this package is found by its `name`.
    """

    name: ClassVar[str]
    scale: ClassVar[str] = "1 is a perfect match"
    """What its scores mean, for the axis of a chart."""
    defaults: ClassVar[Any] = None
    """Its options, as a frozen dataclass."""
    threshold: float = 0.0
    """The least score at which this method accepts a claim."""

    def __init__(self, people: Sequence[Person], settings: Any = None) -> None:
        self.people, self.settings = people, settings or self.defaults
        if settings and not isinstance(settings, type(self.defaults)):
            raise FacelibError(f"{type(settings).__name__} holds no options of {self.name}.")

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    @abstractmethod
    def scores(self, probe: Probe) -> np.ndarray:
        """How like each person the probe is. Higher is more alike."""

    def score(self, probe: Probe, claimed: int) -> float:
        """How like the probe is to the person at this index, who it claims to be."""
        return float(self.scores(probe)[claimed])

    @classmethod
    def available(cls) -> bool:
        """Whether it can run on this machine."""
        return True

    @classmethod
    def template_key(cls) -> str | None:
        """The name under which a gallery file keeps this method's template of each view, if it has one.

        It must change with anything that the template depends on. Templates are then made again.
        """
        return None

    @classmethod
    def make_template(cls, view: View) -> Template:
        return {}

    @classmethod
    def template(cls, view: View) -> Template:
        """What this method keeps of an enrolled view: as it was stored, or else made now."""
        if not (key := cls.template_key()):
            return cls.make_template(view)
        if key not in view.templates:
            view.templates[key] = cls.make_template(view)
        return view.templates[key]

    @classmethod
    def templates(cls, views: Sequence[View]) -> list[Template]:
        """The same for many views. Those that are lacking are made on every core."""
        key = cls.template_key()
        if key and len(lacking := [view for view in views if key not in view.templates]) > 4:
            list(attempt_each(cls.template, lacking))
        return [cls.template(view) for view in views]


class Views:
    """Some people's views that show a face to recognise, side by side."""

    def __init__(self, people: Sequence[Person]) -> None:
        owned = [(n, view) for n, person in enumerate(people) for view in person.views if view.shows_skin]
        if not owned:
            raise FacelibError("No one here has a photo or a coloured scan to be recognised by.")
        self.all, self.owners = [view for _, view in owned], np.array([n for n, _ in owned])
        self.slants = np.array([view.fit.pose.slant for view in self.all])
        self.people = len(people)

    def thresholds(self, *, network: bool) -> Thresholds:
        shown = len(set(self.owners))
        return Thresholds.of(shown, views_each=len(self.all) / shown, network=network)

    def best(self, scores: np.ndarray, lowest: float) -> np.ndarray:
        """From a score for each view to each person's best, which is at least the `lowest`."""
        best = np.full(self.people, lowest)
        np.maximum.at(best, self.owners, scores)
        return best

    def cohort_level(self, scores: np.ndarray) -> float:
        """What the people other than the leader score: their median, drawn towards 0 if they are few."""
        others = np.sort(self.best(scores, -np.inf))[:-1]
        others = others[np.isfinite(others)]
        return float(np.median(others)) * len(others) / (len(others) + 3) if len(others) else 0.0
