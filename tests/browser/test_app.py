"""The app in Chromium. The `page` fixture also holds each test to making no request to another host."""

import json

import numpy as np
import pytest

from facelib.files.samples import SAMPLES
from facelib.files.scans import decode_scan
from facelib.model.head import head
from facelib.recognition.gallery import Gallery

expect = pytest.importorskip("playwright.sync_api").expect

NAME = "<b>x</b> *x* :red[x] ![](x.png) $x$"
GROUPS = {"Synthesis": "Lee", "Recognition": "Lee", "Fisherfaces": "Kittler"}
SCENE = "document.querySelector('.viewer')._fullLayout.scene._scene"
FIRST_VERTEX = "document.querySelector('.viewer')._fullData[0].y[0]"


def settle(page):
    page.locator("h1").wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()


def go_to(page, title):
    if title in GROUPS:
        page.get_by_test_id("stTopNavSection").filter(has_text=GROUPS[title]).locator("visible=true").click()
    page.locator("[data-testid^=stTopNav][href]:visible").filter(has_text=title).click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    settle(page)


def upload(page, files):
    payloads = [
        {
            "name": name,
            "mimeType": "image/jpeg",
            "buffer": (SAMPLES / "photos" / f"{sample}.jpg").read_bytes(),
        }
        for name, sample in files.items()
    ]
    page.locator("input[type=file]").first.set_input_files(payloads)


def test_photos_are_uploaded_enrolled_recognised_and_saved(page):
    page.goto("/upload")
    settle(page)
    upload(page, {"Ada_1.jpg": "Hazel/train-01", "Ada_2.jpg": "Hazel/train-02", "Bob_1.jpg": "Oak/train-01"})
    expect(page.get_by_text("People enrolled: 2. Photos enrolled: 3 of 3.")).to_be_visible()
    settle(page)
    page.get_by_label("Who is in them?").fill(NAME)
    page.keyboard.press("Enter")
    upload(page, {"IMG_0001.jpg": "Alder/train-01"})
    expect(page.get_by_text("People enrolled: 3.")).to_be_visible()

    go_to(page, "Recognition")
    for sample, name in {"Hazel/right-25-1": "Ada", "Oak/left-25-2": "Bob", "Alder/right-25-1": NAME}.items():
        upload(page, {"unknown.jpg": sample})
        expect(page.locator(".verdict strong")).to_have_text(name)
        settle(page)
    expect(page.locator(".st-key-ranking .ytick", has_text=NAME)).to_be_visible()
    assert "?" not in page.url

    expect(page.get_by_text("Unsaved work")).to_be_visible()
    go_to(page, "Upload")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the gallery").click()
    assert set(Gallery.load(download.value.path()).people) == {"Ada", "Bob", NAME}
    expect(page.get_by_text("Unsaved work")).to_have_count(0)


def test_the_3d_camera_stays_where_it_was_put(page):
    def eye():
        return page.evaluate(f"Object.values({SCENE}.getCamera().eye)")

    page.goto("/face_model")
    view = page.locator(".viewer").first
    view.locator("canvas").first.wait_for()
    view.scroll_into_view_if_needed()
    start, box = eye(), view.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 150, y + 30, steps=4)
    page.mouse.up()
    page.wait_for_function(f"Math.abs({SCENE}.getCamera().eye.y - {start[1]}) > 0.3")
    turned, vertex = None, page.evaluate(FIRST_VERTEX)
    while turned != (turned := eye()):  # The camera glides on for a moment.
        page.wait_for_timeout(300)

    page.get_by_role("slider").first.press("PageUp")
    page.wait_for_function(f"{FIRST_VERTEX} != {vertex}")
    page.wait_for_timeout(300)
    assert eye() == pytest.approx(turned, abs=0.02)


def test_a_fit_is_played_and_then_corrected_with_a_click(page):
    page.goto("/pose_matching")
    picture = page.locator("img.clickable")
    before = picture.get_attribute("src")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('img[alt=\"Iteration 2\"]')")
    picture.click(position={"x": 120, "y": 200})
    expect(picture).not_to_have_attribute("src", before)
    page.get_by_role("button", name="Keep this fit").click()
    expect(page.get_by_text("Your correction")).to_be_visible()


def test_start_answers_and_synthesis_gives_a_3d_head(page):
    page.goto("/")
    expect(page.locator(".verdict strong")).to_have_text("Hazel")
    go_to(page, "Synthesis")
    page.locator(".viewer canvas").first.wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as GLB").click()
    assert download.value.path().read_bytes().startswith(b"glTF")
    assert download.value.suggested_filename == "Hazel-head.glb"


def test_a_scan_is_uploaded_corrected_with_a_click_and_downloaded(page):
    page.goto("/scan")
    expect(page.locator(".viewer canvas")).to_have_count(2)
    expect(page.locator("img[alt='50% of the way']")).to_be_visible()
    settle(page)
    page.locator("input[type=file]").first.set_input_files(SAMPLES / "scans" / "Alder" / "plaster.stl")
    expect(page.get_by_text("taken to be the inch")).to_be_visible()
    settle(page)

    picture, chosen = page.locator("img.clickable"), page.get_by_label("Point to place")
    chosen.fill("Tip of the nose")
    chosen.press("Enter")
    settle(page)
    side = picture.bounding_box()["width"]
    picture.click(position={"x": 0.5 * side, "y": 0.58 * side})
    expect(page.get_by_text("Points given: 1 of 5.")).to_be_visible()
    page.get_by_role("button", name="Register again").click()
    expect(page.get_by_role("button", name="Register again")).to_be_disabled()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the registered mesh").click()
    assert download.value.suggested_filename == "plaster-registered.ply"
    nose = decode_scan(download.value.path().read_bytes(), "head.ply").vertices[head().landmarks["nose_tip"]]
    truth = json.loads((SAMPLES / "scans.json").read_text())["Alder/plaster.stl"]
    assert np.linalg.norm(nose - truth["landmarks"]["nose_tip"]) * truth["mm_per_unit"] < 8


def test_a_face_is_relit_and_a_claim_is_judged(page):
    page.goto("/delighting")
    relit = page.locator("img[alt='With cast shadows']")
    before = relit.get_attribute("src")
    page.get_by_role("slider", name="From left to right").press("PageDown")
    expect(relit).not_to_have_attribute("src", before)
    page.wait_for_url("**/delighting?lamp-right=*")

    go_to(page, "Fisherfaces")
    expect(page.locator(".verdict strong")).to_have_text(["Hazel", "Accepted"])
    page.get_by_role("slider", name="Threshold").press("End")
    expect(page.locator(".verdict strong").last).to_have_text("Rejected")
