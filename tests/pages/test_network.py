"""The lesson on the identity network, with one and without."""

import re

import pytest


def verdicts(visitor):
    return re.findall("<strong>(.*?)<", visitor.html)


def test_without_a_network_it_says_so_and_shows_the_rest(visitor):
    html = visitor.open("network").html
    assert "this page has no cosines" in html and not re.search(r"cosine -?\d", html)
    assert (
        'alt="Frontalised"' in html
        and "z-score of" in html
        and "the network" not in html.split("Alone,")[1][:90]
    )
    assert verdicts(visitor) == ["Hazel", "Hazel"]
    top, stranger = verdicts(visitor.press("Make them a stranger"))
    assert top == "Hazel" and stranger.startswith("Not ")


def test_with_a_network_each_switch_changes_the_cosines_and_not_the_answer(visitor, network):
    html, answers = visitor.open("network").html, verdicts(visitor)
    assert "no cosines" not in html and len(re.findall(r"cosine -?\d", html)) == 4
    charts = {visitor.app.get("plotly_chart")[0].proto.spec}
    for key in ("mirror", "frontalise", "synthesise", "exposure", "align-3d"):
        visitor.app.toggle(key=f"assisting-{key}").set_value(False)
        charts.add(visitor.run().app.get("plotly_chart")[0].proto.spec)
    assert len(charts) == 6 and visitor.html.count("switched off") == 3 and verdicts(visitor) == answers


def test_hiding_part_of_the_face_changes_the_sum_and_gives_no_second_verdict(visitor):
    def z_score():
        return float(re.search(r"z-score of (-?\d+\.\d)", visitor.html)[1])

    visitor.open("network")
    whole = z_score()
    assert "With 50% of the face hidden" in visitor.press("Add the two up").html
    assert z_score() < whole and verdicts(visitor) == ["Hazel"]


def test_a_frontal_photo_is_not_turned(visitor):
    assert "not needed" not in visitor.open("network").html
    assert visitor.press("Face the camera").html.count("not needed") == 2


@pytest.mark.parametrize("photo", ["Oak/front-1", "Hazel/front-1"])
def test_with_one_person_of_the_visitors_it_agrees_with_start(visitor, network, photo):
    visitor.enrol({"Ada_1.jpg": "Oak/train-01"}).open("start").send({"who.jpg": photo})
    (answer,) = verdicts(visitor)
    assert verdicts(visitor.open("network")) == [answer, answer] and "Is it Ada?" in visitor.html
