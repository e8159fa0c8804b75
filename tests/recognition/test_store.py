"""The store's operations, its formats, damage to its rows, and saving beside other writers."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from facelib import Gallery, find_faces
from facelib.files.photos import Photo, read_photo
from facelib.landmarks.networks import models_present
from facelib.recognition import neighbours
from facelib.recognition.store import FileStore, MemoryStore, Source, database
from facelib.recognition.store import file as store_file


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def flip(path, column, share):
    ((content,),) = sql(path, f"SELECT {column} FROM sources WHERE id = 1")
    (content := bytearray(content))[int(share * len(content))] ^= 0xFF
    sql(path, f"UPDATE sources SET {column} = ? WHERE id = 1", bytes(content))


def counts(gallery):
    return {name: len(person.views) for name, person in gallery.people.items()}


@pytest.fixture
def path(tmp_path, gallery):
    gallery.save(tmp_path / "people.gallery")
    return tmp_path / "people.gallery"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("format-1.gallery"), tmp_path))


@pytest.mark.parametrize("in_memory", [True, False])
def test_operations_pass_over_what_has_gone_and_never_double_a_photo(tmp_path, gallery, in_memory):
    store = MemoryStore() if in_memory else FileStore(tmp_path / "g")
    one, two, _ = gallery.person("Oak").views
    store.enrol([("Ada", one), ("Bob", one), ("Bob", two)])
    store.rename("Bob", "Ada")
    store.add({one.digest: Source("Cy", one)})
    store.remove([two.digest])
    store.relabel([two.digest], "Di")
    store.refit(two.digest, Source("Di", two))
    assert list(store.sources().values()) == [Source("Ada", one)] or not in_memory
    assert list(store.labels().values()) == [("Ada", True, one.digest)]


def test_only_changed_rows_are_read_again(path, gallery, monkeypatch):
    reader, writer = FileStore(path), FileStore(path)
    before = Gallery().updated((s.person, s.view) for s in reader.sources().values())
    assert reader.sources() is reader.sources()
    writer.rename("Oak", "Yew")
    writer.refit(key := writer.keys_of("Elm")[0], Source("", gallery.person("Elm").views[0], by_hand=True))
    read, decode = [], store_file.decode
    monkeypatch.setattr(store_file, "decode", lambda row: read.append(row["digest"]) or decode(row))
    after = before.updated((s.person, s.view) for s in reader.sources().values())
    assert read == [key] and reader.sources()[key].by_hand
    assert after.person("Alder") is before.person("Alder")
    assert after.person("Yew").views == before.person("Oak").views


def test_reading_leaves_the_first_format_alone_and_a_change_migrates_it(old):
    sql(
        old,
        "INSERT INTO sources SELECT NULL, 'Twin', kind, name, digest, placing, model, derived, data "
        "FROM sources WHERE id = 1",
    )
    content, store = old.read_bytes(), FileStore(old)
    old.chmod(0o400)
    before, people = store.sources(), counts(Gallery.load(old))
    assert old.read_bytes() == content and len(people) == 4
    old.chmod(0o600)
    store.rename("Twin", "Yew")
    assert sql(old, "PRAGMA user_version") == [(2,)]
    after = FileStore(old).sources()
    assert [(key, s.view.jpeg) for key, s in after.items()] == [(k, s.view.jpeg) for k, s in before.items()]
    assert counts(Gallery.load(old)) == {name.replace("Twin", "Yew"): n for name, n in people.items()}


def test_saving_a_loaded_gallery_keeps_what_others_did(path, gallery):
    store, (test, unnamed, _) = FileStore(path), (view.digest for view in gallery.person("Elm").views)
    store.relabel([test], to_enrol=False)
    store.relabel([unnamed], "")
    store.remove(store.keys_of("Alder"))
    loaded = Gallery.load(path)
    store.enrol(("Yew", view) for view in gallery.person("Alder").views)
    store.rename("Oak", "Ash")
    loaded.without("Maple").save(path)
    assert counts(Gallery.load(path)) == {"Elm": 1, "Ash": 3, "Yew": 3}
    loaded.save(path)
    loaded.save(copy := path.with_name("copy"))
    assert counts(Gallery.load(path)) == {"Elm": 1, "Ash": 3, "Yew": 3, "Maple": 3}
    for labels in store.labels(), FileStore(copy).labels():
        assert (labels[test][:2], labels[unnamed][:2]) == (("Elm", False), ("", True))
    gallery.without("Oak").save(path)
    assert counts(Gallery.load(path)) == {"Alder": 3, "Elm": 3, "Maple": 3}


@pytest.mark.parametrize("share", [0, 0.0003, 0.5, 0.999])
@pytest.mark.parametrize("which", ["path", "old"])
def test_a_flipped_byte_in_what_is_derived_is_rebuilt(request, which, share):
    before = counts(Gallery.load(path := request.getfixturevalue(which)))
    flip(path, "derived", share)
    assert counts(Gallery.load(path)) == before
    assert (FileStore(path).complete() == 1 or which == "old") and FileStore(path).complete() == 0


def test_a_ruined_photo_is_named_and_can_be_enrolled_again(path, gallery):
    flip(path, "data", 0.5)
    with pytest.warns(UserWarning, match="train-01.jpg: Alder's copy in the gallery is damaged"):
        assert counts(Gallery.load(path)) == counts(gallery) | {"Alder": 2}
    FileStore(path).enrol(gallery.enrolments())
    assert counts(Gallery.load(path)) == counts(gallery)


def test_a_hand_made_fit_comes_back_with_the_automatic_one(path, gallery):
    view = gallery.person("Oak").views[0]
    turned = replace(view, fit=view.fit.moved(replace(view.fit.pose, slant=33)))
    FileStore(path).refit(view.digest, Source("", turned, by_hand=True, automatic=view.fit))
    Gallery.load(path).save(copy := path.with_name("copy"))
    source = FileStore(copy).sources()[view.digest]
    assert (source.person, source.by_hand, source.view.fit.pose.slant) == ("Oak", True, 33)
    assert source.automatic.pose == view.fit.pose


def test_sqlite_is_given_a_path_and_not_a_uri(path, monkeypatch):
    """The URI of a Windows share names a host, which SQLite rejects."""
    given, connect = [], sqlite3.connect
    monkeypatch.setattr(database.sqlite3, "connect", lambda at, **k: given.append(at) or connect(at, **k))
    Gallery.load(path).without("Oak").save(path)
    assert set(given) == {str(path)}


@pytest.mark.skipif(not models_present(), reason="the face-finding networks are missing")
def test_the_library_enrols_a_face_without_its_neighbour(sample, monkeypatch):
    oak, hazel = (read_photo(sample(name, "front-1")).pixels for name in ("Oak", "Hazel"))
    pair = np.hstack([oak[:, : -oak.shape[1] // 4], hazel[:, hazel.shape[1] // 4 :]])
    first = Gallery().enrol("Ada", Photo("us", pair)).person("Ada").views
    both = Gallery().enrol("Ada", *find_faces(Photo("us", pair))).person("Ada").views
    assert [len(find_faces(view.photo)) for view in (*first, *both)] == [1, 1, 1]
    monkeypatch.setattr(neighbours, "find_faces", None)
    assert Gallery().enrol("Oak", sample("Oak", "front-1")).people
