"""The controls that make up an experiment."""

from dataclasses import fields

import streamlit as st

from facelib.experiments.factors import FACTORS
from facelib.experiments.methods import every_method, name_of
from facelib.figures.experiments import title
from facelib.settings import Experiment, Matcher, Method, Split, Vary
from facelib.ui.lessons.lab.sources import Source
from facelib.ui.server.networks import best_matcher
from facelib.ui.widgets import controls

OPENING = Experiment(
    Vary.SLANT, (Method.SYNTHESIS, Method.MEAN_TEXTURE, Method.EIGENFACES), training=1, gallery=8
)
"""What the page opens with: small enough to be there at once."""
SPLITS = {
    Split.LISTED: "As listed, or else a spread",
    Split.FRONTAL: "The most frontal",
    Split.SPREAD: "A spread of poses and lights",
    Split.FIRST: "The first by name",
    Split.RANDOM: "Drawn at random",
}
SIZES = {
    "gallery": "People (0: all)",
    "training": "Training photos each (0: as listed, or half)",
    "tests": "Test photos each (0: all)",
}
_ABOUT = {field.name: field.metadata for field in fields(Experiment)}


def _title(vary: Vary) -> str:
    factor = FACTORS[vary]
    if factor.method:
        return f"{factor.method.capitalize()}: {factor.title}"
    return factor.title if vary in (Vary.NOTHING, Vary.MATCHER) else f"Photos: {factor.title}"


def _names(experiment: Experiment) -> list[str]:
    return [name_of(method) for method in experiment.methods or ()]


def _size(name: str, source: Source) -> int:
    """The samples start small, and a visitor's own people start whole."""
    low, high, words = (_ABOUT[name][key] for key in ("low", "high", "help"))
    default = getattr(OPENING if source.synthetic else Experiment(), name)
    return controls.slider(SIZES[name], low, high, default, key=f"lab-{name}", help=words)


def choose_experiment(source: Source) -> Experiment:
    first, second = st.columns([1, 2], gap="medium")
    with first:
        vary = controls.menu(
            "Vary", list(Vary), key="lab-vary", default=OPENING.vary, words=_title, linked=True
        )
    with second:
        methods = controls.several(
            "Methods", every_method(), _names(OPENING), key="lab-methods", format_func=title
        )
    sizes = []
    with st.expander("How many people and photos, how to split them, the matcher and the seed"):
        for column, name in zip(st.columns(3, gap="medium"), SIZES):
            with column:
                sizes.append(_size(name, source))
        first, second, third = st.columns(3, gap="medium")
        with first:
            words = SPLITS.__getitem__
            split = controls.menu(
                "Which photos train", list(Split), key="lab-split", words=words, linked=True
            )
        with second:
            matcher = controls.switch("Matcher", list(Matcher), key="lab-matcher", default=best_matcher())
        with third:
            seed = controls.seed()
    gallery, training, tests = sizes
    chosen = tuple(method for method in every_method() if method in methods)
    return Experiment(vary, chosen, split, training, tests, gallery, matcher, seed)


def values_for(experiment: Experiment) -> dict[str, object]:
    """What to put in the controls for them to ask what this experiment varies, and on how many photos."""
    sizes = {f"lab-{name}": getattr(experiment, name) for name in SIZES}
    return sizes | {"lab-vary": experiment.vary, "lab-methods": _names(experiment)}
