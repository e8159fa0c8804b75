"""How quickly the pages answer in Chromium, and how much memory the server takes with the samples loaded.

    python -m tools.benchmarks.pages [PAGE...]

Each page is visited once to warm the server. Then a new visitor opens it by its link and moves its sliders.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

FIGURE = ".pictures img, .viewer canvas, .js-plotly-plot"
CONTROLS = {
    "start": [],
    "upload": [],
    "face_model": ["ξ: wide jaw", "Slant θ"],
    "pose_matching": ["Canny threshold", "Iteration"],
    "synthesis": ["Tilt", "Photo 2"],
    "recognition": ["Training photos"],
    "scan": ["Turn the start", "λ"],
    "delighting": ["From left to right", "Iterations"],
    "fisherfaces": ["Threshold"],
    "skin": ["A patch may slide", "Patch, the most"],
    "experiments": [],
}
IDLE = """() => document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-testid=stProgress]')"""
STOPWATCH = """() => {
    const drawn = () => [...document.querySelectorAll('.pictures img, .viewer, .js-plotly-plot')]
        .map((each) => each.src ?? each.shown ?? each.layout);
    const before = drawn();
    window.answered = new Promise((resolve) => addEventListener('keydown', () => {
        const start = performance.now();
        const look = () => drawn().some((each, i) => each !== before[i])
            ? resolve(performance.now() - start) : setTimeout(look, 10);
        look();
        setTimeout(resolve, 10000, NaN);
    }, {once: true, capture: true}));
}"""


@contextmanager
def served(*options: str) -> Iterator[tuple[str, int]]:
    """The address and the process id of a new server, started with these options of `facelib`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "facelib", f"--port={port}", *options]
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        try:
            while process.poll() is None:
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}", process.pid
        finally:
            process.kill()


def visit(page: Page, name: str) -> float:
    """Seconds to the first figure. Returns when the whole page is done."""
    start = time.perf_counter()
    page.goto("/" if name == "start" else f"/{name}")
    page.wait_for_function("figure => document.querySelector(figure)", arg=FIGURE)
    seconds = time.perf_counter() - start
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.wait_for_timeout(1000)  # A progress bar is drawn a moment after its page.
    page.wait_for_function(IDLE)
    return seconds


def nudge(page: Page, label: str) -> float:
    """Milliseconds from a key on a slider to the first figure that changes."""
    page.wait_for_function(IDLE)
    page.wait_for_timeout(500)
    page.evaluate(STOPWATCH)
    slider = page.get_by_role("slider", name=label).first
    slider.press("ArrowLeft" if slider.evaluate("each => +each.value > each.max / 2") else "ArrowRight")
    return page.evaluate("window.answered")


def memory(process: int) -> str:
    status = Path(f"/proc/{process}/status")
    if not status.exists():
        return "measured on Linux only"
    fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
    now, peak = (int(fields[name].split()[0]) // 1024 for name in ("VmRSS", "VmHWM"))
    return f"{now} MB, and {peak} MB at its peak"


def main(names: list[str]) -> None:
    with served() as (address, process), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=address, viewport={"width": 1280, "height": 900})
        page.set_default_timeout(300_000)
        for name in names:
            visit(page, name)
        print("Targets: a first figure in 2 s, a control in 300 ms (500 for a 3D view), and 1 GB.")
        for name in names:
            first = visit(page, name)
            answers = [
                f"{each} {median(nudge(page, each) for _ in range(3)):.0f} ms" for each in CONTROLS[name]
            ]
            print(f"{name:14} {first:4.1f} s   {'; '.join(answers)}", flush=True)
        print(f"The server holds {memory(process)}.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(CONTROLS))
