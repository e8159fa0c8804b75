"""What Streamlit lacks: a 3D view that keeps its camera, pictures that can be clicked, and scrolling."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import plotly
import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit.components.v2 import component

from facelib.matching.faces import Box
from facelib.ui.widgets.cells import Tone, data_address

WEB = Path(__file__).parent / "web"


def _script(name: str) -> Callable:
    return component(f"facelib_{name}", js=(WEB / f"{name}.js").read_text("utf-8"), isolate_styles=False)


def _plotly_address() -> str:
    """Serve the plotly.js that came with the Python package, so that no other host is asked for it."""
    served = declare_component("plotly", path=Path(plotly.__file__).parent / "package_data")
    return str(
        Path("/", st.get_option("server.baseUrlPath"), "component", served.name, "plotly.min.js").as_posix()
    )


def viewer(figure: go.Figure, *, key: str, height: int = 540) -> None:
    """Show a 3D figure. Unlike `st.plotly_chart`, it leaves the camera alone when the figure changes."""
    _script("viewer")(
        key=key, data={"figure": figure.to_json(), "plotly": _plotly_address(), "height": height}
    )
    st.caption("Drag to turn. Pinch, or hold Ctrl and scroll, to zoom.")


def clickable(
    picture: np.ndarray, description: str, on_click: Callable[[float, float], None], *, key: str
) -> None:
    """Show a picture. A click calls `on_click` with its shares of the width and height, then reruns."""

    def clicked() -> None:
        if place := st.session_state[key].get("click"):
            on_click(*map(float, place))

    data = {"picture": data_address(picture), "description": description}
    _script("clickable")(key=key, data=data, on_click_change=clicked)


class Label(NamedTuple):
    """What is written on a face. It is shown letter for letter."""

    label: str
    short: str
    """For a crowded photo."""
    tone: Tone


def labelled_faces(
    address: str,
    size: tuple[int, int],
    boxes: Sequence[Box],
    labels: Sequence[Label],
    chosen: int,
    on_click: Callable[[int], None],
    *,
    key: str,
) -> None:
    """Show a photo with a button on each face. A click calls `on_click` with the face's number, from 1."""

    def clicked() -> None:
        if (number := st.session_state[key].get("click")) in range(1, len(boxes) + 1):
            on_click(int(number))

    shares = (np.array(boxes) / (*size, *size)).tolist()
    faces = [{"box": box, **label._asdict()} for box, label in zip(shares, labels)]
    data = {"picture": address, "aspect": size[0] / size[1], "faces": faces, "chosen": chosen}
    _script("faces")(key=key, data=data, on_click_change=clicked)


def follow_scroll() -> None:
    """Scroll to the cell that a link or a button asks for, and keep the cell in use in the address."""
    cell, turn = st.session_state.pop("scroll", ("", None))
    _script("scroll")(key="scroller", data={"cell": cell, "turn": turn})
