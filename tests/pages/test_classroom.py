"""Many visitors on one server: what each may hold, what they share, and what goes when they leave."""

import gc
import runpy
import sys
import threading
import weakref
from concurrent.futures import CancelledError
from unittest.mock import Mock

import pytest
from streamlit import net_util
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.session_manager import SessionInfo
from streamlit.web.server.server_util import is_url_from_allowed_origins

from facelib.cli.serve import serve
from facelib.files.samples import APP
from facelib.ui.lessons import discriminating
from facelib.ui.server import memory
from facelib.ui.server.jobs import Job
from facelib.ui.state.shots import WORKING_BYTES

THREE = {"ada_1.jpg": "Hazel/train-01", "bob_1.jpg": "Oak/train-04", "cy_1.jpg": "Alder/train-04"}


@pytest.fixture
def served_gallery(gallery, monkeypatch, tmp_path):
    gallery.save(path := tmp_path / "class.gallery")
    monkeypatch.setenv("FACELIB_GALLERY", str(path))
    monkeypatch.setattr("facelib.ui.state.gallery_file._on_loopback", lambda: False)
    return path


def test_visitors_share_the_served_gallery_and_keep_their_changes_apart(visit, served_gallery, gallery):
    before, (first, second, third) = served_gallery.read_bytes(), (visit() for _ in range(3))
    assert first.workspace.gallery is second.workspace.gallery
    first.enrol({"ada_1.jpg": "Hazel/train-01"})
    second.press("Yes, remove every file").enrol({"bob_1.jpg": "Hazel/train-01"})
    assert set(first.run().workspace.gallery.people) == {*gallery.people, "ada"}
    assert set(second.workspace.gallery.people) == {"bob"}
    assert (
        set(third.run().workspace.gallery.people)
        == set(visit().workspace.gallery.people)
        == {*gallery.people}
    )
    assert served_gallery.read_bytes() == before


def test_past_the_limit_files_are_refused_until_room_is_made(visit, served_gallery, monkeypatch):
    monkeypatch.setattr(memory, "MAX_VISITOR_BYTES", 3 * WORKING_BYTES)
    visitor = visit().enrol(THREE)
    assert "cy_1.jpg and any files after it: no room" in visitor.html
    assert {"ada", "bob", "cy"} & set(visitor.workspace.gallery.people) == {"ada", "bob"}
    assert (
        "no room" in visitor.press("Yes, remove every file").send({"x": served_gallery.read_bytes()}, 1).html
    )
    assert not visitor.workspace.shots
    assert set(visitor.send({"cy_1.jpg": THREE["cy_1.jpg"]}).workspace.gallery.people) == {"cy"}


def test_an_upload_is_let_go_once_it_is_taken(visitor, monkeypatch):
    removed = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda *which: removed.append(which))
    visitor.send(THREE)
    assert len(set(removed)) == len(THREE)


def test_nothing_shared_holds_a_visitors_photos(visit):
    visitor = visit().enrol(THREE).open("start").open("skin")
    views = [weakref.ref(view) for _, view in visitor.workspace.gallery.enrolments()]
    del visitor
    visit()
    gc.collect()
    assert len(views) == 3 and not any(view() for view in views)


def test_an_expired_session_is_dropped_without_waiting_for_another_visitor(monkeypatch):
    monkeypatch.setattr(Runtime, "_instance", None)
    storage, session = MemorySessionStorage(ttl_seconds=0), Mock(id="left")
    media, uploads = MemoryMediaFileStorage("/media"), MemoryUploadedFileManager("/upload")
    runtime = Runtime(RuntimeConfig("app.py", media, uploads, session_storage=storage))
    storage.save(SessionInfo(None, session))
    held, session = weakref.ref(session), None
    assert not memory.drop_departed(runtime)
    gc.collect()
    assert held() is None


def test_work_stops_when_no_one_holds_its_job():
    left = threading.Event()
    outcome = Job(lambda progress: left.wait() and progress(1, 2)).outcome
    left.set()
    with pytest.raises(CancelledError):
        outcome.result()


def test_too_many_people_for_fisherfaces_is_a_notice(visit, served_gallery, monkeypatch):
    monkeypatch.setattr(discriminating, "MAX_PEOPLE", 3)
    monkeypatch.setattr("facelib.recognition.fisherfaces.MAX_PEOPLE", 3)
    assert "at most 3 people" in visit().open("fisherfaces").html


@pytest.mark.parametrize(("address", "is_open"), [("127.0.0.1", False), ("::1", False), ("0.0.0.0", True)])
def test_only_an_open_address_takes_any_host_name(monkeypatch, capsys, address, is_open):
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: None)
    monkeypatch.setattr(sys, "argv", [])
    serve(address, None, None)
    assert ("--server.allowedHosts=*" in sys.argv) == ("Anyone" in capsys.readouterr().err) == is_open
    assert any(option.startswith("--browser.serverAddress") for option in sys.argv) == is_open


def test_what_comes_with_a_public_set_is_passed_over_quietly(visitor):
    visitor.send({"yaleB01/yaleB01_P00_Ambient.pgm": b"P5", "yaleB01/WS_FTP.LOG": b"log", **THREE})
    assert "yaleB01" not in visitor.html and len(visitor.workspace.shots) == 3


def test_a_page_from_elsewhere_is_turned_away_without_asking_the_web(monkeypatch):
    lookup = Mock()
    monkeypatch.setattr(net_util, "get_external_ip", lookup)
    monkeypatch.setattr(net_util, "get_internal_ip", lookup)
    runpy.run_path(str(APP / "app.py"))
    assert not is_url_from_allowed_origins("http://elsewhere.invalid") and not lookup.called
