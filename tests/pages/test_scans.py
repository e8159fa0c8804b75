"""The 3D scan page, and scans on the other pages."""

import io
import re
import zipfile

import numpy as np
import pytest
import trimesh

from facelib.files.samples import SAMPLES
from facelib.recognition.gallery import Gallery
from facelib.recognition.store import Source
from facelib.ui.server.networks import why_missing
from facelib.ui.state import samples
from facelib.ui.state.workspace import Workspace

PAGES = ("start", "face_model", "pose_matching", "synthesis", "recognition", "scan", "upload")
HAZEL, SMILE, OAK, PLASTER = "Hazel/booth.glb", "Hazel/smile.ply", "Oak/booth.zip", "Alder/plaster.stl"
BALL = trimesh.creation.icosphere(4).export(file_type="ply")


def scan(path):
    return (SAMPLES / "scans" / path).read_bytes()


def obj_files():
    with zipfile.ZipFile(io.BytesIO(scan(OAK))) as archive:
        return [archive.read(name) for name in ("head.obj", "head.mtl", "maps/skin.jpg")]


def numbers(visitor, words):
    return [float(number) for number in re.findall(rf"([\d.]+) mm {words}", visitor.html)]


def statuses(visitor):
    return {shot.person: shot.status for shot in visitor.workspace.shots.values()}


def control(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.fixture(autouse=True)
def three_sample_scans(monkeypatch):
    monkeypatch.setattr(samples, "scan_paths", lambda: [HAZEL, SMILE, OAK])


@pytest.fixture
def networks():
    if why_missing():
        pytest.skip("the face-finding networks are missing")


def test_the_page_opens_on_a_sample_worked_through(visitor):
    samples.scanned(bool(why_missing())).outcome.result()
    html = visitor.open("scan").html
    assert "<strong>Registered</strong>" in html and "taken to be the metre." in html
    plain, robust = numbers(visitor, "from the right place")
    assert robust < 4 and plain > 8
    rigid, warped, dense = numbers(visitor, "on the face")
    assert rigid > warped > dense
    assert all(words in html for words in ("Within a person", "Between people", "50% of the way"))
    assert (len(visitor.components("viewer")), len(visitor.components("clickable"))) == (2, 1)

    visitor.app.button_group(key="scan-kernel").set_value("squared")
    visitor.app.button_group(key="solid").set_value("With the scan")
    assert numbers(visitor.run(), "from the right place")[1] > 8


def test_the_unit_is_overruled_for_that_visitor_only(visit):
    visitor = visit().open("scan")
    control(visitor.app.button_group, "Unit").set_value("cm")
    assert "given as cm" in visitor.run().html
    assert visitor.workspace.sample_scan(HAZEL).registration.mm_per_unit == 10
    assert "given as cm" not in visit().open("scan").html


def test_without_the_networks_samples_register_and_other_scans_wait_for_clicks(visit, monkeypatch, tmp_path):
    monkeypatch.setenv("FACELIB_MODELS", str(tmp_path))
    visitor = visit().open("scan")
    assert "<strong>Registered</strong>" in visitor.html
    assert "<strong>Not registered</strong>" in visitor.send({"mine.ply": scan(SMILE)}).html

    (shot,) = visitor.workspace.scans.values()
    clicks = visitor.app.session_state[f"pins-{shot.digest}-{visitor.workspace.revision}"]
    clicks |= samples.scan(SMILE, True).pins
    assert "<strong>Registered</strong>" in visitor.run().press("Register again").html
    assert not visitor.workspace.gallery.people


@pytest.mark.usefixtures("networks")
class TestOwnScans:
    @pytest.mark.parametrize("path", [OAK, PLASTER])
    def test_a_lone_scan_serves_every_page_and_so_does_its_gallery(self, visit, path):
        visitor, later = visit().enrol({f"Bob.{path[-3:]}": scan(path)}), visit()
        assert "Scans enrolled: 1 of 1." in visitor.html
        later.send({"people.gallery": visitor.workspace.gallery.to_bytes()}, uploader=1)
        for each in visitor, later:
            assert ("shape only" in statuses(each)["Bob"]) == (path == PLASTER)
            for page in PAGES:
                assert not re.search(r"\bnan\b", re.sub('src="[^"]*"', "", each.open(page).html))
            assert "<strong>Registered</strong>" in each.open("scan").html

    def test_a_photo_is_recognised_from_scans_in_a_folder(self, visitor):
        obj, mtl, skin = obj_files()
        files = {
            "Bob/head.obj": obj,
            "Bob/head.mtl": mtl,
            "Bob/maps/skin.jpg": skin,
            "Ada/a.glb": scan(HAZEL),
        }
        files |= {"Cy/a.stl": scan(PLASTER), "Cy/a.jpg": "Alder/train-01", "Bob/b.jpg": "Oak/train-01"}
        visitor.enrol({f"people/{path}": data for path, data in files.items()})
        assert "People enrolled: 3. Photos enrolled: 2 of 2. Scans enrolled: 3 of 3." in visitor.html
        assert [case.person for case in visitor.workspace.study().cases] == ["Bob"]
        assert "3 scans of 3 of your people" in "".join(c.value for c in visitor.open("scan").app.caption)
        assert "<strong>Ada</strong>" in visitor.open("start").send({"who.jpg": "Hazel/left-25-1"}).html
        visitor.open("synthesis").app.selectbox(key="own-person").select("Cy")
        visitor.run().open("recognition")

    def test_missing_files_are_named_and_taken_one_after_another(self, visitor):
        obj, mtl, skin = obj_files()
        assert "add a readable head.mtl" in visitor.enrol({"Bob.obj": obj}).html
        assert "add a readable skin.jpg" in visitor.send({"head.mtl": mtl}).html
        assert "add a readable skin.jpg" in visitor.send({"skin.jpg": skin[:99]}).html
        assert "add a readable" not in visitor.send({"renamed.jpg": skin}, uploader=1).html
        assert statuses(visitor) == {"Bob": "scan: enrolled"}
        (view,) = Gallery.from_bytes(visitor.workspace.gallery.to_bytes()).people["Bob"].views
        assert view.coloured

    def test_what_is_no_face_or_no_scan_says_why(self, visitor):
        visitor.enrol({"ball.ply": BALL, "cut.glb": scan(HAZEL)[:999]})
        assert "cut.glb: damaged" in visitor.html and "no face found" in statuses(visitor)["ball"]
        assert "belongs to a scan" in visitor.send({"head.mtl": obj_files()[1]}).html
        assert "<strong>Not registered</strong>" in visitor.open("scan").html
        assert "a.jpg: not a scan" in visitor.send({"a.jpg": "Oak/front-1"}).html
        assert "a.ply: not a photo" in visitor.open("start").send({"a.ply": BALL}).html
        assert not visitor.workspace.gallery.people

    def test_a_pinned_landmark_reaches_the_gallery(self):
        space, shot = Workspace(), samples.scan(HAZEL, False)
        space.load({shot.key: Source("Ada", shot.view)})
        (loaded,) = space.scans.values()
        corner = loaded.registration.landmarks()["mouth_left"] + (3, 0, -1)
        space.put(loaded, moved := loaded.overruled(loaded.unit, {"mouth_left": corner}))
        assert np.linalg.norm(moved.registration.landmarks()["mouth_left"] - corner) < 1
        assert space.gallery.people["Ada"].views == (moved.view,)
