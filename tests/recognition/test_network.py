import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facelib import SAMPLES, Assisting, Gallery, ModelsMissing, Photo, Pose, sample_probe
from facelib.geometry.mesh import unit
from facelib.landmarks.identity import SIZE, identity_network
from facelib.model.head import head
from facelib.recognition.interface import Probe
from facelib.recognition.network import crops, space
from facelib.recognition.network.method import Network
from facelib.recognition.skin.method import face_map
from facelib.recognition.store import FileStore

EVERYONE = sorted(folder.name for folder in (SAMPLES / "photos").iterdir())


def in_crop(window, pixels):
    origin, right, down = window.to_picture((np.array([[0, 0], [1, 0], [0, 1]]) + 0.5) / SIZE)
    return np.linalg.solve(np.c_[right - origin, down - origin], (pixels - origin).T).T


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(0.2, 8))
def test_eyes_and_mouth_keep_their_rows_at_any_slant_roll_and_size(slant, roll, scale):
    pose = Pose(slant, 0, roll, scale, 300, 200)
    points = in_crop(
        crops.window_3d(head().mesh(), pose), pose.project(crops.five_points(head().mean))[:, :2]
    )
    assert points[:, 1] == pytest.approx(crops.EXPECTED[:, 1], abs=4)
    assert points.mean(0) == pytest.approx(crops.EXPECTED.mean(0), abs=1e-3)


def test_from_the_front_2d_and_3d_alignment_agree():
    probe = sample_probe("Oak", "rolled-1")
    flat, solid = (
        crops.window_2d(probe.photo.pixels, probe.fit.pose),
        crops.window_3d(probe.fit.mesh, probe.fit.pose),
    )
    assert abs(solid.roll) > 10 and flat.roll == pytest.approx(solid.roll, abs=6)
    assert (flat.x, flat.y, flat.side) == pytest.approx((solid.x, solid.y, solid.side), abs=0.15 * solid.side)


def test_a_face_drawn_at_its_own_slant_falls_on_its_photo():
    probe = sample_probe("Elm", "left-25-1")
    own, other = crops.turned(face_map(probe), probe.fit.mesh, [probe.fit.pose.slant, -probe.fit.pose.slant])
    photo, middle = crops.aligned(probe.photo.pixels, probe.fit, exposure=False), np.s_[40:100, 42:80]
    same, different = (
        np.corrcoef(photo[middle].ravel(), each[middle].ravel())[0, 1] for each in (own, other)
    )
    assert same > 0.85 > different


def test_without_a_network_the_default_is_skin_and_network_says_why(gallery, sample):
    default, skin = (gallery.identify(sample("Oak", "left-25-1"), name) for name in ("combined", "skin"))
    assert [name for name, _ in default.ranking] == [name for name, _ in skin.ranking]
    assert default.person == skin.person == "Oak"
    with pytest.raises(ModelsMissing, match="FACELIB_NETWORK is none"):
        gallery.recogniser("network")


def test_any_network_ranks_and_its_strangers_stay_unnamed(gallery, sample, network):
    for name in EVERYONE[::2]:
        match = gallery.identify(sample(name, "front-1"), "network")
        assert match.person == (name if name in gallery.people else None)


def test_a_network_that_finds_everyone_alike_is_held_to_more(network, monkeypatch):
    monkeypatch.setattr(space, "likeness_of_samples", lambda network: 0.95)
    assert space.strictness.__wrapped__(identity_network()) > 5
    monkeypatch.setattr(space, "likeness_of_samples", lambda network: 0.1)
    assert space.strictness.__wrapped__(identity_network()) == 1


def test_embeddings_from_two_networks_are_never_compared(gallery, sample, network, network_file, monkeypatch):
    saved, photo = gallery.to_bytes(), sample("Oak", "front-1")
    before = Gallery.from_bytes(saved).identify(photo, "network").ranking[0]
    monkeypatch.setenv("FACELIB_NETWORK", str(network_file(1)))
    after = Gallery.from_bytes(saved).identify(photo, "network").ranking[0]
    assert after.person == "Oak" and after.score == pytest.approx(before.score, abs=0.1) and after != before


