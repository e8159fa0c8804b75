import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facelib
from facelib import Answer, Decision, FacelibError, Gallery, Method, Photo, Recogniser, read_photo
from facelib.recognition.methods import built_in
from facelib.recognition.naming import Candidate, Thresholds, against

PAPERS = ("synthesis", "mean-texture", "eigenfaces", "fisherfaces")


def decision(*evidence, doubt=None):
    return Decision(tuple(map(Candidate, ("Ada", "Bob", "Cy"), evidence)), Thresholds(2.0, 0.5), doubt)


@pytest.mark.parametrize(
    ("made", "answer", "words"),
    [
        (decision(2.0, 0.9), Answer.NAMED, "Ada"),
        (decision(9.0), Answer.NAMED, "Ada"),
        (decision(1.9, 0.4), Answer.UNSURE, "not sure, perhaps Ada"),
        (decision(9.0, 8.5, 3.0), Answer.UNSURE, "not sure, perhaps Ada or Bob"),
        (decision(9.0, doubt="it is dark"), Answer.UNSURE, "not sure, perhaps Ada"),
        (decision(-3.0, doubt="it is dark"), Answer.UNSURE, "not sure"),
        (decision(0.4, 0.3), Answer.NOT_ENROLLED, "not enrolled"),
    ],
)
def test_there_are_three_answers_and_only_one_has_a_person(made, answer, words):
    assert (made.answer, str(made), made.person) == (answer, words, "Ada" if answer is Answer.NAMED else None)


def test_a_tie_says_who_tied():
    assert "Ada and Bob tie" in decision(9.0, 8.5, 3.0).reason


@given(st.floats(-5, 5), st.floats(1e-6, 1))
def test_a_score_that_falls_short_never_reads_as_enough(threshold, gap):
    score, needed = map(float, against(threshold - gap, threshold, 1))
    assert score < needed


@pytest.mark.parametrize("network", [True, False])
def test_ten_times_the_gallery_needs_one_more_of_evidence(network):
    one, few, many, more = (Thresholds.of(views, network=network) for views in (1, 20, 200, 2000))
    assert one == few and few.perhaps < few.name < many.name == pytest.approx(more.name - 1, abs=0.011)
    assert Thresholds.of(2, views_each=10, network=network).name == pytest.approx(one.name + 1, abs=0.011)


@pytest.mark.parametrize("method", PAPERS)
def test_no_method_names_or_accepts_a_stranger(gallery, sample, method):
    for stranger in ("Fir", "Hazel", "Willow"):
        match = gallery.identify(photo := sample(stranger, "front-1"), method)
        assert match.person is None
        assert not gallery.verify(match.ranking[0].person, photo, method).accepted
    assert gallery.identify(sample("Oak", "front-1"), method).person == "Oak"


class Alphabetical(Recogniser):
    def scores(self, probe):
        return -np.argsort(np.argsort([person.name for person in self.people])).astype(float)


def test_a_users_class_ranks_but_cannot_give_a_wrong_name(gallery, sample):
    right, wrong = (gallery.identify(sample(name, "front-1"), Alphabetical) for name in ("Alder", "Oak"))
    assert right.person == wrong.ranking[0].person == "Alder"
    assert (wrong.person, wrong.perhaps) == (None, ("Oak",))
    assert "Alphabetical ranks Alder first" in wrong.decision.reason


def test_a_users_template_is_stored_and_not_made_again(gallery, sample):
    class Brightness(Recogniser):
        made = 0

        @classmethod
        def template_key(cls):
            return "brightness-1"

        @classmethod
        def make_template(cls, view):
            cls.made += 1
            return {"mean": view.photo.pixels.mean((0, 1))}

        def scores(self, probe):
            means = np.array([self.template(person.views[0])["mean"] for person in self.people])
            return -np.linalg.norm(means - probe.photo.pixels.mean((0, 1)), axis=1)

    own = Gallery.from_bytes(gallery.to_bytes())
    first = own.identify(sample("Oak", "front-1"), Brightness).ranking
    assert Gallery.from_bytes(own.to_bytes()).identify(sample("Oak", "front-1"), Brightness).ranking == first
    assert Brightness.made == len(gallery.people)


def test_the_manuals_names_are_found_and_wrong_options_are_refused(gallery):
    assert set(Method) <= set(built_in())
    with pytest.raises(FacelibError, match="Choose from combined"):
        gallery.recogniser("guess")
    with pytest.raises(FacelibError, match="no options of synthesis"):
        gallery.recogniser("synthesis", facelib.Comparing())


def test_several_people_are_enrolled_from_one_photo_and_named_in_another(sample):
    def group(photo, *names):
        return Photo("group", np.hstack([read_photo(sample(name, photo)).pixels for name in names]))

    left, right = sorted(facelib.find_faces(group("train-01", "Elm", "Oak")), key=lambda face: face.box)
    two = Gallery.from_bytes(Gallery().enrol("Elm", left).enrol("Oak", right).to_bytes())
    matches = two.identify_all(group("front-1", "Oak", "Hazel", "Elm"))
    assert [match.face for match in matches] == [1, 2, 3]
    assert [match.person for match in sorted(matches, key=lambda match: match.box)] == ["Oak", None, "Elm"]
    assert two.identify_all(Photo("wall", np.full((200, 200, 3), 128, np.uint8))) == []
