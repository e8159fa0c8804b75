import io
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from facelib import Gallery, Refused
from facelib.recognition.store import FileStore
from facelib.recognition.views import load_arrays


def contents(gallery):
    return [(person, view.name, view.jpeg) for person, view in gallery.enrolments()]


def tamper(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.fixture
def file(tmp_path, gallery):
    gallery.save(tmp_path / "who? #1.gallery")
    return tmp_path / "who? #1.gallery"


def test_a_saved_gallery_answers_as_before(file, gallery, sample):
    expected = dict(gallery.identify(sample("Oak", "up-1")).ranking)
    for again in (
        Gallery.load(file),
        Gallery.from_bytes(gallery.to_bytes()),
        Gallery.from_bytes(file.read_bytes()),
    ):
        assert contents(again) == contents(gallery)
        assert dict(again.identify(sample("Oak", "up-1")).ranking) == pytest.approx(expected, abs=0.01)


def test_another_head_model_derives_the_fits_again(file, gallery):
    tamper(file, "UPDATE sources SET model = 'older', derived = x''")
    for (_, new), (_, old) in zip(Gallery.load(file).enrolments(), gallery.enrolments(), strict=True):
        assert new.fit.pose.slant == pytest.approx(old.fit.pose.slant, abs=4)


def test_the_same_photo_is_enrolled_once(gallery, sample):
    assert contents(gallery.enrol("Oak", sample("Oak", "train-01"))) == contents(gallery)


def test_a_removed_person_leaves_no_trace_in_the_file(file, gallery):
    gallery.without("Oak").save(file)
    assert list(Gallery.load(file).people) == ["Alder", "Elm", "Maple"]
    assert gallery.person("Oak").views[0].jpeg[5000:5040] not in file.read_bytes()


def test_a_failed_write_changes_nothing(file, gallery):
    def failing():
        yield "Yew", gallery.person("Oak").views[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), (store := FileStore(file)).transaction():
        store.remove(store.labels())
        store.enrol(failing())
    assert contents(Gallery.load(file)) == contents(gallery)


def test_writers_at_the_same_moment_lose_nobody(tmp_path, gallery):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda one: FileStore(tmp_path / "g").enrol([one]), gallery.enrolments()))
    assert sorted(contents(Gallery.load(tmp_path / "g"))) == sorted(contents(gallery))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: tamper(file, "PRAGMA user_version = 99"), "newer facelib"),
        (lambda file: tamper(file, "PRAGMA application_id = 7"), "not a facelib gallery"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "damaged"),
        (lambda file: file.write_text("my thesis"), "not a facelib gallery"),
    ],
)
def test_what_is_not_our_gallery_is_refused_and_left_alone(file, gallery, spoil, cause):
    spoil(file)
    before = file.read_bytes()
    for action in (Gallery.load, gallery.save):
        with pytest.raises(Refused, match=cause):
            action(file)
    assert file.read_bytes() == before


def test_a_gallery_in_the_first_format_opens_whole(tmp_path, sample):
    old = Gallery.load(shutil.copy(Path(__file__).with_name("format-1.gallery"), tmp_path))
    assert {name: len(person.scans) for name, person in old.people.items()} == {
        "Elm": 0,
        "Größe =1+1": 0,
        "Maple": 1,
    }
    for sitter, name in (("Elm", "Elm"), ("Oak", "Größe =1+1"), ("Maple", "Maple")):
        assert old.identify(sample(sitter, "front-1")).person == name


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
@pytest.mark.parametrize(
    "mishap",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (6 << 20,) * 2)",
    ],
    ids=["killed", "disk full"],
)
def test_a_write_cut_short_leaves_the_old_gallery(file, gallery, mishap):
    script = f"""
import os, pathlib, resource, signal, sys
from facelib.recognition.store import FileStore
file = pathlib.Path(sys.argv[1])
view = next(iter(FileStore(file).sources().values())).view
def many():
    for n in range(200):
        if n == 30:  # By now SQLite has spilled part of the change into the file.
            {mishap}
        yield f"person {{n}}", view
FileStore(file).enrol(many())
"""
    done = subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)
    assert done.returncode == -9 or "the gallery cannot be used" in done.stderr
    assert contents(Gallery.load(file)) == contents(gallery)


def test_arrays_that_inflate_are_not_read(file, gallery):
    np.savez_compressed(bomb := io.BytesIO(), offsets=np.zeros(10**7, np.uint8))
    tamper(file, f"UPDATE sources SET derived = x'{bomb.getvalue().hex()}'")
    with pytest.raises(ValueError, match="compressed"):
        load_arrays(bomb.getvalue())
    assert contents(Gallery.load(file)) == contents(gallery)


def test_a_file_name_that_is_not_unicode_is_saved(gallery):
    view = replace(gallery.person("Oak").views[0], name="caf\udce9.jpg")
    assert (
        Gallery.from_bytes(Gallery().adding([("Oak", view)]).to_bytes()).person("Oak").views[0].name
        == "caf?.jpg"
    )
