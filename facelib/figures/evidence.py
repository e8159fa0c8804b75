"""What the default method's answer rests on: the face from the front, and the evidence for the leader."""

import numpy as np
import plotly.graph_objects as go

from facelib.figures.style import INK, ORANGE, SKY, chart, css
from facelib.recognition.combined import Findings
from facelib.recognition.interface import Probe
from facelib.recognition.network.crops import turned
from facelib.recognition.skin.method import face_map
from facelib.recognition.views import View


def frontalised(probe: Probe, size: int = 320) -> np.ndarray:
    """The face turned to the front, with unseen skin filled in."""
    return turned(probe.derived(face_map), probe.fit.mesh, [0], size=size)[0]


def nearest_view(findings: Findings) -> View:
    """The enrolled view with the most evidence."""
    return findings.views.all[int(findings.totals.argmax())]


def bars(findings: Findings, height: int = 250) -> go.Figure:
    """What each source says for the nearest view, and their sum against the two thresholds."""
    best = findings.totals.argmax()
    parts = {"Network": findings.by_network, "Skin": findings.by_skin, "Total": findings.totals}
    values = [0.0 if part is None else float(part[best]) for part in parts.values()]
    unasked = "no network" if findings.by_network is None else "not needed"
    figure = chart("Evidence (log₁₀ likelihood ratio)", "", height=height)
    figure.add_bar(
        x=[None if part is None else value for part, value in zip(parts.values(), values)],
        y=list(parts),
        orientation="h",
        marker_color=[css(SKY if value > 0 else ORANGE) for value in values],
        texttemplate="%{x:+.1f}",
        insidetextfont_color=css(INK),
        constraintext="none",
        cliponaxis=False,
        hoverinfo="skip",
    )
    for row, part in enumerate(parts.values()):
        if part is None:
            figure.add_annotation(x=0, y=row, text=unasked, xanchor="left", showarrow=False)
    name, perhaps = findings.thresholds
    for words, at, side, dash in (("not sure", perhaps, "right", "dot"), ("a name", name, "left", "solid")):
        figure.add_shape(type="line", x0=at, x1=at, y0=1.5, y1=2.6, line={"color": "grey", "dash": dash})
        figure.add_annotation(x=at, y=2.8, text=words, xanchor=side, showarrow=False)
    low, high = min(0, *values), max(name, *values)
    span = [low - 0.15 * (high - low), high + 0.3 * (high - low)]
    rows = {"range": [3.1, -0.5], "categoryarray": list(parts), "showgrid": False}
    return figure.update_layout(xaxis_range=span, yaxis=rows, margin={"t": 0, "r": 0})
