"""Hairstyles, brows, lashes and beards."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from facelib.geometry.mesh import Anchors, Mesh, unit
from tools.samples import regions
from tools.samples.people import HAIR, Person
from tools.samples.regions import ramp
from tools.samples.strands import (
    Field,
    Strands,
    along_surface,
    clumped,
    comb,
    curled,
    locks,
    mean_bust,
    scatter,
)

SCALP_HAIRS = 11_000
LOCKS = 300
CROWN = np.array([12.0, 122.0, -62.0])
KNOT = np.array([0.0, 78.0, -122.0])
BUN_RADIUS_MM = 34.0
BUN_HAIRS = 1500


def _parting(x_mm: float, backwards: float = 0.75) -> Field:
    """Away from a parting, back from the face, and down."""

    def flow(points: np.ndarray) -> np.ndarray:
        x, y, z = points.T
        sideways = np.sign(x - x_mm) * ramp(y, 50, 110) * ramp(z, -100, -40)
        back = backwards * ramp(z, 5, 65) * ramp(y, -20, 30) + 0.25 * ramp(y, 70, 120)
        return np.c_[sideways - 0.002 * x * ramp(y, 10, -60), -0.2 - 0.8 * ramp(y, 120, 60), -back]

    return flow


def _swept_back(points: np.ndarray) -> np.ndarray:
    _, y, z = points.T
    return np.c_[-0.3 * ramp(y, 80, 110), ramp(z, 0, 70) * ramp(y, 60, 95) - 0.5, -ramp(z, -110, -40)]


def _from_crown(points: np.ndarray) -> np.ndarray:
    return unit(points - CROWN) + np.outer(ramp(points[:, 1], 100, 60), [0, -1, -0.5]) + [-0.25, 0, 0]


def _to_knot(points: np.ndarray) -> np.ndarray:
    """From a parting in the middle, over the temples."""
    return unit(KNOT - points) + 1.6 * ramp(points[:, 2:], -10, 60) * _parting(0, backwards=0.1)(points)


@dataclass(frozen=True)
class Curl:
    radius_mm: float = 0
    turns: float = 0
    disorder: float = 1
    """How far out of step the locks are, in turns."""


@dataclass(frozen=True)
class Style:
    flow: Field | None
    """The way that the hair is combed, or None if it stands out from the scalp."""
    lengths_mm: tuple[float, float]
    """At the sides and on top."""
    lift_mm: float = 0
    hem_mm: float | None = None
    """The height at which hanging hair is cut."""
    curl: Curl = field(default_factory=Curl)
    clumping: float = 0.62
    mess_mm: float = 1.5
    steps: int = 7


STYLES = {
    "side parting": Style(_parting(34, backwards=0.6), (16, 62), lift_mm=12, mess_mm=2),
    "swept back": Style(_swept_back, (16, 65), lift_mm=17, mess_mm=2),
    "fringe": Style(_from_crown, (18, 42), lift_mm=14, mess_mm=2.5),
    "tousled": Style(_from_crown, (20, 38), lift_mm=16, curl=Curl(3, 0.8), mess_mm=3.5),
    "balding": Style(_from_crown, (15, 16), lift_mm=6, clumping=0.15, steps=4),
    "shaved": Style(None, (2.5, 3), clumping=0, mess_mm=0.6, steps=2),
    "tight curls": Style(None, (5, 12), curl=Curl(1.8, 2.2), clumping=0.3, mess_mm=1, steps=9),
    "full curls": Style(None, (33, 24), curl=Curl(4.5, 3), clumping=0.35, mess_mm=2.5, steps=13),
    "bun": Style(_to_knot, (190, 240), lift_mm=12, clumping=0.45, mess_mm=1, steps=12),
    "bob": Style(_parting(-22, backwards=0.55), (290, 290), lift_mm=15, hem_mm=-78, steps=13),
    "long": Style(
        _parting(6), (350, 350), lift_mm=14, hem_mm=-128, curl=Curl(3.5, 2, 0.6), mess_mm=3, steps=13
    ),
    "waves": Style(
        _parting(24), (340, 340), lift_mm=16, hem_mm=-112, curl=Curl(6, 3, 0.5), mess_mm=3, steps=16
    ),
    "ringlets": Style(
        _parting(-20), (260, 260), lift_mm=21, hem_mm=-62, curl=Curl(4.5, 6), clumping=0.8, steps=24
    ),
}


def _colours(person: Person, shades: np.ndarray, grey_share: float, rng: np.random.Generator) -> np.ndarray:
    greyness = rng.beta(2 * grey_share + 1e-3, 2 * (1 - grey_share), (len(shades), 1))
    return (shades[:, None] * (greyness * HAIR["grey"] + (1 - greyness) * HAIR[person.hair])).clip(0, 0.85)


def _cut_at(paths: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Paths that end where they first fall below `heights` (n,)."""
    count = paths.shape[1]
    above = ((paths[:, :-1, 1] - heights[:, None]) / (-np.diff(paths[..., 1])).clip(1e-3)).clip(0, 1)
    stops = np.outer(above.sum(1), np.linspace(0, 1, count)).clip(0, count - 1.001)
    rows, before, share = np.arange(len(paths))[:, None], stops.astype(int), stops[..., None] % 1
    return (1 - share) * paths[rows, before] + share * paths[rows, before + 1]