def test_a_gallery_of_the_first_format_gains_its_templates_and_keeps_its_sources(
    tmp_path, network, monkeypatch
):
    def rows(columns):
        with closing(sqlite3.connect(file)) as database:
            return database.execute(f"SELECT {columns} FROM sources").fetchall()

    file = Path(shutil.copy(Path(__file__).with_name("format-1.gallery"), tmp_path))
    sources, expected = rows("person, digest, data"), Gallery.load(file).rank(sample_probe("Elm", "front-1"))
    assert (FileStore(file).complete(), FileStore(file).complete()) == (len(sources), 0)
    assert rows("person, digest, data") == sources
    assert all(Network.template_key() in json.loads(placing)["templates"] for (placing,) in rows("placing"))
    monkeypatch.setattr(Network, "make_template", None)
    again = Gallery.load(file).rank(sample_probe("Elm", "front-1"))
    assert again.person == "Elm" and dict(again.ranking) == pytest.approx(dict(expected.ranking), abs=0.05)


def test_each_kind_of_help_changes_the_scores(gallery, network):
    probe, fronts = sample_probe("Oak", "left-50-1"), Gallery().adding(list(gallery.enrolments())[::3])
    usual = fronts.recogniser("network").scores(probe)
    for name in vars(Assisting()):
        without = fronts.recogniser("network", replace(Assisting(), **{name: False})).scores(probe)
        assert np.abs(without - usual).max() > 1e-3, name


@pytest.mark.parametrize("photo", ["left-25-1", "left-50-1"])
def test_sface_names_the_enrolled_and_no_stranger_even_beside_one_person(gallery, sface, photo):
    for name, few in product(EVERYONE, (gallery, Gallery({"Oak": gallery.person("Oak")}))):
        decision = few.decide(sample_probe(name, photo))
        if name not in few.people:
            assert decision.person is None
        elif photo == "left-25-1":
            assert decision.person == name
        else:  # Two renders are held to more evidence, so one that is turned far may get "not sure".
            assert decision.contenders == (name,)


def test_the_quantised_network_gives_nearly_the_same_cosines(sface):
    network, probes = identity_network(), [sample_probe(name, "left-25-1") for name in EVERYONE]
    if not network.can_glance:
        pytest.skip("this processor has no VNNI")
    pictures = [crops.aligned(probe.photo.pixels, probe.fit) for probe in probes]
    exact, quick = (unit(np.array(list(map(embed, pictures)))) for embed in (network.embed, network.glance))
    assert 0 < np.abs(exact @ quick.T - exact @ exact.T).max() < 0.05


def test_skin_is_asked_only_while_the_answer_is_open(gallery, sface):
    probe = sample_probe("Oak", "front-1")
    assert gallery.examine(probe).skin is None
    blurs = (cv2.GaussianBlur(probe.photo.pixels, (0, 0), mm * probe.fit.pose.scale) for mm in (3, 4, 5, 6))
    assert any(gallery.examine(Probe(Photo("blurred", pixels), probe.fit)).skin for pixels in blurs)


def test_a_coloured_scan_alone_is_named_through_its_renderings(sface):
    scanned = (
        Gallery()
        .enrol("Oak", SAMPLES / "scans/Oak/turned.ply")
        .enrol("Hazel", SAMPLES / "scans/Hazel/booth.glb")
    )
    for name in ("Oak", "Hazel", "Elm"):
        assert scanned.rank(sample_probe(name, "front-1"), "network").person == (
            name if name != "Elm" else None
        )
    for name in ("Oak", "Hazel"):
        assert scanned.rank(sample_probe(name, "right-50-1"), "network").ranking[0].person == name
