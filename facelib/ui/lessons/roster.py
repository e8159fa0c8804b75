"""The table of who is who, and the thumbnails that go with it."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from facelib.files.collections import tidy_name
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import Workspace
from facelib.ui.widgets.cells import Tile, pictures
from facelib.ui.widgets.controls import YOURS, rerun_with

A_PAGE = 18


def _table(shots: Mapping[str, Shot]) -> pd.DataFrame:
    rows = [
        (number, shot.title, shot.person, shot.to_enrol, shot.status, False)
        for number, shot in enumerate(shots.values(), 1)
    ]
    return pd.DataFrame(rows, list(shots), ["No.", "File", "Person", "Enrol", "Status", "Remove"])


def apply_edits(space: Workspace, table: pd.DataFrame) -> bool:
    """Give the shots the table's names and roles. Returns whether any of them changed."""
    edits = {}
    for key, row in table.fillna({"Person": ""}).iterrows():
        shot, label = space.shots[key], (tidy_name(row["Person"]), bool(row["Enrol"]))
        if label != (shot.person, shot.to_enrol):
            edits[key] = label
    if edits:
        space.label(edits)
    return bool(edits)


def show_table(shots: Sequence[Shot]) -> None:
    st.dataframe(_table({shot.digest: shot for shot in shots}).drop(columns="Remove"), hide_index=True)


def name_the_rest(space: Workspace) -> None:
    """A phone's file names say nothing of who is in them, and a table is slow to fill in."""
    numbers = {key: number for number, key in enumerate(space.listed, 1)}
    portraits = {key: shot for key, shot in space.shots.items() if shot.fit and not shot.in_group}
    unnamed = [key for key, shot in portraits.items() if shot.to_enrol and not shot.person]
    if not unnamed:
        return
    with st.form(f"naming-{space.revision}"), st.container(horizontal=True, vertical_alignment="bottom"):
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
            rerun_with({"people": YOURS})


def edit_table(space: Workspace) -> None:
    columns = {
        "Person": st.column_config.TextColumn(help="Double-click to type a name.", width="medium"),
        "Enrol": st.column_config.CheckboxColumn(help="Untick to keep a photo back for testing."),
    }
    table = st.data_editor(
        _table(space.listed),
        key=f"roster-{space.revision}",
        hide_index=True,
        disabled=["No.", "File", "Status"],
        column_config=columns,
    )
    if apply_edits(space, table):
        st.rerun()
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
