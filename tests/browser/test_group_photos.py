"""Group photos in Chromium."""

import numpy as np
import pytest

from facelib.files.photos import encode_picture, read_photo
from facelib.files.samples import SAMPLES

expect = pytest.importorskip("playwright.sync_api").expect

NAME = "<b>Åsa</b> *李*"


def settle(page):
    page.locator("h1").wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()


def drop(cell, photo, *people):
    row = np.hstack([read_photo(SAMPLES / "photos" / name / f"{photo}.jpg").pixels for name in people])
    file = {"name": "IMG_1.png", "mimeType": "image/png", "buffer": encode_picture(row, "PNG")}
    cell.locator("input[type=file]").first.set_input_files(file)


def left_to_right(cell, count):
    buttons = cell.locator(".faces button")
    expect(buttons).to_have_count(count)
    return sorted(buttons.all(), key=lambda button: button.bounding_box()["x"])


def test_two_people_are_enrolled_from_one_photo_and_named_in_another(page):
    page.goto("/upload")
    settle(page)
    drop(page, "train-01", "Hazel", "Alder", "Oak")
    hazel, _, oak = left_to_right(page.locator(".st-key-cell-who_is_who"), 3)
    for face, name in ((hazel, NAME), (oak, "Bob")):
        settle(page)
        face.press("Enter")
        number = face.get_attribute("aria-label").split(":")[0].lower()
        page.get_by_label(f"Who is {number}?").fill(name)
        page.get_by_role("button", name="Enrol this face").click()
        expect(face).to_have_text(name)
    settle(page)

    drop(cell := page.locator(".st-key-cell-recognise"), "front-1", "Oak", "Fir", "Hazel")
    faces = left_to_right(cell, 3)
    assert [face.inner_text() for face in faces] == ["Bob", "Not enrolled", NAME]
    for face in faces:
        settle(page)
        face.click()
        expect(face).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".verdict strong")).to_have_text(face.inner_text())
    expect(page.get_by_text("People enrolled: 2.")).to_be_visible()

    page.get_by_role("button", name="See how it decided").click()
    page.wait_for_url("**/skin")
    expect(page.locator(".verdict strong").first).to_have_text(NAME)
