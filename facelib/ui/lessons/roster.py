"""The table of who is who, and the thumbnails that go with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from facelib.files.collections import tidy_name
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import Workspace
from facelib.ui.widgets.cells import Tile, pictures
from facelib.ui.widgets.controls import YOURS, rerun_with
from facelib.ui.widgets.groups import point_out_misnamed

A_PAGE = 18


def _table(shots: Mapping[str, Shot]) -> pd.DataFrame:
    rows = [
        (number, shot.title, shot.person, shot.to_enrol, shot.status, False)
        for number, shot in enumerate(shots.values(), 1)
    ]
    return pd.DataFrame(rows, list(shots), ["No.", "File", "Person", "Enrol", "Status", "Remove"])


def apply_edits(space: Workspace, table: pd.DataFrame, edits: Mapping[int, Mapping[str, Any]]) -> bool:
    """Make the edits to the `table` as it was drawn, by row and column. False if a name was spelt anew."""
    as_typed = True
    for row, cells in edits.items():
        key, drawn = table.index[int(row)], table.iloc[int(row)]
        if (name := cells.get("Person", drawn["Person"]) or "") != drawn["Person"]:
            space.label([key], name)
            as_typed &= key in space.shots and space.shots[key].person == cells["Person"]
        if (to_enrol := cells.get("Enrol", drawn["Enrol"])) != drawn["Enrol"]:
            space.label([key], to_enrol=bool(to_enrol))
    return as_typed


def show_table(shots: Sequence[Shot]) -> None:
    st.dataframe(_table({shot.digest: shot for shot in shots}).drop(columns="Remove"), hide_index=True)


def name_the_rest(space: Workspace) -> None:
    """A phone's file names say nothing of who is in them, and a table is slow to fill in."""
    point_out_misnamed(st.session_state.get("named-in-form", []))
    numbers = {key: number for number, key in enumerate(space.listed, 1)}
    portraits = {key: shot for key, shot in space.shots.items() if shot.fit and not shot.in_group}
    unnamed = [key for key, shot in portraits.items() if shot.to_enrol and not shot.person]
    if not unnamed:
        return
    pictures([Tile(portraits[key].thumbnail, f"No. {numbers[key]}") for key in unnamed[:A_PAGE]], across=9)
    with (
        st.form(f"naming-{unnamed[0]}-{len(unnamed)}"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        chosen = st.pills(
            "These need a name. Pick those of one person.",
            unnamed[:A_PAGE],
            selection_mode="multi",
            default=unnamed[:1],
            format_func=lambda key: f"No. {numbers[key]}",
            wrap=True,
        )
        name = tidy_name(st.text_input("They show", placeholder="A name"))
        if st.form_submit_button("Enrol them", type="primary") and name:
            space.name(chosen, name)
            st.session_state["named-in-form"] = chosen
            rerun_with({"people": YOURS})


def edit_table(space: Workspace) -> None:
    columns = {
        "Person": st.column_config.TextColumn(help="Double-click to type a name.", width="medium"),
        "Enrol": st.column_config.CheckboxColumn(help="Untick to keep a photo back for testing."),
    }
    drawn, turn = _table(space.listed), st.session_state.get("roster-turn", 0)

    def edited() -> None:
        """The table keeps its key, and so its scrolling, unless it would go on showing what was typed."""
        edits = st.session_state[f"roster-{turn}"]["edited_rows"]
        if not apply_edits(space, drawn, edits):
            st.session_state["roster-turn"] = turn + 1
        if named := [drawn.index[int(row)] for row, cells in edits.items() if "Person" in cells]:
            st.session_state["named-in-table"] = named

    table = st.data_editor(
        drawn,
        key=f"roster-{turn}",
        on_change=edited,
        hide_index=True,
        disabled=["No.", "File", "Status"],
        column_config=columns,
    )
    point_out_misnamed(st.session_state.get("named-in-table", []))
    ticked, everything = list(table.index[table["Remove"]]), list(space.listed)
    with st.container(horizontal=True):
        st.button("Remove the ticked files", disabled=not ticked, on_click=space.remove, args=(ticked,))
        with st.popover("Remove everything"):
            st.button("Yes, remove every file", on_click=space.remove, args=(everything,))


def thumbnails(shots: Sequence[Shot]) -> None:
    pages = -(-len(shots) // A_PAGE)
    first = A_PAGE * (st.pagination(pages) - 1) if pages > 1 else 0
    shown = enumerate(shots[first : first + A_PAGE], first + 1)
    tiles = [Tile(shot.thumbnail, f"{number}. {shot.person or '?'}", shot.status) for number, shot in shown]
    pictures(tiles, across=6)
