"""The skin method on the Start, Upload and Skin pages."""

import re

import numpy as np

from facelib.files.photos import encode_picture, read_photo
from facelib.recognition.naming import against
from facelib.recognition.store import Source


def score(visitor):
    return float(re.search(r"with a score of (-?[\d.]+\d)", visitor.html)[1])


def test_start_turns_a_stranger_away(visitor):
    assert "<strong>Hazel</strong>" in visitor.open("start").html
    assert "<strong>Not enrolled</strong>" in visitor.press("Show it a stranger").html


def test_skin_names_the_sample_mostly_by_its_detail(visitor):
    assert re.findall("<strong>(.*?)<", visitor.open("skin").html) == ["Hazel", "Hazel", "Not enrolled"]
    before = score(visitor)
    assert score(visitor.press("Do without the detail")) < before


def test_the_switches_of_skin_change_its_scores_and_not_the_decision(visitor):
    verdicts = re.findall("<strong>(.*?)<", visitor.open("skin").html)
    for toggle in visitor.app.toggle:
        toggle.set_value(False)
    assert score(visitor.run()) == 0 and re.findall("<strong>(.*?)<", visitor.html) == verdicts


def test_skin_leaves_a_drawn_mask_out(visitor):
    def share():
        return int(re.search(r"(\d+)% of the face", visitor.html)[1])

    visitor.open("skin").app.toggle(key="mask").set_value(False)
    with_mask = share()
    visitor.run()
    assert with_mask > share() + 25


def test_photos_from_a_phone_are_named_together_and_then_answer(visitor):
    visitor.enrol({"IMG_0001.jpg": "Oak/train-01", "IMG_0002.jpg": "Oak/train-02"})
    unnamed = next(group for group in visitor.app.button_group if "need a name" in group.label)
    assert len(unnamed.value) == 1  # They may well show different people.
    unnamed.set_value(list(visitor.workspace.shots))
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


def test_a_picture_without_a_face_is_not_said_to_have_been_compared(visitor):
    visitor.open("start").send({"wall.png": encode_picture(np.zeros((99, 99, 3), np.uint8), "PNG")})
    assert "<strong>No face" in visitor.html and "was compared" not in visitor.html


def test_a_score_that_falls_just_short_is_not_rounded_up_to_the_threshold():
    assert against(3.66, 3.68, 1) == ("3.66", "3.68") and against(3.7, 3.68, 1) == ("3.7", "3.7")


def test_a_tie_is_called_one(visitor):
    space = visitor.enrol({"Ada_1.jpg": "Oak/train-01", "Bob_1.jpg": "Elm/train-01"}).workspace
    space.load({"twin": Source("Cy", space.gallery.people["Ada"].views[0])})
    assert "so no one is named" in visitor.run().send({"who.jpg": "Oak/front-1"}, uploader=1).html


def test_a_wrong_answer_on_a_sample_is_called_a_mistake(visitor):
    assert "mistake" not in visitor.open("start").press("Show it a stranger").html
    visitor.enrol({"Ada_1.jpg": "Hazel/train-01"}).app.session_state["people"] = "Yours"
    visitor.app.session_state["photos"] = "Samples"
    assert "<strong>Ada<" in visitor.open("skin").html and "so this is a mistake" in visitor.html


def test_the_upload_page_offers_the_other_face_in_a_photo_to_recognise(visitor, sample):
    pair = np.hstack([read_photo(sample(name, "front-1")).pixels for name in ("Oak", "Hazel")])
    visitor.enrol({"Ada_1.jpg": "Hazel/train-01", "Bob_1.jpg": "Oak/train-01"})
    first = re.findall(
        "<strong>(.*?)<", visitor.send({"us.png": encode_picture(pair, "PNG")}, uploader=1).html
    )
    next(box for box in visitor.app.selectbox if "largest first" in box.label).set_value(2)
    assert sorted(first + re.findall("<strong>(.*?)<", visitor.run().html)) == ["Ada", "Bob"]
