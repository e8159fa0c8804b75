"""Links, the browser's history and the players, on a server that was started with a gallery."""

import re
from urllib.parse import urlsplit

import pytest

from facelib.files.samples import SAMPLES
from facelib.recognition.gallery import Gallery

expect = pytest.importorskip("playwright.sync_api").expect

SCENE = "document.querySelector('.viewer')._fullLayout.scene._scene"


@pytest.fixture(scope="module")
def served_gallery(tmp_path_factory):
    path = tmp_path_factory.mktemp("class") / "class.gallery"
    Gallery().enrol("Ada", SAMPLES / "photos" / "Oak" / "train-01.jpg").save(path)
    return path


def settle(page):
    page.locator("h1").wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()


def test_a_sample_link_shows_the_sample_and_a_bare_address_the_gallery(page):
    page.goto("/recognition?photo=lit-left-1&test=B&training-photos=1")
    expect(page.get_by_text("The photo shows Hazel, a synthetic person")).to_be_visible()
    expect(page.get_by_text("Test B ranks")).to_be_visible()
    page.goto("/")
    expect(page.locator(".verdict strong")).to_have_text("Ada")


def test_a_link_opens_at_its_cell_and_tab_and_back_leaves_the_page(page):
    page.goto("/face_model?model-slant=40")
    turning = page.locator(".st-key-cell-turning")
    expect(turning.locator("h2")).to_be_in_viewport()
    settle(page)
    entries = page.evaluate("history.length")
    page.get_by_role("tab", name="Identity").click()
    page.wait_for_url(re.compile("tab=Identity.*#bending"))
    turning.get_by_role("slider").first.press("Home")
    page.wait_for_url(re.compile("model-slant=-.*#turning"))
    assert page.evaluate("history.length") == entries

    page.reload()
    expect(page.get_by_role("tab", name="Identity")).to_have_attribute("aria-selected", "true")
    expect(turning.locator("h2")).to_be_in_viewport()
    settle(page)
    page.locator("[data-testid^=stTopNav][href]:visible").filter(has_text="Upload").click()
    page.wait_for_function("document.title.startsWith('Upload')")
    assert not urlsplit(page.url).fragment
    page.go_back()
    expect(turning.locator("h2")).to_be_in_viewport()


def test_a_tour_link_opens_at_its_stop_where_play_can_be_paused(page):
    page.goto("/pose_matching?tour=3")
    cell = page.locator(".st-key-cell-iterations")
    expect(cell.locator(".pictures")).to_be_in_viewport()
    settle(page)
    cell.get_by_role("button", name="Play").click()
    page.wait_for_url(re.compile("iteration=[1-9]"))
    cell.get_by_role("button", name="Pause").click()
    expect(cell.get_by_role("button", name="Play")).to_be_visible()
    settle(page)
    paused = f"Iteration {re.search('iteration=([0-9]+)', page.url)[1]}"
    page.reload()
    expect(cell.get_by_alt_text(paused, exact=True)).to_be_in_viewport()


def test_a_pinch_zooms_without_turning_and_the_view_can_be_reset(page):
    def seen():
        return page.evaluate(
            f"[...Object.values({SCENE}.getCamera().eye), {SCENE}.glplot.getAspectratio().x]"
        )

    page.goto("/face_model")
    view = page.locator(".viewer").first
    view.locator("canvas").first.wait_for()
    settle(page)
    view.scroll_into_view_if_needed()
    start, box = seen(), view.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)):
        fingers = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert seen() == pytest.approx([*start[:3], 2 * start[3]], abs=0.02)

    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 150, y, steps=4)
    page.mouse.up()
    page.wait_for_function(f"Math.abs({SCENE}.getCamera().eye.y - {start[1]}) > 0.3")
    page.get_by_role("button", name="Reset the view").first.click()
    page.wait_for_function(f"Math.abs({SCENE}?.getCamera().eye.y - {start[1]}) < 0.01")
    assert seen() == pytest.approx(start, abs=0.02)
