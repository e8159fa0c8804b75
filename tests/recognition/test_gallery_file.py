import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from facelib import Gallery, Refused
from facelib.recognition import store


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

    with pytest.raises(KeyboardInterrupt):
        store.write(file, failing(), keep=False)
    assert contents(Gallery.load(file)) == contents(gallery)


def test_writers_at_the_same_moment_lose_nobody(tmp_path, gallery):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda one: store.write(tmp_path / "g", [one], keep=True), gallery.enrolments()))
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
