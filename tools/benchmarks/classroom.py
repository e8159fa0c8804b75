"""Twenty visitors at once in Chromium: does each see only their own photos, and does the memory come back?

    python -m tools.benchmarks.classroom [OPTIONS OF facelib]

With `--address 0.0.0.0 --gallery FILE` it tries a served class, which still connects through 127.0.0.1.
"""

import os
import re
import shutil
import sys
import time

import cv2
import numpy as np
from playwright.sync_api import Browser, FilePayload, Page, sync_playwright

from facelib.files.photos import encode_picture, read_photo
from facelib.files.samples import SAMPLES
from facelib.ui.server.memory import SWEEP_SECONDS
from tools.benchmarks.pages import memory, served, visit

VISITORS = 20
KEPT_SECONDS = 5
"""How long the server waits for a visitor to come back. Shorter than the app's own, to spare the wait."""


def photos_of(number: int) -> list[FilePayload]:
    """Three photos as heavy as a phone's. Their grain makes them this visitor's alone."""
    people, rng = sorted((SAMPLES / "photos").iterdir()), np.random.default_rng(number)
    payloads = []
    for photo in (1, 2, 3):
        pixels = cv2.resize(
            read_photo(people[number % len(people)] / f"train-0{photo}.jpg").pixels, (2400, 2400)
        )
        grainy = cv2.add(pixels, rng.integers(0, 16, pixels.shape, np.uint8))
        data = encode_picture(grainy, "JPEG", quality=95)
        payloads.append(FilePayload(name=f"IMG_{photo}.jpg", mimeType="image/jpeg", buffer=data))
    return payloads


def arrive(browser: Browser, address: str, number: int) -> Page:
    page = browser.new_page(base_url=address)
    page.set_default_timeout(300_000)
    page.goto("/upload")
    page.get_by_text("Add the people in a gallery file").wait_for()
    page.get_by_label("Who is in them?").fill(f"Visitor {number}")
    page.keyboard.press("Enter")
    return page


def sees(page: Page, number: int) -> set[int]:
    """The visitors who are named in this one's gallery, once it has their own photos."""
    page.wait_for_function("() => /Photos enrolled/.test(document.body.innerText)")
    page.get_by_text(re.compile("Unsaved work|Every change is saved")).wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    if (last := page.get_by_role("button", name=re.compile(r"^Page \d+$"))).count():
        last.last.click()
    page.locator("figcaption", has_text=f"Visitor {number}").first.wait_for()
    if crashes := page.get_by_test_id("stException").all_inner_texts():
        raise SystemExit(f"Visitor {number} met an error: {crashes[0]}")
    return {int(each) for each in re.findall(r"Visitor (\d+)", page.content())}


def lesson(browser: Browser, address: str, process: int) -> None:
    pages = [arrive(browser, address, number) for number in range(VISITORS)]
    photos, start = [photos_of(number) for number in range(VISITORS)], time.perf_counter()
    for page, own in zip(pages, photos):
        page.locator("input[type=file]").first.set_input_files(own)
    if nosy := [number for number, page in enumerate(pages) if sees(page, number) != {number}]:
        raise SystemExit(f"These visitors see someone else's photos: {nosy}")
    print(
        f"{VISITORS} visitors enrolled in {time.perf_counter() - start:.0f} s, and each sees only their own."
    )
    print(f"With them here: {memory(process)}.")
    for page in pages:
        page.context.close()
    time.sleep(KEPT_SECONDS + 3 * SWEEP_SECONDS)
    print(f"After they left: {memory(process)}.", flush=True)


def main(options: list[str]) -> None:
    os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = str(KEPT_SECONDS)
    with served(*options) as (address, process), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        with browser.new_page(base_url=address) as page:
            page.set_default_timeout(300_000)
            for name in ("upload", "experiments"):
                visit(page, name)
        time.sleep(KEPT_SECONDS + 3 * SWEEP_SECONDS)
        print(f"Before the class: {memory(process)}.", flush=True)
        for _ in range(2):  # A leak shows as growth from one class to the next.
            lesson(browser, address, process)


if __name__ == "__main__":
    main(sys.argv[1:])
