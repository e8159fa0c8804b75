import csv
import io
import json
import re
import shutil
from dataclasses import fields, replace
from functools import partial

import numpy as np
import pytest
from typer.testing import CliRunner

from facelib import SAMPLES, FacelibError, Matching, Method, Photo, delight_photo, match, read_photo
from facelib.cli.commands import app
from facelib.experiments import alterations, bench
from facelib.experiments.export import answers_table, as_csv, rates_table
from facelib.experiments.factors import FACTORS
from facelib.experiments.methods import every_method
from facelib.experiments.progress import quietly
from facelib.experiments.splits import split
from facelib.experiments.study import Study
from facelib.experiments.sweep import sweep
from facelib.experiments.table1 import TESTS, as_table1
from facelib.figures.experiments import curves, describe
from facelib.figures.mistakes import behind
from facelib.figures.report import report
from facelib.files.collections import Entry
from facelib.files.datasets import Conditions
from facelib.files.photos import encode_picture
from facelib.files.protocols import Row, read_rows
from facelib.recognition.by_synthesis import simplified
from facelib.recognition.interface import Probe, Recogniser
from facelib.settings import Assisting, Comparing, Experiment, Split, Synthesising, Vary

A = (Method.SYNTHESIS,)
BENCH = bench.Bench()
BLANK = encode_picture(np.full((64, 64, 3), 128, np.uint8))


def row(person, photo, role="", name=None):
    content = (
        photo if isinstance(photo, bytes) else (SAMPLES / "photos" / person / f"{photo}.jpg").read_bytes()
    )
    path = f"{person}/{photo if isinstance(photo, str) else 'made'}.jpg"
    return Row(Entry(path, partial(bytes, content), name or person), role)


THREE_EACH = [row(who, photo) for who in ("Elm", "Oak") for photo in ("front-1", "left-25-1", "right-25-1")]


def run(rows=THREE_EACH, **settings):
    return sweep(rows, Experiment(**{"methods": A} | settings), bench=BENCH)


def roles(rows, **settings):
    chosen, _ = split(rows, Experiment(**settings), BENCH, quietly)
    return [[row.entry.path[4:-4] for row in chosen if row.role == role] for role in ("enrol", "probe")]


HELP = [Vary(field.name.replace("_", "-")) for field in fields(Assisting)]
TURNED = [row(who, photo) for who in ("Elm", "Oak") for photo in ("front-1", "left-50-1")]


class Widest(Recogniser):
    def scores(self, probe):
        widths = np.array([np.ptp(person.views[0].fit.shape[:, 0]) for person in self.people])
        return -abs(widths - np.ptp(probe.fit.shape[:, 0]))


@pytest.mark.parametrize("vary", HELP)
def test_each_kind_of_help_changes_the_network_and_no_other_method(vary, network):
    done = run(TURNED, vary=vary, methods=("network", "combined", "skin"), split=Split.FRONTAL)
    different = {m: len({p.results.scores.tobytes() for p in done.curve(m).values()}) for m in done.methods}
    assert (different["network"], different["skin"]) == (2, 1) and not done.failures
    assert [point.settings == Assisting() for point in done.curve("combined").values()] == [False, True]
    assert run(TURNED, vary=vary).methods == ["synthesis", "network"]


def test_by_default_every_method_that_can_run_is_compared(request):
    assert run(methods=None).methods == [name for name in Method if name != "network"]
    request.getfixturevalue("network")
    done = run(methods=None)
    assert done.methods == every_method() and not done.failures
    assert len({trace.line.color for trace in curves(done).data}) == len(done.methods)


@pytest.mark.parametrize("words", [[], ["--method", "network"], ["--vary", "mirror", "--method", "combined"]])
def test_without_the_network_only_asking_for_it_is_refused(words, people_folder):
    result = CliRunner().invoke(app, ["evaluate", str(people_folder), "--gallery", "2", *words])
    said = f"{result.output} {result.exception}"
    assert result.exit_code == bool(words) and ("FACELIB_NETWORK is none" in said or not words)


def test_a_missing_network_leaves_the_other_methods():
    done = run(methods=("network", "skin"))
    assert done.methods == ["skin"] and "no identity network" in dict(done.failures)["network"]


def test_a_users_class_goes_wherever_a_name_does():
    done = run(methods=(Widest, "skin"), vary=Vary.COHORT)
    assert done.methods == [Widest, "skin"] and done.settings["methods"] == "Widest skin"
    assert set(rates_table(done).method) == set(answers_table(done).method) == {"Widest", "skin"}
    point = done.curve(Widest)["on"]
    assert b"Widest" in report(done) and behind(point, 0)
    study = Study(tuple(point.gallery.enrolments()), point.results.cases)
    assert np.array_equal(study.run(Widest).scores, point.results.scores)


def test_a_misspelt_method_and_two_of_one_name_are_refused():
    with pytest.raises(FacelibError, match="Choose from"):
        run(methods=("skn",))
    with pytest.raises(FacelibError, match="same name"):
        run(methods=(type("skin", (Widest,), {}), "skin"))


