"""The default method on the Start, Upload and Skin pages."""

import re

from facelib.files.photos import encode_picture, read_photo


def score(visitor):
    return float(re.search(r"(?:scores|nearest with) (-?[\d.]+\d)", visitor.html)[1])


def test_start_turns_a_stranger_away(visitor):
    assert "A stranger scores about 0" in visitor.open("start").html and "Is it Hazel?" in visitor.html
    assert "<strong>Not enrolled</strong>" in visitor.press("Show it a stranger").html


def test_skin_names_the_sample_mostly_by_its_detail(visitor):
    assert re.findall("<strong>(.*?)<", visitor.open("skin").html) == ["Hazel", "Hazel", "Not enrolled"]
    before = score(visitor)
    assert score(visitor.press("Do without the detail")) < before


def test_skin_with_every_switch_off_names_no_one(visitor):
    for toggle in visitor.open("skin").app.toggle:
        toggle.set_value(False)
    assert "<strong>Hazel" not in visitor.run().html


def test_photos_from_a_phone_are_named_together_and_then_answer(visitor):
    visitor.enrol({"IMG_0001.jpg": "Oak/train-01", "IMG_0002.jpg": "Oak/train-02"})
    next(box for box in visitor.app.text_input if box.label == "They show").set_value("Bob")
    assert "Photos enrolled: 2 of 2" in visitor.press("Enrol them").html
    assert "<strong>Bob</strong>" in visitor.send({"IMG_0003.jpg": "Oak/front-1"}, uploader=1).html
    assert "<strong>Not enrolled</strong>" in visitor.send({"IMG_4.jpg": "Hazel/front-1"}, uploader=1).html
    assert "needs two people" in visitor.open("skin").html


def test_skin_verifies_a_claim(visitor, finished_jobs):
    visitor.open("fisherfaces").app.button_group(key="judge").set_value("skin")
    assert "<strong>Accepted</strong>" in visitor.run().html
    visitor.app.selectbox(key="claim").select("Oak")
    assert "<strong>Rejected</strong>" in visitor.run().html


def test_a_mirrored_selfie_is_said_to_be_one(visitor, sample):
    selfie = encode_picture(read_photo(sample("Oak", "front-1")).pixels[:, ::-1].copy(), "PNG")
    assert "looked mirrored" not in visitor.open("start").html
    assert "looked mirrored" in visitor.send({"selfie.png": selfie}).html
    assert "looked mirrored" in visitor.open("skin").html
