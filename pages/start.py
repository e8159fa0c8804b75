"""The whole method in one picture, on a sample or on the visitor's own photo."""

import streamlit as st

from facelib.figures.pictures import Frame
from facelib.ui import tour
from facelib.ui.state import samples
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets import groups
from facelib.ui.widgets.answers import without
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, recipe
from facelib.ui.widgets.controls import toggle
from facelib.ui.widgets.pickers import choose_people, choose_shot, chosen_gallery, own_people_chosen

CONTENTS = {
    "Lee and Ranganath, *Pose Invariant Face Recognition by Face Synthesis*": {
        "face_model": "One head that bends to any face.",
        "pose_matching": "Laying that head on a photo.",
        "synthesis": "A person at any pose, in any light.",
        "recognition": "Who comes nearest, and how often it is right.",
    },
    "Kittler and others, *3D Assisted 2D Face Recognition*": {
        "scan": "Fitting the head to a scan.",
        "delighting": "Taking the light off a face.",
        "fisherfaces": "Telling people apart, and checking a claim.",
    },
    "Beyond the papers": {
        "network": "A 2D identity network, helped by the 3D fit.",
        "skin": "Creases, pores and tones as evidence of who someone is.",
        "experiments": "Ask your own what-ifs.",
    },
}

words, button = st.columns([3, 1], gap="medium", vertical_alignment="center")
with words:
    opening(
        "Who is this?",
        """
        A turned head changes a photo more than a different face does. So we fit a 3D head to the photo,
        undo the turn, and weigh the evidence for each person we know. Too little evidence gives no name.
        """,
    )
if button.button("Take the five-minute tour", type="primary", width="stretch", wrap=True):
    tour.go_to(1)
shot, result = choose_shot(), st.container()
with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
    choose_people()
    gallery, own = chosen_gallery(samples.FIRST_PHOTOS), own_people_chosen()
    if shot.synthetic and not own and toggle("Leave this person out of the gallery", False, key="stranger"):
        gallery = without(gallery, shot.person)
with result:
    groups.recognise(shot, gallery)
    if shot.fit and shot.fit.trusted and not shot.synthetic and not own:
        notice("Your photo was compared with the synthetic samples, so “Not enrolled” is right.", good=True)
        st.page_link("pages/upload.py", label="**Enrol your own people on the Upload page** →")
recipe(__file__, "answer")


@cell("The people we know")
def people() -> None:
    """Only they can be named. The samples are known from three photos each. Add yourself and your friends on
    the Upload page: one photo each will do."""

    def tiles() -> list[Tile]:
        firsts = [(each.name, each.views[0]) for each in list(gallery.people.values())[:30]]
        detail = "" if own else "synthetic"
        return [Tile(Frame.of(v.photo.pixels, v.fit.pose, size=192).pixels, n, detail) for n, v in firsts]

    pictures(workspace().remember(("portraits", gallery), tiles), across=8)


st.header("How it works", anchor=False)
for source, pages in CONTENTS.items():
    st.markdown(source)
    for column, (page, summary) in zip(st.columns(len(pages), border=True), pages.items()):
        column.page_link(f"pages/{page}.py", icon=":material/arrow_forward:")
        column.caption(summary)

ending(
    Try("Turn the head further", "Half the face is hidden. The rest has to speak.", {"photo": "right-50-1"}),
    Try("Show it a group", "Every face gets its own answer. Click one to see why.", {"photo": samples.GROUP}),
    Try(
        "Show it a stranger",
        "Spruce is left out. Someone still comes nearest, but the evidence falls short of a name.",
        {"sample": "Spruce", "stranger": True},
    ),
    breaks="""
    Small, blurred or hidden faces give too little evidence. The samples were all made from our own head
    model, so they are as alike as relatives, and one who is left out may get “Not sure”.
    This is a teaching tool for people who consent, and not a lock.
    """,
)
