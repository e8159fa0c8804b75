"""Settings in the address, things to try, and the tour."""

from dataclasses import replace

import pytest

from facelib.ui.tour import STOPS

LESSONS = ("start", "face_model", "pose_matching", "synthesis", "recognition", "scan", "delighting")
LESSONS += ("fisherfaces", "skin")


def address(visitor):
    return {
        key: value[0] if isinstance(value, list) else value for key, value in visitor.app.query_params.items()
    }


def follow(visitor, page, query):
    visitor.app.switch_page(f"pages/{page}.py").query_params.update(query)
    return visitor.run()


def unmet(visitor):
    """What was asked of controls that the page does not have."""
    return {key: text for key, text in visitor.app.session_state["asked"].items() if text}


def test_a_link_gives_another_visitor_the_same_lesson(visit):
    teacher = visit().open("skin")
    assert not address(teacher)
    teacher.app.selectbox(key="sample").select("Oak")
    teacher.app.slider(key="comparing-slide").set_value(2)
    teacher.app.toggle(key="comparing-colour").set_value(False)
    assert address(teacher.run()) == {"sample": "Oak", "comparing-slide": "2", "comparing-colour": "off"}
    assert follow(visit(), "skin", address(teacher)).html == teacher.html


@pytest.mark.parametrize("nonsense", ["", "nan", "-1", "1e99", "2.5", "<b>", "../Oak"])
def test_a_link_with_nonsense_opens_with_the_defaults(visit, nonsense):
    keys = ("sample", "photo", "comparing-slide", "comparing-colour", "against", "patch", "tour")
    visitor = follow(visit(), "skin", dict.fromkeys(keys, nonsense))
    assert visitor.html == visit().open("skin").html and not address(visitor)


def test_nothing_of_a_visitors_own_goes_in_the_address(visitor, finished_jobs):
    visitor.enrol({"ada_1.jpg": "Hazel/train-01", "ada_2.jpg": "Hazel/train-02", "bob_1.jpg": "Oak/train-01"})
    for page in LESSONS:
        for box in visitor.open(page).app.selectbox:
            if any("bob" in option for option in box.options) and not box.key.startswith("own-photo"):
                box.select_index(1)
        assert not address(visitor.run())


@pytest.mark.parametrize("page", LESSONS)
def test_each_thing_to_try_sets_controls_of_its_page(visitor, page, finished_jobs):
    tries = [button.label for button in visitor.open(page).app.button if str(button.key).startswith("try-")]
    assert len(tries) in (2, 3) and visitor.app.header[-1].value == "Where it breaks"
    addresses = []
    for label in tries:
        addresses.append(address(visitor.press(label)))
        assert addresses[-1] and not unmet(visitor)
    assert all(addresses.count(each) == 1 for each in addresses)


def test_the_tour_has_a_stop_in_every_lesson_and_can_be_left(visitor):
    assert tuple(stop.page for stop in STOPS) == (*LESSONS[:-1], "network", "skin", "network")
    visitor.open("start").press("Take the five-minute tour")
    assert address(visitor) == {"tour": "1", "photo": "left-50-1"}
    assert address(visitor.press("End the tour")) == {"photo": "left-50-1"}


def test_a_thing_to_try_says_what_to_look_for_and_leaves_nothing_of_the_last(visitor, finished_jobs):
    visitor.open("fisherfaces").press("Open the door").press("Do without 3D")
    assert address(visitor) == {"judge": "eigenfaces"} and "two heaps" in visitor.app.toast[0].value


def test_a_link_keeps_the_iteration_and_the_tab(visit, finished_jobs):
    teacher = visit().open("delighting")
    teacher.app.slider(key="round").set_value(1)
    assert address(teacher.run()) == {"round": "1"}
    assert "albedo after round 1" in follow(visit(), "delighting", {"round": "1"}).html
    student = follow(visit(), "face_model", {"tab": "Identity"})
    assert student.app.session_state["tab"] == "Identity" and address(student) == {"tab": "Identity"}


def test_the_address_says_whether_the_samples_are_shown(visitor):
    visitor.enrol({"ada_1.jpg": "Hazel/train-01"}).open("start")
    visitor.app.button_group(key="photos").set_value("Samples")
    visitor.run().app.selectbox(key="sample").select("Oak")
    assert address(visitor.run()) == {"photos": "Samples", "people": "Samples", "sample": "Oak"}
    visitor.app.button_group(key="photos").set_value("Yours")
    assert not address(visitor.run())


def test_after_the_tour_an_own_photo_meets_the_visitors_own_people(visitor):
    def tour():
        return visitor.open("start").press("Take the five-minute tour").press("End the tour")

    visitor.enrol({"Ada_1.jpg": "Hazel/train-01", "Bob_1.jpg": "Oak/train-01"})
    assert "<strong>Ada</strong>" in tour().send({"who.jpg": "Hazel/front-1"}).html
    tour().open("upload").send({"who.jpg": "Oak/front-1"}, uploader=1).press("See how it decided")
    assert "<strong>Bob</strong>" in visitor.html and visitor.app.title[0].value != "Upload"


def test_the_tour_says_that_a_sample_was_changed_and_can_undo_it(visitor):
    space = visitor.workspace
    shot = space.sample("Hazel", "left-50-1")
    space.put(shot, shot.corrected(shot.fit.moved(replace(shot.fit.pose, slant=0))))
    visitor.open("start").press("Take the five-minute tour")
    assert "the fit that you made by hand" in visitor.html and "turned by 0°" in visitor.html
    visitor.press("Undo my changes")
    assert "by hand" not in visitor.html and f"turned by {abs(shot.fit.pose.slant):.0f}°" in visitor.html
