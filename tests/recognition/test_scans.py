import sqlite3
from contextlib import closing

import numpy as np
import pytest

from facelib import SAMPLES, FacelibError, Gallery, Pose, delight_photo, match, read_photo
from facelib.matching.own_shape import with_shape
from facelib.model.head import head


@pytest.fixture(scope="module")
def scanned():
    files = {
        "Oak": "turned.ply",
        "Hazel": "booth.glb",
        "Willow": "photogrammetry.ply",
        "Alder": "plaster.stl",
    }
    gallery = Gallery()
    for name, file in files.items():
        gallery = gallery.enrol(name, SAMPLES / "scans" / name / file)
    return gallery


@pytest.mark.parametrize("method", ["skin", "fisherfaces"])
@pytest.mark.parametrize("photo", ["lit-left-1", "right-25-1"])
def test_a_scan_alone_is_enough(scanned, sample, method, photo):
    for name in ("Oak", "Hazel", "Willow"):
        assert scanned.identify(sample(name, photo), method).ranking[0].person == name


def test_the_scans_shape_replaces_that_from_photos(scanned, sample):
    person = scanned.enrol("Oak", sample("Oak", "train-02")).person("Oak")
    assert person.shape == pytest.approx(person.scans[0].fit.shape, abs=1e-3)
    assert person.fitted_views[1].fit.shape == pytest.approx(person.shape)
    assert not scanned.person("Alder").texture().seen.any()


def test_refining_against_the_photo_undoes_a_nudge(gallery, sample):
    photo, person = read_photo(sample("Oak", "left-25-1")), gallery.person("Oak")
    good = person.laid_on(photo, match(photo))
    nudged = good.moved(Pose.from_vector(good.pose.vector + np.array([3, -3, 1, 0.02, 2, -2])))

    def off(fit):
        face = head().parts["face"] > 0.5
        points = [each.pose.project(each.mesh.vertices[face])[:, :2] for each in (fit, good)]
        return np.linalg.norm(points[0] - points[1], axis=1).mean()

    assert off(person.laid_on(photo, nudged)) < 0.35 * off(with_shape(nudged, person.shape))


def test_scans_survive_saving_and_a_change_of_head_model(scanned, tmp_path):
    scanned.save(file := tmp_path / "scans.gallery")
    same = Gallery.load(file)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE sources SET model = 'another', derived = x''")
    face, old = head().parts["face"] > 0.5, scanned.person("Oak")
    for gallery, tolerance in ((same, 0.01), (Gallery.load(file), 1.0)):
        new = gallery.person("Oak")
        assert np.abs(new.shape - old.shape)[face].mean() < tolerance
        assert np.abs(new.texture().colour - old.texture().colour)[100:180, 90:166].mean() < 0.03
        assert [person.views[0].shows_skin for person in gallery.people.values()] == [True, True, True, False]


def test_someone_without_skin_changes_no_one_elses_score(scanned, sample):
    with_plaster, without = (
        dict(each.identify(sample("Elm", "front-1")).ranking) for each in (scanned, scanned.without("Alder"))
    )
    assert with_plaster.pop("Alder") < -5 and with_plaster == pytest.approx(without)
    with pytest.raises(FacelibError, match="needs a photo"):
        scanned.verify("Alder", sample("Alder", "front-1"))
    with pytest.raises(FacelibError, match="two or more"):
        scanned.without("Oak").without("Hazel").recogniser("fisherfaces")


def test_delit_through_anothers_scan_a_photo_keeps_its_own_albedo(scanned, sample):
    photo = sample("Elm", "lit-left-1")
    alone, borrowed = (delight_photo(photo, person) for person in (None, scanned.person("Willow")))
    assert np.array_equal(alone.albedo.colour, borrowed.albedo.colour)
    own = delight_photo(sample("Willow", "lit-left-1"), willow := scanned.person("Willow"))
    assert np.median(np.linalg.norm(own.mesh.vertices - willow.shape, axis=1)) < 0.5