@pytest.mark.parametrize("vary", [vary for vary in Vary if vary not in HELP])
def test_three_photos_a_person_are_enough_for_every_factor(vary):
    done = run(vary=vary)
    assert (
        done.points
        and not done.failures
        and len(done.levels) > (vary not in ("gallery", "dimensions", "nothing"))
    )
    assert bool(done.caveats) == (vary in (Vary.REPOSED, Vary.RELIT))
    for point in done.points:
        enrolled = {view.digest for _, view in point.gallery.enrolments()}
        assert not enrolled & {case.view.digest for case in point.results.cases if case.view}
    assert behind(done.points[-1], 0)
    curve = done.curve(done.methods[-1]).values()
    if len(curve) > 1 + ("all" in done.levels):
        assert len({point.results.scores.tobytes() for point in curve}) > 1


def test_one_photo_a_person_gives_copies_that_say_where_they_came_from():
    done = run(THREE_EACH[::3], vary=Vary.RELIT)
    assert len(done.points[0].results.cases) == 2 * 21 and done.points[0].results.rate() > 80
    assert b"from the training photos themselves" in report(done)
    assert b"from the training photos themselves" not in report(run(vary=Vary.RELIT))


def test_every_switch_of_skin_can_be_varied():
    assert {Vary(field.name) for field in fields(Comparing)} <= FACTORS.keys() == set(Vary)


def test_each_split_takes_the_photos_that_it_says():
    rows = [
        row("Oak", p) for p in ("down-1", "front-1", "left-50-1", "left-50-2", "right-50-1", "right-50-2")
    ]
    assert roles(rows, split=Split.FIRST, training=1)[0] == ["down-1"]
    assert roles(rows, split=Split.FRONTAL, training=2)[0] == ["front-1", "down-1"]
    assert {photo[:4] for photo in roles(rows)[0]} == {"fron", "left", "righ"}
    assert list(map(len, roles(rows, training=20))) == [5, 1]
    assert list(map(len, roles(rows, training=1, tests=2))) == [1, 2]
    draws = [roles(rows, split=Split.RANDOM, seed=seed) for seed in (0, 0, 1, 2)]
    assert draws[0] == draws[1] and draws[0] != draws[2] != draws[3]


@pytest.mark.parametrize("how", Split)
def test_a_copy_in_another_format_or_under_another_name_is_never_both_sides(how):
    again = encode_picture(read_photo(SAMPLES / "photos/Oak/front-1.jpg").pixels)
    rows = [row("Oak", "front-1", "enrol"), row("Oak", "up-1", "probe"), row("Elm", "front-1", "enrol")]
    done = run([*rows, row("Oak", again, "probe"), row("Elm", again, "probe")], split=how)
    (point,) = done.points
    assert len(done.refusals) == 2 and len(point.results.cases) == 1
    assert point.results.cases[0].view.digest not in {view.digest for _, view in point.gallery.enrolments()}


def test_a_photo_with_no_face_is_a_miss_that_can_be_looked_at():
    done = run([*THREE_EACH, row("Oak", BLANK)], vary=Vary.SLANT, training=2)
    point = done.at("all")[Method.SYNTHESIS]
    assert point.rate.value == pytest.approx(200 / 3)
    assert behind(point, int(point.results.hits.argmin()))[0].picture[160, 160, 0] == 128


@pytest.mark.parametrize("vary", [Vary.TRAINING, Vary.GALLERY, Vary.NOISE, Vary.POSE_ERROR, Vary.BASIS])
def test_a_photo_with_no_face_is_a_miss_at_every_level(vary):
    for point in run([*THREE_EACH, row("Oak", BLANK)], vary=vary, training=2).points:
        (blank,) = (i for i, case in enumerate(point.results.cases) if case.name == "Oak/made.jpg")
        assert not point.results.hits[blank] and point.rate.value < 67


@pytest.mark.parametrize("vary", [Vary.SLANT, Vary.LIGHT])
def test_a_miss_counts_at_its_known_angle_and_is_owned_up_to_without_one(vary):
    blank = row("Oak", BLANK)
    assert "no angle" in describe(run([*THREE_EACH, blank], vary=vary, training=2))
    posed = Row(replace(blank.entry, conditions=Conditions(slant=90, tilt=0, light_left=180)), "")
    done = run([*THREE_EACH, posed], vary=vary, training=2)
    assert done.at(done.levels[-1])[Method.SYNTHESIS].rate.value == 0 and "no angle" not in describe(done)


def test_no_photo_is_fitted_twice(monkeypatch):
    fitted, mine = [], bench.Bench()
    monkeypatch.setattr(bench, "match", lambda photo, how: fitted.append(photo.digest) or match(photo, how))
    rows = [*THREE_EACH, row("Oak", BLANK), row("Oak", "front-1", name="Ash")]
    for vary in Vary.TRAINING, Vary.NOISE, Vary.NOISE, Vary.POSE_ERROR:
        sweep(rows, Experiment(vary, A, training=2), bench=mine)
    assert len(fitted) == len(set(fitted)) == 7 + 2 * 4


