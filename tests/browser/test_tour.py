"""Deep links and the tour, on a server of their own that no one has visited yet."""

import pytest

from facelib.files.samples import APP
from facelib.ui.tour import STOPS

expect = pytest.importorskip("playwright.sync_api").expect

PAGES = sorted(file.stem for file in (APP / "pages").glob("*.py") if file.stem != "start")


def settle(page):
    page.locator("h1").wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    assert not page.get_by_test_id("stException").all_inner_texts()


@pytest.mark.parametrize("name", PAGES)
def test_each_page_opens_by_its_deep_link(page, name):
    page.goto(f"/{name}?sample=Oak&photo=nonsense")
    settle(page)
    assert page.title().endswith("· facelib") and not page.title().startswith("Start")


def test_the_tour_shows_each_stops_cell(page):
    page.goto("/")
    page.get_by_role("button", name="Take the five-minute tour").click()
    bar = page.locator(".st-key-tour-bar")
    for number, stop in enumerate(STOPS, 1):
        expect(bar).to_contain_text(f"{number} of {len(STOPS)}")
        expect(page.locator(f".st-key-cell-{stop.cell}" if stop.cell else ".verdict")).to_be_in_viewport()
        settle(page)
        assert f"tour={number}" in page.url and all(key in page.url for key in stop.values)
        bar.get_by_role("button", name="Next" if number < len(STOPS) else "End the tour").click()
    expect(bar).to_have_count(0)


def test_a_thing_to_try_is_a_link_and_works_at_tablet_width(page):
    page.set_viewport_size({"width": 820, "height": 1100})
    page.goto("/")
    page.get_by_role("button", name="Show it a stranger").click()
    expect(page.locator(".verdict strong")).to_have_text("Not enrolled")
    expect(page.locator("h1")).to_be_in_viewport()
    page.wait_for_url("**/?sample=Spruce&stranger=on")
    page.reload()
    expect(page.locator(".verdict strong")).to_have_text("Not enrolled")
    expect(page.get_by_test_id("stTopNavSection").filter(has_text="Beyond").first).to_be_in_viewport()


def test_a_stop_shows_what_its_page_shows_by_its_link(page):
    relit = page.locator("img[alt='With cast shadows']")
    page.goto("/delighting")
    direct = relit.get_attribute("src")
    page.goto(f"/scan?tour={[stop.page for stop in STOPS].index('scan') + 1}")
    page.locator(".st-key-tour-bar").get_by_role("button", name="Next").click()
    assert relit.get_attribute("src") == direct


def test_on_a_projector_the_tours_bar_does_not_hide_the_first_answer(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/")
    page.get_by_role("button", name="Take the five-minute tour").click()
    page.wait_for_function("""() => document.querySelector('.verdict')?.getBoundingClientRect().bottom
        <= document.querySelector('.st-key-tour-bar')?.getBoundingClientRect().top""")
