"""One decision on every page, and what the app says of the identity network."""

import re

import pytest

from facelib.recognition.gallery import Gallery
from facelib.recognition.naming import Candidate, Decision, Thresholds

THREE = {"Ada_1.jpg": "Hazel/train-01", "Bob_1.jpg": "Oak/train-01", "Cy_1.jpg": "Alder/train-01"}


def verdict(visitor):
    return re.search(r'<div class="verdict (\w+)".*?<strong>(.*?)<', visitor.html).groups()


@pytest.mark.parametrize("photo", ["Hazel/left-25-1", "Hazel/right-50-1", "Rowan/front-1", "Elm/front-1"])
def test_every_page_gives_the_same_answer(visitor, finished_jobs, photo):
    first = verdict(visitor.enrol(THREE).open("start").send({"who.jpg": photo}))
    assert first[1] not in ({"Bob", "Cy"} if "Hazel" in photo else {"Ada", "Bob", "Cy"})
    for page in ("skin", "fisherfaces", "recognition"):
        assert verdict(visitor.open(page)) == first and " first, with a score of " in visitor.html
    for test in "BC":
        visitor.app.button_group(key="test").set_value(test)
        assert verdict(visitor.run()) == first and f"Test {test} ranks" in visitor.html


@pytest.mark.parametrize(
    ("evidence", "tone", "answer", "words"),
    [
        ((19, 0), "good", "Hazel", "A strong match"),
        ((3.3, 0), "good", "Hazel", "Only just enough"),
        ((2, 0), "bad", "Not sure, perhaps Hazel", "comes nearest"),
        ((9, 8.8), "bad", "Not sure, perhaps Hazel or Oak", "Hazel and Oak tie"),
        ((0, -1), "plain", "Not enrolled", "comes nearest"),
    ],
)
def test_the_answers_look_different(visitor, monkeypatch, evidence, tone, answer, words):
    decision = Decision(tuple(map(Candidate, ("Hazel", "Oak"), evidence)), Thresholds(3, 1))
    monkeypatch.setattr(Gallery, "decide", lambda gallery, face: decision)
    assert verdict(visitor.open("start")) == (tone, answer) and words in visitor.html


def test_the_lack_of_a_network_is_told_once_a_visit(visitor):
    assert "no identity network" in visitor.html
    for page in ("start", "upload"):
        assert "no identity network" not in visitor.open(page).html


def test_start_shows_the_networks_evidence(network, visit):
    visitor = visit()
    assert "no identity network" not in visitor.html
    assert "no network" not in visitor.open("start").app.get("plotly_chart")[0].proto.spec


def test_an_unusable_network_is_a_message(visit, monkeypatch, tmp_path):
    (path := tmp_path / "mine.onnx").write_text("not a network")
    monkeypatch.setenv("FACELIB_NETWORK", str(path))
    assert visit().open("start").html.count("FACELIB_NETWORK names") == 1
