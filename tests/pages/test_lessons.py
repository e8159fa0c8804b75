"""Each page opens on a sample, and its controls change what it shows."""

import json
import re

import pytest

from facelib.experiments.table1 import PAPER
from facelib.ui.server.networks import best_matcher
from facelib.ui.state.scoring import _of_samples


def pictures(visitor):
    return re.findall(r'src="(data:[^"]+)"', visitor.html)


def test_start_names_the_sample_and_calls_it_synthetic(visitor):
    visitor.open("start")
    assert "<strong>Hazel</strong>" in visitor.html and "synthetic" in visitor.html
    visitor.app.selectbox(key="sample").select("Oak")
    assert "<strong>Oak</strong>" in visitor.run().html


def test_the_chosen_photo_follows_the_visitor_from_page_to_page(visitor):
    for name, page in [("Oak", "pose_matching"), ("Alder", "recognition")]:
        visitor.open("start").app.selectbox(key="sample").select(name)
        visitor.run().open(page)
        assert visitor.app.selectbox(key="sample").value == name
    assert "<strong>Alder</strong>" in visitor.html


def test_upload_opens_with_an_example_that_is_not_enrolled(visitor):
    assert len(pictures(visitor)) == 6
    assert not visitor.workspace.shots


def test_face_model_turns_and_bends(visitor):
    def solids():
        return [each.proto.json for each in visitor.components("viewer")]

    flat, (bent, turned) = pictures(visitor.open("face_model")), solids()
    visitor.app.slider(key="trait-old").set_value(1.0)
    visitor.app.slider(key="model-slant").set_value(-60)
    assert pictures(visitor.run())[-1] != flat[-1]
    assert solids()[0] != bent and solids()[1] != turned
    visitor.press("Reset")
    assert solids()[0] == bent


def test_pose_matching_finds_the_true_slant_and_follows_its_sliders(visitor):
    before = pictures(visitor.open("pose_matching"))
    *found, truth = (float(angle.rstrip("°")) for angle in visitor.app.table[0].value["Slant"])
    assert found == pytest.approx([truth] * len(found), abs=10)
    threshold = visitor.app.slider(key="papermatching-canny-threshold")
    threshold.set_value(threshold.max)
    skin, _, edges = pictures(visitor.run())[11:14]
    assert skin == before[11] and edges != before[13]
    drawn = re.findall(r"<b>(-?\d+)°</b><span>found at (-?\d+)°", visitor.html)
    assert len(drawn) == 7 and all(abs(int(truth) - int(slant)) < 12 for truth, slant in drawn)


def test_a_fit_corrected_by_hand_serves_the_other_pages_of_that_visitor_only(visit):
    visitor, other = visit().open("pose_matching"), visit()
    automatic = visitor.workspace.sample("Hazel", "left-25-1").fit.pose.slant
    next(slider for slider in visitor.app.slider if slider.label == "Add slant").set_value(30)
    visitor.run().press("Keep this fit")
    assert f"turned by {automatic + 30:.0f}°" in visitor.open("start").html
    assert f"turned by {automatic:.0f}°" in other.open("start").html
    visitor.open("pose_matching").press("Back to the automatic fit")
    assert f"turned by {automatic:.0f}°" in visitor.open("start").html


def test_synthesis_relights_and_marks_unseen_skin(visitor):
    before = pictures(visitor.open("synthesis"))
    visitor.app.slider(key="x-2").set_value(1.0)
    assert pictures(visitor.run())[-1] != before[-1]
    visitor.app.slider(key="training-photos").set_value(1)
    marked = pictures(visitor.run())
    visitor.app.toggle(key="marked").set_value(False)
    assert pictures(visitor.run())[2] != marked[2]


def test_recognition_ranks_and_sets_its_rates_beside_the_papers(visitor):
    assert "<strong>Hazel</strong>" in visitor.open("recognition").html
    _of_samples(best_matcher()).table.outcome.result()
    paper, ours = sorted(
        (table.value for table in visitor.run().app.table), key=lambda t: "92.3%" not in t.values
    )
    assert paper.loc["A", "1 photo"] == f"{PAPER['A'][1]}%"
    assert float(ours.loc["A", "10 photos"].rstrip("%")) > 80
    kinds = [json.loads(chart.proto.spec)["data"][0]["type"] for chart in visitor.app.get("plotly_chart")]
    assert kinds == ["bar", "heatmap", "scatter", "scatter"]
    assert not any("accura" in text.value.lower() for text in [*visitor.app.markdown, *visitor.app.caption])
    visitor.app.button_group(key="test").set_value("C")
    assert "synthesise nothing" in visitor.run().app.caption[0].value


def test_without_the_networks_the_app_says_so_and_uses_the_papers_matcher(visit, monkeypatch, tmp_path):
    monkeypatch.setenv("FACELIB_MODELS", str(tmp_path))
    visitor = visit().enrol({"ada_1.jpg": "Alder/train-01"})
    assert "matcher works without them" in visitor.html
    assert list(visitor.workspace.gallery.people) == ["ada"]
    assert "cannot run without its networks" in visitor.open("pose_matching").html
