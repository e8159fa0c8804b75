"""The Delighting and Fisherfaces pages."""

import json
import re

import pytest

from facelib.files.samples import SAMPLES

ADA = {"ada_1.jpg": "Hazel/train-01", "ada_2.jpg": "Hazel/train-08"}

pytestmark = pytest.mark.usefixtures("finished_jobs")


def picture(visitor, title):
    return re.search(f'src="([^"]+)" alt="{title}', visitor.html)[1]


def whose(visitor):
    return next(box for box in visitor.app.selectbox if "Whose" in box.label)


def chart(visitor, key):
    return json.loads(next(c for c in visitor.app.get("plotly_chart") if key in c.proto.id).proto.spec)


def test_delighting_finds_the_lamp_and_brings_the_photos_together(visitor):
    visitor.open("delighting").app.selectbox(key="lit-photo").select("lit-right-1")
    assert float(re.search(r"(\d+)° right", visitor.run().html)[1]) == pytest.approx(62, abs=15)
    titles = chart(visitor, "agreement")["layout"]["annotations"]
    before, plain, ours = (float(title["text"].split()[-1]) for title in titles)
    assert before < plain < ours
    assert "Their own scan" in visitor.html

    shadowed, albedo = picture(visitor, "With cast shadows"), picture(visitor, "albedo after")
    visitor.app.slider(key="lamp-right").set_value(-40)
    visitor.app.toggle(key="delighting-symmetry").set_value(False)
    assert picture(visitor.run(), "With cast shadows") != shadowed
    assert picture(visitor, "albedo after") != albedo
    visitor.app.slider(key="round").set_value(0)
    assert "no light is known yet" in visitor.run().html


def test_delighting_works_on_an_upload_and_says_what_more_it_needs(visitor):
    assert "borrow a sample" in visitor.open("delighting").send({"me.jpg": "Oak/lit-right-1"}).html
    visitor.enrol(ADA).open("delighting")
    assert "Your photos" in [each.value for each in visitor.app.subheader]
    assert "Estimated from photos" in visitor.html and "Their own scan" not in visitor.html


def test_a_person_known_by_a_bare_scan_has_no_enrolment_light(visitor):
    visitor.enrol({"al.stl": (SAMPLES / "scans/Alder/plaster.stl").read_bytes()})
    visitor.open("delighting").send({"me.jpg": "Alder/lit-right-1"})
    whose(visitor).select("al")
    assert "known by shape alone" in visitor.run().html and "needs two photos" in visitor.html


def test_a_true_claim_is_accepted_and_the_threshold_trades_one_error_for_the_other(visitor):
    visitor.open("fisherfaces")
    assert "<strong>Hazel</strong>" in visitor.html and "<strong>Accepted</strong>" in visitor.html
    next(box for box in visitor.app.selectbox if "claims" in box.label).select("Oak")
    assert "<strong>Rejected</strong>" in visitor.run().html

    def errors(threshold):
        visitor.app.slider(key="threshold-fisherfaces").set_value(threshold)
        return [float(metric.value.rstrip("%")) for metric in visitor.run().app.metric]

    strict, (accepts, rejects, equal) = errors(1.0), errors(-1.0)
    assert "<strong>Passes, but is refused</strong>" in visitor.html and "Accepted" not in visitor.html
    assert accepts > rejects == 0 and strict == [0, 100, equal]
    visitor.app.button_group(key="judge").set_value("eigenfaces")
    assert float(visitor.run().app.metric[2].value.rstrip("%")) > equal
    assert all("synthetic" in metric.label for metric in visitor.app.metric)
    assert not any("accura" in text.value.lower() for text in [*visitor.app.markdown, *visitor.app.caption])


def test_fisherfaces_ask_for_a_second_person_and_then_work_with_two(visitor):
    assert "two or more enrolled" in visitor.enrol(ADA).open("fisherfaces").html
    visitor.enrol({"bob_1.jpg": "Oak/train-01"}).open("fisherfaces").send({"who.jpg": "Oak/front-1"})
    assert "<strong>bob</strong>" in visitor.html
    assert "only one axis" in chart(visitor, "space")["layout"]["yaxis"]["title"]["text"]
    assert all("your people" in metric.label for metric in visitor.app.metric)


def test_delighting_guesses_whose_an_unnamed_photo_is(visitor):
    visitor.enrol(ADA | {"bob_1.jpg": "Oak/train-01"}).open("delighting").send({"who.jpg": "Oak/front-1"})
    assert whose(visitor).value == "bob"


def test_delighting_does_not_take_a_stranger_for_the_one_enrolled_person(visitor):
    visitor.enrol(ADA).open("delighting").send({"who.jpg": "Oak/front-1"})
    assert whose(visitor).value == "" and "borrow a sample" in visitor.html
    assert "Your photos" not in [each.value for each in visitor.app.subheader]


def test_photos_of_one_person_dropped_on_delighting_are_compared_and_a_strangers_is_not(visitor):
    photos = ("Oak/front-1", "Hazel/lit-left-1", "Hazel/lit-right-1", "Hazel/front-1")
    visitor.open("delighting").send({f"{number}.jpg": photo for number, photo in enumerate(photos)})
    same = visitor.app.multiselect[0]
    assert [visitor.workspace.photos[key].name for key in same.value] == ["1.jpg", "2.jpg"]
    assert "Your photos" in [each.value for each in visitor.app.subheader] and "Albedo 3" in visitor.html
    same.set_value([])
    assert "borrow a sample" in visitor.run().html