def _wound_into_bun(paths: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Loops round the knot, in place of these paths."""
    count, points, _ = paths.shape
    axes = unit(rng.normal([0, 0.4, -1], 0.25, (count, 3)))[:, None]
    first = unit(np.cross(axes, rng.normal(size=(count, 1, 3))))
    latitude, angle = rng.uniform(-0.6, 1.4, (count, 1, 1)), np.linspace(0, 4, points)[:, None]
    loops = np.cos(latitude) * (np.cos(angle) * first + np.sin(angle) * np.cross(axes, first))
    return KNOT + BUN_RADIUS_MM * rng.uniform(0.8, 1, (count, 1, 1)) * (loops + np.sin(latitude) * axes)


def _scalp_density(points: np.ndarray, person: Person) -> np.ndarray:
    """The back of the head is seldom seen, so it gets fewer hairs."""
    return regions.scalp(points, person) ** 2 * (0.45 + 0.55 * ramp(points[..., 2], -60, 20))


def _scalp_hair(person: Person, mesh: Mesh) -> Strands:
    rng, style = person.random("hair"), STYLES[person.hairstyle]
    roots = scatter(partial(_scalp_density, person=person), SCALP_HAIRS, rng)
    starts, places = roots.on(mesh.vertices), roots.on(mean_bust().vertices)
    on_top = ramp(places[:, 1], 40, 105)
    lengths = np.interp(on_top, [0, 1], style.lengths_mm) * rng.uniform(0.75, 1.1, len(roots))
    if style.flow is None:
        outwards = unit(roots.on(mesh.normals) + np.array([0, 0.25, -0.25]))
        paths = np.linspace(starts, starts + lengths[:, None] * outwards, style.steps + 1, axis=1)
    else:
        hangs = style.hem_mm is not None
        layer = 0.3 + 0.7 * on_top + 0.15 * regions.noise(places, 9, rng)
        lifts = style.lift_mm * layer * rng.uniform(0.45, 1, len(roots))
        paths = comb(mesh, starts, style.flow, lengths, lifts, style.steps, hangs)
    if style.hem_mm is not None:
        paths = _cut_at(paths, style.hem_mm + rng.exponential(14, len(roots)))

    leaders = locks(paths, LOCKS)
    paths = clumped(paths, leaders, style.clumping)
    phases = rng.random(len(roots))[leaders] * style.curl.disorder
    paths = curled(paths, style.curl.radius_mm, style.curl.turns, phases)
    stray = rng.normal(size=(len(roots), 3))[leaders] + rng.laplace(0, 0.45, (len(roots), 3))
    paths += style.mess_mm * stray[:, None] * np.linspace(0, 1, style.steps + 1)[:, None]
    if person.hairstyle == "bun":
        paths[-BUN_HAIRS:] = _wound_into_bun(paths[-BUN_HAIRS:], rng)
    shades = rng.lognormal(0, 0.32, len(roots))[leaders] * rng.lognormal(0, 0.2, len(roots))
    return Strands(roots, paths - starts[:, None], 0.16, _colours(person, shades, person.grey_share, rng))


def _bristles(directions: np.ndarray, bend: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Offsets (n, 4, 3) of short hairs that set out along `directions` and curve towards `bend`."""
    share = np.linspace(0, 1, 4)[:, None]
    return lengths[:, None, None] * (share * directions[:, None] + share**2 * bend[:, None])


def _brows(person: Person, mesh: Mesh) -> Strands:
    rng = person.random("brow hairs")
    roots = scatter(lambda points: regions.brows(points, person) ** 2, 850 if person.male else 750, rng)
    x, normals = roots.on(mean_bust().vertices)[:, 0], roots.on(mesh.normals)
    rising = np.interp(np.abs(x), [10, 20, 38, 55], [1.6, 0.5, 0.1, -0.5]) + rng.normal(0, 0.22, len(x))
    flat = along_surface(np.c_[np.sign(x), rising, 0 * x], normals)
    offsets = _bristles(flat + 0.4 * normals, -0.2 * normals - [0, 0.15, 0], rng.uniform(3, 6, len(x)))
    colours = _colours(person, np.full(len(x), 0.35), 0.35 * person.grey_share, rng)
    return Strands(roots, offsets, 0.075, colours)


def _lashes(person: Person, mesh: Mesh, upper: bool) -> Strands:
    rng, count = person.random(f"lashes {upper}"), 110 if upper else 35
    parts = []
    for side in ("left_eye", "right_eye"):
        lid = regions.lids(side)[0 if upper else 1]
        lid = lid[np.abs(mean_bust().vertices[lid, 0]) > 19]
        steps = np.linalg.norm(np.diff(mesh.vertices[lid], axis=0), axis=1)
        before, share = rng.choice(len(steps), count, p=steps / steps.sum()), rng.random(count)
        parts.append(Anchors(lid[before[:, None] + [0, 1, 1]], np.c_[1 - share, share, 0 * share]))
    roots = Anchors.join(*parts)
    x = roots.on(mean_bust().vertices)[:, 0]
    fan = np.c_[(x - 27 * np.sign(x)) / 24, 0 * x - (0.1 if upper else 0.5), 0 * x + 1]
    longest = (6 if person.male else 8) * (1 if upper else 0.5)
    lengths = longest * rng.uniform(0.6, 1, len(x)) * ramp(np.abs(x), 8, 34)
    bend = np.tile([0, 0.55 if upper else -0.3, -0.15], (len(x), 1))
    offsets = _bristles(unit(fan + rng.normal(0, 0.12, fan.shape)), bend, lengths)
    return Strands(roots, offsets, 0.075 if upper else 0.05, np.tile(HAIR["black"], (len(x), 1)))


def _beard(person: Person, mesh: Mesh) -> Strands:
    rng = person.random("beard")
    roots = scatter(lambda points: regions.beard(points) ** 1.5, 8000, rng)
    places, normals = roots.on(mean_bust().vertices), roots.on(mesh.normals)
    down = along_surface(np.array([0, -1, 0.2]) + rng.normal(0, 0.35, normals.shape), normals)
    lengths = person.beard_mm * rng.uniform(0.5, 1.2, len(roots)) * regions.beard(places)
    lengths *= 1 - 0.45 * regions.patch(places, (0, -33), (30, 10))
    offsets = _bristles(unit(0.9 * normals + down), 0.3 * (down - normals), lengths + 0.3)
    colours = _colours(person, np.full(len(roots), 0.75), person.grey_share, rng)
    return Strands(roots, offsets, 0.08, colours)


def all_hair(person: Person, mesh: Mesh) -> list[Strands]:
    """Everything that grows on this person's bust `mesh`."""
    lashes = [_lashes(person, mesh, upper) for upper in (True, False)]
    beard = [_beard(person, mesh)] if person.beard_mm else []
    return [_scalp_hair(person, mesh), _brows(person, mesh), *lashes, *beard]
