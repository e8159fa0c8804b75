"""Charts of true and false claims, each with the place of one threshold."""

import numpy as np
import plotly.graph_objects as go

from facelib.experiments.metrics import Claims, Errors, deviate
from facelib.figures.charts import mark_threshold, score_title
from facelib.figures.style import BLUE, GREY, ORANGE, VERMILION, chart, css
from facelib.recognition.methods import AnyMethod
from facelib.settings import Method

BINS = 50
DET_TICKS = (0.01, 0.1, 1, 5, 20, 50, 80)
ACCEPTS = "False accepts (%)"


def histograms(claims: Claims, threshold: float, method: AnyMethod = Method.FISHERFACES) -> go.Figure:
    """False claims far outnumber true ones, so each kind is shown as a share of itself."""
    figure = chart(score_title(method), "Share of their kind (%)", height=320)
    edges = np.histogram_bin_edges(claims.thresholds, BINS)
    kinds = [
        ("False claims (impostor)", claims.impostor, ORANGE, "/"),
        ("True claims (genuine)", claims.genuine, BLUE, ""),
    ]
    for name, scores, colour, pattern in kinds:
        figure.add_bar(
            x=(edges[:-1] + edges[1:]) / 2,
            y=100 * np.histogram(scores, edges)[0] / len(scores),
            name=name,
            marker={"color": css(colour, 0.75), "pattern": {"shape": pattern, "fillmode": "overlay"}},
            hoverinfo="skip",
        )
    return mark_threshold(figure, threshold).update_layout(barmode="overlay", bargap=0.05, legend_y=1.1)


def _corners(curve: Errors) -> Errors:
    """The same staircase, without the thousands of points that lie along its steps."""
    steps = np.diff(curve) != 0
    turns = (steps[:, 1:] != steps[:, :-1]).any(0) | steps[:, 1:].all(0)
    return Errors(*np.array(curve)[:, np.r_[True, turns, True]])


def _trade_off(y_title: str, curve: tuple, equal: tuple, now: tuple) -> go.Figure:
    """Each of the three is a pair of x and y."""
    figure = chart(ACCEPTS, y_title, height=400)
    dotted = {"color": css(GREY), "dash": "dot"}
    figure.add_scatter(x=equal[0], y=equal[1], mode="lines", line=dotted, name="Equal errors")
    line = {"color": css(BLUE), "width": 4}
    figure.add_scatter(x=curve[0], y=curve[1], mode="lines", line=line, showlegend=False)
    dot = {"color": css(VERMILION), "size": 18}
    figure.add_scatter(x=[now[0]], y=[now[1]], mode="markers", marker=dot, name="Threshold", cliponaxis=False)
    return figure.update_layout(hovermode=False, xaxis_zeroline=False, yaxis_zeroline=False)


def roc(claims: Claims, threshold: float) -> go.Figure:
    curve, now = ((x, 100 - y) for x, y in (_corners(claims.curve), claims.errors(threshold)))
    figure = _trade_off("True accepts (%)", curve, ([0, 100], [100, 0]), now)
    return figure.update_layout(xaxis_range=[-2, 100], yaxis_range=[0, 102])


def det(claims: Claims, threshold: float) -> go.Figure:
    ticks = deviate(np.array(DET_TICKS))
    curve, now = (tuple(deviate(np.array(x))) for x in (_corners(claims.curve), claims.errors(threshold)))
    ends = [ticks[0] - 0.1, -ticks[0] + 0.1]
    shown = [ends[0], max(ticks[-1], *now) + 0.1]
    axis = {"tickvals": ticks, "ticktext": ["≤0.01", *map(str, DET_TICKS[1:])], "range": shown}
    return _trade_off("False rejects (%)", curve, (ends, ends), now).update_layout(xaxis=axis, yaxis=axis)
