"""Times the library and the command line on one core: `python -m tools.benchmarks.library`."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from facelib import SAMPLES, Gallery, Light, Matcher, Matching, delight, match, read_photo, relight
from facelib.files.photos import encode_picture
from facelib.synthesis.sampling import sample

PHOTO = SAMPLES / "photos" / "Oak" / "left-25-1.jpg"
SCAN = SAMPLES / "scans" / "Oak" / "turned.ply"


def report(name: str, job: Callable[[], object], repeats: int = 9) -> None:
    """The median time, after a first run that fills the caches."""
    job()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    print(f"{1000 * np.median(times):9.1f} ms  {name}", flush=True)


def command(name: str, *words: object) -> None:
    line = [sys.executable, "-m", "facelib", *map(str, words)]
    report(f"facelib {name}", partial(subprocess.run, line, capture_output=True, check=True), 2)


def stages() -> None:
    photo = read_photo(PHOTO)
    fit = match(photo)
    texture, lamp = sample(photo.pixels, fit.mesh, fit.pose), Light.from_angles(40, 20)
    report("default fit", lambda: match(replace(photo)))  # A copy, as a photo is searched only once.
    report("the paper's matcher", lambda: match(replace(photo), Matching(Matcher.PAPER)))
    report(
        "delighting a fitted photo",
        lambda: delight(sample(photo.pixels, fit.mesh, fit.pose), fit.mesh).albedo,
    )
    report("relighting", lambda: relight(texture, fit.mesh, lamp))


def sizes(gallery: Gallery, folder: Path) -> None:
    for name, side in (("130 px", 130), ("12 MP", 3464), ("48 MP", 6928)):
        pixels = cv2.resize(read_photo(PHOTO).pixels, (side, side), interpolation=cv2.INTER_CUBIC)
        (file := folder / f"{side}.jpg").write_bytes(encode_picture(pixels, "JPEG", quality=90))
        report(f"file to name, {name}", partial(gallery.identify, file), 3)


def galleries(gallery: Gallery, folder: Path) -> None:
    """Large galleries repeat the sample views under new names, which costs as much as new faces would."""
    views = [view for _, view in gallery.enrolments()]
    for count in (2, 200, 2000):
        copies = islice(cycle(views), count)
        file = folder / f"{count}.gallery"
        Gallery().adding((f"person {n}", view) for n, view in enumerate(copies)).save(file)
        report(f"file to name, {count} people", partial(Gallery.load(file).identify, PHOTO), 5)
        command(f"identify, {count} people", "identify", file, PHOTO)
        command(f"enrol, one more beside {count}", "enrol", file, folder / "new")


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    gallery = Gallery()
    for person in sorted((SAMPLES / "photos").iterdir()):
        gallery = gallery.enrol(person.name, person / "train-01.jpg")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("new", "Yew").mkdir(parents=True)
        (folder / "new" / "Yew" / "1.jpg").write_bytes(PHOTO.read_bytes())
        stages()
        sizes(gallery, folder)
        command("--help", "--help")
        command("pose", "pose", PHOTO)
        command("delight", "delight", PHOTO, "-o", folder)
        command("register", "register", SCAN)
        galleries(gallery, folder)
    print(f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:9.0f} MB  the largest command")


if __name__ == "__main__":
    main()
