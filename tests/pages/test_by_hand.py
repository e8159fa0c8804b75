"""Fitting a photo by hand, and what downloads are called."""

import numpy as np
import pytest

from facelib.files.photos import encode_picture
from facelib.ui.lessons import manual_fit
from facelib.ui.widgets.downloads import file_name


@pytest.fixture
def click(monkeypatch, visitor):
    """Places a landmark at a pixel of the photo."""
    shown = {}
    draw = manual_fit.with_landmarks
    monkeypatch.setattr(manual_fit, "clickable", lambda _, __, place, key: shown.update(place=place))
    monkeypatch.setattr(
        manual_fit, "with_landmarks", lambda frame, *rest: shown.update(frame=frame) or draw(frame, *rest)
    )

    def place(landmark, pixel):
        next(box for box in visitor.app.selectbox if box.label == "Point to place").select(landmark)
        visitor.run()
        near, far = np.array(shown["frame"].to_photo(0, 0)), np.array(shown["frame"].to_photo(1, 1))
        shown["place"](*((pixel - near) / (far - near)))
        visitor.run()

    return place


def test_a_point_clicked_after_a_roll_lands_on_the_click(visitor, click):
    before = visitor.open("pose_matching").workspace.sample("Hazel", "left-25-1").fit
    next(slider for slider in visitor.app.slider if slider.label == "Add roll").set_value(30)
    click("left_eye_outer", wanted := before.landmarks()["left_eye_outer"] + 5)
    after = visitor.press("Keep this fit").workspace.sample("Hazel", "left-25-1").fit
    assert after.landmarks()["left_eye_outer"] == pytest.approx(wanted, abs=1)
    assert after.pose.roll == pytest.approx(before.pose.roll + 30, abs=3)


def test_a_photo_with_no_face_found_can_be_fitted_by_hand(visitor, click):
    truth = visitor.workspace.sample("Hazel", "front-1").fit
    visitor.open("pose_matching").send({"dim.png": encode_picture(np.full((900, 1200, 3), 99, np.uint8))})
    assert "<strong>No face</strong>" in visitor.html
    for name in ("right_eye_outer", "left_eye_outer", "mouth_left"):
        assert next(button for button in visitor.app.button if button.label == "Keep this fit").disabled
        click(name, truth.landmarks()[name])
    (shot,) = visitor.press("Keep this fit").workspace.photos.values()
    assert shot.view and shot.fit.trusted and shot.fit.pose.scale == pytest.approx(truth.pose.scale, rel=0.15)
    assert shot.fit.pose.roll == pytest.approx(truth.pose.roll, abs=5)
    assert "<strong>No face</strong>" in visitor.press("Back to the automatic fit").html


@pytest.mark.parametrize(
    ("person", "name"),
    [("Zoë King", "Zoë-King-head.glb"), ('../<b>"x\r\n', "b-x-head.glb"), ("?", "head.glb")],
)
def test_a_download_is_named_safely_after_its_person(person, name):
    assert file_name(person, "head", suffix=".glb") == name
