"""One look for every figure: Okabe and Ito's colour-blind-safe palette, legible on light and on dark."""

import html

import plotly.graph_objects as go

Colour = tuple[int, int, int]

BLUE, SKY, ORANGE, VERMILION = (0, 114, 178), (86, 180, 233), (230, 159, 0), (213, 94, 0)
GREEN, PINK, YELLOW = (0, 158, 115), (204, 121, 167), (240, 228, 66)
PURPLE = (136, 102, 204)
GREY, INK, WHITE = (135, 143, 156), (20, 24, 32), (255, 255, 255)
BACKDROP = (44, 50, 62)
"""Behind every synthetic head."""
PLASTER = (240, 218, 190)
"""A surface that has no colour of its own."""

SERIES = (BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, PURPLE, GREY)
EDGE_COLOUR, WIRE_COLOUR = YELLOW, SKY
REGION_COLOURS = {"dark": BLUE, "bright": WHITE, "lip": VERMILION}


def css(colour: Colour, opacity: float = 1) -> str:
    return "rgba({}, {}, {}, {})".format(*colour, opacity)


def literal(text: str) -> str:
    """Text that plotly shows as it is, and does not read as markup or mathematics."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def chart(x: str, y: str, *, height: int = 400) -> go.Figure:
    """An empty chart with named axes. It takes its background and the colour of its text from the page."""
    axis = {"tickfont": {"size": 15}, "gridcolor": css(GREY, 0.25), "automargin": True, "fixedrange": True}
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "font": {"size": 16},
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "paper_bgcolor": css(INK, 0),
            "plot_bgcolor": css(INK, 0),
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"size": 15}},
            "xaxis": axis | {"title": {"text": x, "font": {"size": 16}}},
            "yaxis": axis | {"title": {"text": y, "font": {"size": 16}}},
        }
    )
