"""The fifteen invented people. They are named after trees, so that none passes for a real person."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facelib.model.head import head

IDENTITY_SPREAD = 0.7
"""Standard deviations of the head model, on top of a person's traits."""

Colour = tuple[float, float, float]
"""Linear RGB reflectance."""

HAIR: dict[str, Colour] = {
    "black": (0.012, 0.01, 0.009),
    "dark brown": (0.032, 0.018, 0.011),
    "brown": (0.11, 0.055, 0.027),
    "auburn": (0.23, 0.078, 0.03),
    "fair": (0.33, 0.2, 0.095),
    "blond": (0.62, 0.42, 0.24),
    "grey": (0.6, 0.58, 0.55),
}
IRISES: dict[str, Colour] = {
    "dark": (0.028, 0.013, 0.008),
    "brown": (0.07, 0.03, 0.012),
    "hazel": (0.1, 0.07, 0.033),
    "green": (0.08, 0.1, 0.06),
    "blue": (0.085, 0.12, 0.155),
}
SHIRTS: dict[str, Colour] = {
    "navy": (0.02, 0.035, 0.1),
    "teal": (0.025, 0.1, 0.115),
    "green": (0.04, 0.075, 0.05),
    "plum": (0.075, 0.028, 0.07),
    "blue": (0.11, 0.19, 0.32),
    "charcoal": (0.035, 0.037, 0.042),
    "white": (0.36, 0.39, 0.44),
}


@dataclass(frozen=True)
class Person:
    name: str
    male: bool
    age: int
    tone: float
    """0 for the palest skin in the skin model and 1 for the darkest."""
    ancestry: tuple[float, float, float]
    """Shares of the head model's "african", "asian" and "caucasian" traits."""
    hairstyle: str
    hair: str
    eyes: str
    shirt: str
    beard_mm: float = 0
    freckles: float = 0

    def random(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each purpose, so that changing the hair leaves the face as it was."""
        return np.random.default_rng(zlib.crc32(f"{self.name} {purpose}".encode()))

    @property
    def ageing(self) -> float:
        """0 up to the age of 25, and 1 at 70."""
        return max(self.age - 25, 0) / 45

    @property
    def grey_share(self) -> float:
        return float(np.interp(self.age, [46, 56, 70], [0, 0.3, 0.9]))

    @property
    def mean_hair_colour(self) -> np.ndarray:
        return (1 - self.grey_share) * np.array(HAIR[self.hair]) + self.grey_share * np.array(HAIR["grey"])

    @cached_property
    def identity(self) -> np.ndarray:
        """Coefficients (k,) for `head().shape`."""
        traits = head().traits
        amounts = dict(zip(("african", "asian", "caucasian"), 0.8 * np.array(self.ancestry)))
        amounts |= {"male": 0.8 if self.male else -1.0, "old": 0.9 * self.ageing - 0.15}
        own = self.random("shape").normal(0, IDENTITY_SPREAD, head().identity.shape[-1])
        # Chance must not undo a trait, so it is kept out of their directions.
        directions = np.array([traits[name] for name in amounts])
        own -= own @ np.linalg.pinv(directions, 0.05) @ directions
        return (own + np.array(list(amounts.values())) @ directions).round(3)

    @property
    def description(self) -> str:
        skin = ("pale", "light", "medium", "brown", "dark")[round(4 * self.tone)]
        hair = "grey" if self.grey_share > 0.5 else "greying" if self.grey_share > 0.15 else self.hair
        beard = ", a beard" if self.beard_mm > 4 else ", stubble" if self.beard_mm else ""
        return (
            f"Synthetic {'man' if self.male else 'woman'} of about {self.age} with {skin} skin, "
            f"{hair} hair ({self.hairstyle}){beard} and {self.eyes} eyes"
        )


PEOPLE = (
    Person("Alder", True, 34, 0.15, (0, 0, 1), "side parting", "brown", "blue", "navy", beard_mm=2),
    Person("Aspen", False, 26, 0.03, (0, 0.1, 0.9), "long", "blond", "blue", "teal"),
    Person("Birch", False, 68, 0.08, (0, 0.1, 0.9), "bob", "fair", "green", "plum"),
    Person("Cedar", True, 29, 0.92, (1, 0, 0), "tight curls", "black", "dark", "white"),
    Person("Elm", True, 66, 0.17, (0, 0, 1), "balding", "brown", "hazel", "green", beard_mm=7),
    Person("Fir", True, 24, 0.25, (0, 1, 0), "fringe", "black", "dark", "blue"),
    Person("Hazel", False, 31, 0.68, (0.8, 0, 0.2), "full curls", "dark brown", "dark", "green"),
    Person("Juniper", False, 38, 0.48, (0.15, 0.15, 0.7), "bun", "dark brown", "dark", "blue"),
    Person("Larch", True, 41, 0.42, (0.1, 0.1, 0.8), "swept back", "black", "brown", "white", beard_mm=9),
    Person("Maple", False, 23, 0.0, (0, 0.1, 0.9), "waves", "auburn", "green", "navy", freckles=1),
    Person("Oak", True, 57, 0.8, (0.9, 0, 0.1), "shaved", "black", "dark", "blue", beard_mm=3),
    Person("Pine", True, 55, 0.33, (0, 0.8, 0.2), "side parting", "black", "dark", "charcoal"),
    Person("Rowan", False, 45, 0.95, (1, 0, 0), "ringlets", "black", "dark", "plum"),
    Person("Spruce", True, 21, 0.06, (0, 0, 1), "tousled", "fair", "green", "charcoal", freckles=0.4),
    Person("Willow", False, 28, 0.18, (0, 1, 0), "bob", "black", "dark", "white"),
)
