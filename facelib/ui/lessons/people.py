"""A card for each person, to rename, merge or remove them whole."""

from collections import defaultdict

import streamlit as st

from facelib.files.collections import tidy_name
from facelib.recognition.merging import differ, spelling
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import Workspace
from facelib.ui.widgets.cells import Tile, aside, notice, pictures

ACROSS, A_PAGE = 6, 12


def _rename(space: Workspace, person: str) -> None:
    others = space.names - {person}
    if not (name := spelling(st.session_state[f"name-of-{person}"], others)):
        return
    if name in others:
        st.session_state["merging"] = person, name
    else:
        space.rename(person, name)


def _card(space: Workspace, person: str, shots: list[Shot]) -> None:
    enrolled = [shot for shot in shots if shot.enrolled]
    shown = min(enrolled or shots, key=lambda shot: abs(shot.fit.pose.slant) if shot.fit else 180)
    pictures([Tile(shown.portrait, person, f"{len(enrolled)} of {len(shots)} enrolled")])
    with st.popover("Change", width="stretch", key=f"change-{person}"):
        with st.form(f"rename-{person}", border=False, clear_on_submit=True):
            st.text_input("New name", key=f"name-of-{person}", placeholder="Another's merges them")
            st.form_submit_button("Rename", type="primary", on_click=_rename, args=(space, person))
        _confirm_merging(space, person)
        st.button("Remove this person", key=f"remove-{person}", on_click=space.remove_person, args=(person,))


def _confirm_merging(space: Workspace, person: str) -> None:
    def answer(merge: bool) -> None:
        st.session_state.pop("merging", None)
        if merge:
            space.rename(person, other)

    asked, other = st.session_state.get("merging", ("", ""))
    if asked != person or other not in space.names:
        return
    keys = ([key for key, source in space.sources.items() if source.person == n] for n in (person, other))
    warning = " Their faces show two different people." * differ(space.sources, *keys)
    notice(f"{other} is here already. Merging gives them all of {person}'s files.{warning}")
    with st.container(horizontal=True):
        st.button("Merge them", type="primary", on_click=answer, args=(True,))
        st.button("Keep them apart", on_click=answer, args=(False,))


def undo(space: Workspace, *, key: str) -> None:
    if removed := space.removed:
        names = {shot.person for shot in removed.shots} - {""}
        whose = f" of {names.pop()}" if len(names) == 1 else ""
        count = len({shot.digest for shot in removed.shots})
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Undo", key=key, on_click=space.undo, icon=":material/undo:")
            aside(f"Removed {count} file{'s' * (count > 1)}{whose}.")


def cards(space: Workspace) -> None:
    people = defaultdict(list)
    for shot in space.shots.values():
        if shot.person:
            people[shot.person].append(shot)
    names = sorted(people, key=str.casefold)
    if len(names) > A_PAGE:
        sought = tidy_name(st.text_input("Find a person", key="find-person")).casefold()
        names = [name for name in names if sought in name.casefold()]
    if (pages := -(-len(names) // A_PAGE)) > 1:
        names = names[A_PAGE * (st.pagination(pages, key=f"people-page-{pages}") - 1) :][:A_PAGE]
    for first in range(0, len(names), ACROSS):
        for column, name in zip(st.columns(ACROSS), names[first : first + ACROSS]):
            with column, st.container(border=True, key=f"card-{names.index(name)}"):
                _card(space, name, people[name])
