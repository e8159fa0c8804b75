"""Charts of evidence: how the sources' add up to an answer, and how each fares as a photo gets worse."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from facelib.experiments.degrading import Degradation, Stage
from facelib.figures.pictures import Frame
from facelib.figures.style import BLUE, GREEN, GREY, ORANGE, VERMILION, YELLOW, chart, css, literal
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.naming import Answer, Thresholds

AXIS = "Evidence (log₁₀ of the likelihood ratio)"
LOOKS = {"network": (BLUE, "circle"), "skin": (ORANGE, "square")}


class Account(NamedTuple):
    """One person's evidence, from their best view. Only the sources that were asked have entries."""

    person: str
    scores: dict[str, float]
    """The network's cosine, and the z-score of `skin`."""
    evidence: dict[str, float]

    @property
    def total(self) -> float:
        return sum(self.evidence.values())


def accounts(gallery: Gallery, probe: Probe) -> list[Account]:
    """The decision's own figures, the likeliest person first."""
    findings, listed = gallery.examine(probe), []
    scores = {"network": findings.cosines, "skin": findings.skin.scores if findings.skin else None}
    evidence = {"network": findings.by_network, "skin": findings.by_skin}
    for person, _ in gallery.decide(probe).leaders:
        if len(own := np.flatnonzero(findings.views.owners == list(gallery.people).index(person))):
            view = own[findings.totals[own].argmax()]
            parts = ({n: float(v[view]) for n, v in of.items() if v is not None} for of in (scores, evidence))
            listed.append(Account(person, *parts))
    return listed


def working(account: Account) -> str:
    """The sum for one person, in words."""
    forms = {"network": "the network's cosine of {:.2f}", "skin": "the skin's z-score of {:.1f}"}
    parts = [f"{forms[n].format(account.scores[n])} gives {e:+.1f}" for n, e in account.evidence.items()]
    total = f", which makes {account.total:.1f}" * (len(parts) > 1)
    unasked = " That settles it, so the skin is not consulted." * ("skin" not in account.evidence)
    return f"For {account.person}, {', and '.join(parts)}{total}.{unasked}"


def sums(listed: Sequence[Account], thresholds: Thresholds) -> go.Figure:
    """Each person's parts and their total, over the zones of the three answers."""
    figure, names = (
        chart(AXIS, "Candidate", height=170 + 40 * len(listed)),
        [literal(a.person) for a in listed],
    )
    for source in listed[0].evidence:
        values, fill = [each.evidence[source] for each in listed], css(LOOKS[source][0])
        figure.add_bar(x=values, y=names, name=source, orientation="h", marker_color=fill, hoverinfo="skip")
    totals = [each.total for each in listed]
    marker = {"color": css(YELLOW), "symbol": "diamond", "size": 18, "line": {"width": 2, "color": "black"}}
    figure.add_scatter(
        x=totals,
        y=names,
        name="total",
        mode="markers",
        marker=marker,
        hovertemplate="%{x:.1f}<extra></extra>",
    )
    drawn = [*totals, *(part for each in listed for part in each.evidence.values())]
    edges = min(*drawn, thresholds.perhaps - 2) - 1, *thresholds[::-1], max(*drawn, thresholds.name + 2) + 1
    zones = {Answer.NOT_ENROLLED: GREY, Answer.UNSURE: YELLOW, "named, if clearly first": GREEN}
    for (answer, colour), start, end in zip(zones.items(), edges, edges[1:]):
        look = {"fillcolor": css(colour, 0.2), "line_width": 0, "layer": "below", "opacity": 1}
        figure.add_shape(type="rect", x0=start, x1=end, y0=0, y1=1, yref="paper", **look)
        above = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
        figure.add_annotation(x=(start + end) / 2, text=f"<b>{answer}</b>", **above)
    return figure.update_layout(
        barmode="relative",
        xaxis_range=[edges[0], edges[-1]],
        yaxis={"type": "category", "autorange": "reversed"},
        legend={"y": 1, "yref": "container", "yanchor": "top"},
        margin_t=60,
    )


def face(stage: Stage) -> np.ndarray:
    return Frame.of(stage.probe.photo.pixels, stage.probe.fit.pose, size=160, mm=210).pixels


def decline(stages: Sequence[Stage], how: Degradation) -> go.Figure:
    """Each source's evidence at each stage, and what a name needs."""
    figure, labels = chart(how.axis, "Evidence", height=340), [stage.label for stage in stages]
    for source in stages[0].evidence:
        colour, symbol = LOOKS[source]
        figure.add_scatter(
            x=labels,
            y=[stage.evidence[source] for stage in stages],
            name=f"{source} alone",
            line={"color": css(colour), "width": 4},
            marker={"symbol": symbol, "size": 12},
            hovertemplate="%{y:.1f}",
        )
    needed, line = stages[0].decision.thresholds.name, {"color": css(VERMILION), "width": 2, "dash": "dash"}
    figure.add_scatter(x=labels, y=[needed] * len(labels), name="needed for a name", mode="lines", line=line)
    return figure.update_layout(xaxis_type="category", yaxis_rangemode="tozero")


def outcome(stages: Sequence[Stage]) -> str:
    """How far each source, working alone, keeps enough evidence for a name."""

    def reach(source: str) -> str:
        enough = [stage.evidence[source] >= stage.decision.thresholds.name for stage in stages]
        if all(enough):
            return "has enough evidence throughout"
        if not enough[0]:
            return "falls short even as it is"
        return f"first falls short at {stages[enough.index(False)].label}"

    return f"Alone, {', and '.join(f'the {source} {reach(source)}' for source in stages[0].evidence)}."
