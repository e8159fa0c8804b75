"""Two tabs, a restart and unsaved work, in Chromium."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from facelib.files.samples import APP, SAMPLES
from facelib.recognition.store import FileStore

expect = pytest.importorskip("playwright.sync_api").expect

ROW = 35
"""The height in pixels of a row of the table."""


@contextmanager
def tabs_on(browser, path):
    """Serves this gallery, and gives a function that opens a tab on the Upload page."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", APP / "app.py", f"--server.port={port}"]
    environment = os.environ | {"FACELIB_GALLERY": str(path)}
    process = subprocess.Popen([*command, "--server.headless=true"], env=environment)
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(120_000)

    def tab():
        (page := context.new_page()).goto(f"http://127.0.0.1:{port}/upload")
        expect(page.get_by_text("Every change is saved")).to_be_visible()
        return page

    try:
        while process.poll() is None:
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield tab
    finally:
        context.close()
        process.kill()
        process.wait()


def upload(page, name, sample):
    file = {"name": name, "mimeType": "image/jpeg", "buffer": (SAMPLES / f"photos/{sample}.jpg").read_bytes()}
    page.locator("input[type=file]").first.set_input_files(file)


def cards(page):
    return page.locator("[class*=st-key-card-]")


def expect_people(page, *names):
    expect(cards(page).locator("figcaption b")).to_have_text(list(names))
    page.locator("[data-test-script-state=notRunning]").wait_for()


def change(page, person):
    cards(page).filter(has_text=person).get_by_role("button", name="Change").click()
    return page.get_by_test_id("stPopoverBody")


def test_two_tabs_see_each_other_and_a_restart_loses_nothing(browser, gallery, tmp_path):
    gallery.save(path := tmp_path / "people.gallery")
    with tabs_on(browser, path) as tab:
        first, second = tab(), tab()
        change(first, "Elm").get_by_label("New name").fill("Yew")
        first.get_by_role("button", name="Rename").click()
        expect_people(second, "Alder", "Maple", "Oak", "Yew")
        change(second, "Maple").get_by_role("button", name="Remove this person").click()
        expect_people(first, "Alder", "Oak", "Yew")
        second.get_by_role("button", name="Undo").first.click()
        expect_people(first, "Alder", "Maple", "Oak", "Yew")

        table = first.locator(".dvn-scroller")
        table.scroll_into_view_if_needed()
        table.evaluate("table => table.scrollTop = 1000")
        scrolled = table.evaluate("table => table.scrollTop")
        FileStore(path).rename("Oak", "Ash")
        expect_people(first, "Alder", "Ash", "Maple", "Yew")
        assert table.evaluate("table => table.scrollTop") == scrolled > ROW

        upload(first, "IMG_7.jpg", "Hazel/front-1")
        expect(second.get_by_text("Photos enrolled: 12 of 13.")).to_be_visible()
    with tabs_on(browser, path) as tab:
        expect_people(page := tab(), "Alder", "Ash", "Maple", "Yew")
        expect(page.get_by_text("Photos enrolled: 12 of 13.")).to_be_visible()


def test_the_browser_asks_before_unsaved_work_is_reloaded(page):
    page.goto("/upload")
    page.get_by_label("Who is in them?").click()
    upload(page, "Ada_1.jpg", "Hazel/train-01")
    expect_people(page, "Ada")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    for _ in range(30):  # A click just after a cancelled reload is sometimes lost.
        page.get_by_role("button", name="Save the gallery").click()
        page.wait_for_timeout(2000)
        if downloads:
            break
    assert downloads
    page.wait_for_function("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
