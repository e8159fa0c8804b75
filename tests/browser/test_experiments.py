"""An experiment on uploaded photos, from the first click to the report."""

import pytest

from facelib.files.samples import SAMPLES

expect = pytest.importorskip("playwright.sync_api").expect

NAME = "<b>x"
PEOPLE = {NAME: "Hazel", "=Bob": "Oak", "Cy": "Elm"}


def settle(page):
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)
    page.locator("[data-test-script-state=notRunning]").wait_for()


def test_uploaded_photos_are_tested_looked_into_and_reported(page, tmp_path):
    page.goto("/experiments?lab-gallery=2&lab-tests=2&seed=7")
    expect(page.get_by_text("From the synthetic samples: 2 people, 4 test photos")).to_be_visible()
    settle(page)

    page.get_by_text("A ZIP or protocol").click()
    files = [
        {
            "name": f"{name}_{number}.jpg",
            "mimeType": "image/jpeg",
            "buffer": (SAMPLES / "photos" / sample / f"{photo}.jpg").read_bytes(),
        }
        for name, sample in PEOPLE.items()
        for number, photo in enumerate(("front-1", "left-25-1", "right-25-1"))
    ]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("The results below are from an earlier run")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="The paper's Table 1").click()
    expect(page.get_by_text("From 9 files: 3 people, 3 test photos")).to_be_visible()
    settle(page)
    assert "Bob" not in page.url

    confusion = page.locator("[class*=st-key-confusion]")
    expect(confusion.locator(".ytick", has_text=NAME)).to_be_visible()
    confusion.locator(".point").first.click(force=True)
    expect(page.get_by_text("In the square that you picked")).to_be_visible()
    expect(page.get_by_text("synthesised", exact=True)).to_have_count(2)

    with page.expect_download() as download:
        page.get_by_role("button", name="The report").click()
    download.value.save_as(report := tmp_path / "report.html")
    expect(page.get_by_test_id("stException")).to_have_count(0)

    # The `page` fixture refuses every request but to the app, so the report has only itself to draw with.
    page.route("/report.html", lambda route: route.fulfill(path=report))
    page.goto("/report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    expect(page.locator(".js-plotly-plot")).to_have_count(3 + 3 * 3)
    expect(page.locator(".ytick", has_text=NAME).first).to_be_visible()
    expect(page.get_by_text("3 people, 3 test photos")).to_be_visible()
    expect(page.get_by_role("row", name="seed 7")).to_be_visible()
    assert [url for url in requests if url.startswith("http")] == [page.url]