def test_the_seed_decides_the_result():
    def scores(seed):
        return (
            sweep(THREE_EACH, Experiment(Vary.POSE_ERROR, A, seed=seed), bench=BENCH)
            .points[-1]
            .results.scores
        )

    assert (scores(1) == scores(1)).all() and (scores(1) != scores(2)).any()


@pytest.mark.filterwarnings("ignore:.*input task iterator")
def test_progress_rises_to_the_end_and_can_stop_the_work():
    shares = []
    sweep(THREE_EACH, Experiment(Vary.BLUR, A), bench=BENCH, progress=lambda n, of: shares.append(n / of))
    assert shares == sorted(shares) and shares[-1] == 1

    def stop(done, total):
        raise InterruptedError

    asked, view = [], BENCH.view(THREE_EACH[0].entry, Matching())
    slow = bench.Bench(lambda entry, settings: asked.append(entry.photo()) or view)
    with pytest.raises(InterruptedError):
        sweep(THREE_EACH * 2000, bench=slow, progress=stop)
    assert len(asked) < 6000


def test_a_method_that_cannot_run_leaves_the_others():
    done = run(THREE_EACH[:3], methods=(Method.FISHERFACES, Method.SYNTHESIS))
    assert done.methods == [Method.SYNTHESIS] and done.failures[0][0] == Method.FISHERFACES
    assert b"could not run" in report(done)
    with pytest.raises(FacelibError, match="another to test with"):
        run(THREE_EACH[:1])


def test_table_1_has_the_papers_counts():
    done = sweep(read_rows(SAMPLES / "protocol.csv"), as_table1(Experiment(gallery=2, tests=2)), bench=BENCH)
    assert (done.methods, done.levels) == (list(TESTS.values()), [1, 3, 7, 9, 10])


@pytest.fixture(scope="module")
def probe(sample):
    return Probe(photo := read_photo(sample("Oak", "front-1")), match(photo))


def test_copies_have_the_pose_and_the_light_that_they_claim(probe):
    pose = match(Photo("", alterations.reposed(probe, 30, -20))).pose
    assert (pose.slant, pose.tilt) == pytest.approx((30, -20), abs=8)
    assert delight_photo(Photo("", alterations.relit(probe, -50, 20))).light.angles == pytest.approx(
        (-50, 20), abs=15
    )


def test_a_pose_error_is_as_large_as_it_says(probe):
    wrong, right = alterations.misfitted(probe.fit, 10, np.random.default_rng(0)).pose, probe.fit.pose
    assert np.hypot(wrong.slant - right.slant, wrong.tilt - right.tilt) == pytest.approx(10)


def test_the_wire_frame_is_near_the_dense_mesh_but_not_it(probe):
    moved = np.linalg.norm(
        simplified(probe.fit, Synthesising(wire_frame=True)).shape - probe.fit.shape, axis=1
    )
    assert 0.5 < np.median(moved[moved > 0]) < 5


def test_names_stay_text_and_the_report_stands_alone():
    names = {"Elm": "=1+1", "Oak": "</script><b>x</b>"}
    rows = [Row(replace(each.entry, person=names[each.entry.person]), "", "<i>g</i>") for each in THREE_EACH]
    done = sweep(rows, Experiment(methods=A, seed=4321), bench=BENCH, source="@<u>", synthetic=True)
    answers, rates = (
        list(csv.DictReader(io.StringIO(as_csv(table(done)).decode("utf-8-sig"))))
        for table in (answers_table, rates_table)
    )
    assert {line["person"] for line in answers} == {"'=1+1", names["Oak"]}
    assert (rates[0]["source"], rates[0]["seed"], rates[0]["synthetic"]) == ("'@<u>", "4321", "True")

    body = report(done, done).decode().rpartition("</head>")[2]
    assert "4321" in body and "synthetic" in body and "accura" not in body
    assert "\\u0026lt;b\\u0026gt;x" in body or "&lt;b&gt;x" in body
    assert not re.search(r"<[biu]>|\\u003c[biu]\\u003e|https?:|data:image", body)


def test_the_command_takes_a_zip_and_writes_its_files(tmp_path, people_folder):
    archive, table, page = (
        shutil.make_archive(tmp_path / "p", "zip", people_folder),
        tmp_path / "t.csv",
        tmp_path / "r.html",
    )
    words = ["evaluate", archive, "--table1", "--json", "--csv", str(table)]
    result = CliRunner().invoke(app, [*words, "--report", str(page)], catch_exceptions=False)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0 and [line["level"] for line in lines] == [1, 2] * 3
    assert all(line["low"] <= line["rate"] <= line["high"] for line in lines)
    assert len(table.read_text().splitlines()) == 7 and page.read_text("utf-8").startswith("<!doctype html>")
    assert CliRunner().invoke(app, [*words, "--report", archive]).exit_code == 2
