import os
import re
import shutil
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest

from facelib.files.samples import APP

PATIENCE_MS = 240_000
KNOCK = re.compile(r"/\w+/_stcore/(health|host-config)$")
"""On a deep link, Streamlit first asks whether the app is mounted under the page's name, and gets a 404."""
LEFT_EARLY = "_redrawFromAutoMarginCount"
"""Plotly's script trips over this if a page is left while one of its charts is still being drawn."""


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def served_gallery():
    """A module may give a gallery file to start the app with."""


@pytest.fixture(scope="module")
def server(browser, served_gallery, tmp_path_factory):
    """The app's address. It starts in an empty folder, so its settings must come from beside `app.py`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", APP / "app.py", f"--server.port={port}"]
    environment = {name: value for name, value in os.environ.items() if name != "FACELIB_GALLERY"}
    if served_gallery:
        environment["FACELIB_GALLERY"] = str(served_gallery)
    process = subprocess.Popen(
        [*command, "--server.headless=true"], cwd=tmp_path_factory.mktemp("cwd"), env=environment
    )
    try:
        while process.poll() is None:
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        assert process.poll() is None, "the app did not start"
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def page(browser, server):
    """A new visitor. A test fails if the page raises or logs an error, or asks anything of another host."""
    context = browser.new_context(base_url=server, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    page, faults = context.new_page(), []

    def elsewhere(url):
        return (
            urlsplit(url).scheme not in ("data", "blob") and urlsplit(url).netloc != urlsplit(server).netloc
        )

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def note(message):
        if message.type == "error" and not KNOCK.search(message.location["url"]):
            faults.append(message.text)

    context.route(elsewhere, refuse)
    page.on("websocket", lambda connection: elsewhere(connection.url) and faults.append(connection.url))
    page.on("pageerror", lambda error: LEFT_EARLY in error.message or faults.append(error))
    page.on("console", note)
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert not faults
