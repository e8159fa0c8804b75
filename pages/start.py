"""The whole method in one picture, on a sample or on the visitor's own photo."""

import streamlit as st

from facelib.figures.overlays import with_fit
from facelib.figures.pictures import Frame
from facelib.figures.syntheses import unwrapped
from facelib.synthesis.sampling import sample
from facelib.ui import samples
from facelib.ui.answers import announce, likenesses, probe_of
from facelib.ui.cells import Tile, cell, opening, pictures
from facelib.ui.pickers import choose_people, choose_shot, chosen_gallery, own_people_chosen

opening(
    "Who is this?",
    """
    A turned head changes a photo more than a different face does. So we fit a 3D head to the photo,
    turn everyone we know to the same pose, and see who looks most alike.
    """,
)
shot = choose_shot()
probe = probe_of(shot)
if probe:
    gallery = chosen_gallery(samples.FIRST_PHOTOS)
    match, fit = gallery.rank(probe), probe.fit
    frame = Frame.of(probe.photo.pixels, fit.pose, size=384)
    (best,) = likenesses(probe, frame, gallery, match.ranking[:1])
    pictures(
        [
            Tile(frame.pixels, "1. A photo", "of a synthetic person" if shot.synthetic else "of your own"),
            Tile(with_fit(frame, fit), "2. Fit a 3D head", f"turned by {abs(fit.pose.slant):.0f}°"),
            Tile(
                unwrapped(sample(probe.photo.pixels, fit.mesh, fit.pose)), "3. Unwrap", "the skin, laid flat"
            ),
            Tile(best.synthesis, "4. Synthesise", "each person in this pose"),
            Tile(best.residual, "5. Compare", "the darkest difference wins"),
        ],
        arrows=True,
    )
    announce(match, shot, gallery)
choose_people()


@cell("The people we know")
def people() -> None:
    """Only they can be named. The samples are known from three photos each. Add yourself and your friends on
    the Upload page: one photo each will do."""
    everyone = list(chosen_gallery(samples.FIRST_PHOTOS).people.values())[:30]
    detail = "" if own_people_chosen() else "synthetic"
    faces = {
        each.name: Frame.of(each.views[0].photo.pixels, each.views[0].fit.pose, size=192) for each in everyone
    }
    pictures([Tile(face.pixels, name, detail) for name, face in faces.items()], across=8)


@cell("How it works")
def contents() -> None:
    """The first four pages follow Lee and Ranganath's *Pose Invariant Face Recognition by Face Synthesis*,
    and the last three Kittler and others' *3D Assisted 2D Face Recognition*."""
    pages = {
        "face_model": ("Face model", "One head that bends to any face."),
        "pose_matching": ("Pose matching", "Laying that head on a photo."),
        "synthesis": ("Synthesis", "A person at any pose, in any light."),
        "recognition": ("Recognition", "Who comes nearest, and how often it is right."),
        "scan": ("3D scan", "Fitting the head to a scan."),
        "delighting": ("Delighting", "Taking the light off a face."),
        "fisherfaces": ("Fisherfaces", "Telling people apart, and checking a claim."),
    }
    columns = [*st.columns(4, border=True), *st.columns(3, border=True)]
    for column, (page, (title, summary)) in zip(columns, pages.items()):
        column.page_link(f"pages/{page}.py", label=f"**{title}** →")
        column.caption(summary)
