"""How often the right person is named, how sure that figure is, and where the mistakes fall."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import ndtri

from facelib.experiments.results import Case, Results

Key = TypeVar("Key", bound=Hashable)
CONFIDENCE, RESAMPLES = 0.95, 2000


class Rate(NamedTuple):
    """The rank-1 rate and its 95% confidence interval, in percent."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.0f}–{self.high:.0f})"


def _wilson(share: float, count: int) -> np.ndarray:
    """The interval for `count` independent trials."""
    z = ndtri((1 + CONFIDENCE) / 2)
    reach = z * np.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    return (share + z**2 / (2 * count) + np.array([-reach, reach])) / (1 + z**2 / count)


def rate(results: Results, seed: int = 0) -> Rate:
    """One person's photos succeed or fail together, so it is people that the bootstrap draws again.

    If everyone does equally well, as at 100%, every draw agrees and the interval would have no width. So it
    is never let be narrower than Wilson's, which takes each photo as independent.
    """
    owners = np.unique([case.person for case in results.cases], return_inverse=True)[1]
    hits, photos = np.bincount(owners, results.hits), np.bincount(owners)
    draws = np.random.default_rng(seed).integers(len(photos), size=(RESAMPLES, len(photos)))
    resampled = hits[draws].sum(1) / photos[draws].sum(1)
    share = hits.sum() / photos.sum()
    ends = np.r_[
        np.quantile(resampled, [0.5 - CONFIDENCE / 2, 0.5 + CONFIDENCE / 2]), _wilson(share, len(owners))
    ]
    return Rate(*(100 * np.clip([share, ends.min(), ends.max()], 0, 1)).tolist())


def cmc(results: Results) -> np.ndarray:
    """The cumulative match curve: the percent of probes with the right person in the top 1, 2 and so on."""
    return 100 * (results.ranks[:, None] <= np.arange(1, len(results.people) + 1)).mean(0)


def places(keys: Iterable[Key | None]) -> dict[Key, list[int]]:
    """Where each key occurs. None is no key."""
    found = defaultdict(list)
    for place, key in enumerate(keys):
        if key is not None:
            found[key].append(place)
    return dict(found)


def confusion(results: Results) -> dict[tuple[str, str | None], list[int]]:
    """The cases that showed one person and were taken for another, or for None."""
    return places((case.person, answer) for case, answer in zip(results.cases, results.answers))


def binned(angles: Sequence[float | None], step: int) -> list[int | None]:
    """Each angle to the nearest `step`. A set that was posed at multiples of 15° keeps its own angles."""
    if not any(angle % 15 for angle in angles if angle):
        step = 15
    return [None if angle is None else step * round(angle / step) for angle in angles]


def slants(cases: Sequence[Case]) -> list[int | None]:
    return binned([case.pose[0] if case.pose else None for case in cases], 25)


def pose_map(results: Results) -> dict[tuple[int, int], list[int]]:
    """The cases at each slant and tilt."""
    tilts = binned([case.pose[1] if case.pose else None for case in results.cases], 20)
    poses = zip(slants(results.cases), tilts)
    return places(None if slant is None or tilt is None else (slant, tilt) for slant, tilt in poses)
