import re
import threading

import pytest

from facelib.figures import charts
from facelib.settings import Vary
from facelib.ui.lessons.lab import running, sources

PHOTOS = {
    f"{name}_{number}.jpg": f"{sample}/train-0{number}"
    for name, sample in (("Ada", "Elm"), ("Bob", "Oak"))
    for number in (1, 2, 3)
}


def finished(visitor):
    lab = visitor.app.session_state["lab"]
    if lab.job:
        lab.job.outcome.exception()
        visitor.run()
    return lab.run


def choose(visitor, key, value):
    visitor.app.session_state[key] = value
    return visitor.run()


@pytest.fixture
def student(visitor):
    finished(visitor.open("experiments"))
    return visitor


def test_it_opens_with_a_run_that_is_labelled_synthetic_and_two_can_be_compared(student):
    assert "These people are synthetic" in student.html and "accura" not in student.html
    student.press("Pin this run").press("The paper's Table 1")
    assert finished(student).levels == [1, 3, 7, 9, 10]
    assert "vary was slant, and is training" in student.html


def test_a_thing_to_try_runs_at_once_on_the_samples(student):
    assert "Nothing of yours is here yet" in choose(student, sources.KEY, "Yours").html
    assert finished(student.press("Turn the fit wrong")).experiment.vary == Vary.POSE_ERROR


def test_the_networks_factors_say_why_they_cannot_run_and_then_run(student, request):
    assert "Align in 2D" not in [button.label for button in student.app.button]
    finished(choose(student, "lab-vary", Vary.MIRROR).press("Run"))
    assert re.search(r'class="notice bad"[^<]*There is no identity network', student.html)
    request.getfixturevalue("network")
    run = finished(student.run().press("Align in 2D"))
    assert (run.methods, run.levels) == (["network"], ["2D", "3D"])


def test_uploads_keep_their_fits_and_stay_with_their_visitor(student, visit):
    choose(student.enrol(PHOTOS).open("experiments"), sources.KEY, "Yours")
    run = finished(student.press("Run"))
    views = {shot.view for shot in student.workspace.shots.values()}
    assert not run.caveats and {case.view for case in run.points[0].results.cases} < views
    assert "Ada" not in repr(finished(visit().open("experiments")).points[0].results.people)


def test_an_uploaded_protocol_cannot_name_a_file_on_the_server(student, sample):
    table = f"file,person,role\nAda_1.jpg,Ada,enrol\nAda_2.jpg,Ada,probe\n{sample('Oak', 'up-1')},Ada,probe\n"
    choose(student, sources.KEY, sources.FILES).send(PHOTOS | {"p.csv": table.encode()})
    run = finished(student.press("Run"))
    assert [bool(case.view) for case in run.points[0].results.cases] == [True, False]
    assert "not among the files that came with the protocol" in student.html


def test_a_run_can_be_stopped_and_the_last_one_stays(student, monkeypatch):
    def endless(*arguments, progress, **options):
        while not threading.Event().wait(0.01):
            progress(1, 2)

    monkeypatch.setattr(running, "sweep", endless)
    before = finished(student)
    job = choose(student, "seed", 1).press("Run").app.session_state["lab"].job
    try:
        assert finished(student.press("Stop")) is before
        assert job.outcome.exception(60)
    finally:
        job.stop()


def test_one_photo_each_is_pointed_to_the_synthetic_copies(student):
    student.enrol({"Ada_1.jpg": "Elm/train-01", "Bob_1.jpg": "Oak/train-01"}).open("experiments")
    assert "on synthetic copies." in choose(student, sources.KEY, "Yours").html


def test_someone_with_no_test_photo_has_no_row_among_the_similarities(student):
    choose(student.enrol(PHOTOS | {"Cy_1.jpg": "Hazel/train-01"}).open("experiments"), sources.KEY, "Yours")
    matrix = charts.similarity(finished(student.press("Run")).points[0].results).data[0]
    assert (matrix.x, matrix.y) == (("Ada", "Bob", "Cy"), ("Ada", "Bob"))


def test_files_outlast_a_visit_to_another_page(student):
    before = finished(choose(student, sources.KEY, sources.FILES).send(PHOTOS).press("Run"))
    student.open("face_model").open("experiments")
    assert "Still here: 6 files" in student.html and "earlier run" not in student.html
    again = finished(student.press("Run"))
    assert again is not before and again.source == "6 files"
    assert "earlier run" in student.press("Remove these files").html and "Still here" not in student.html


def test_results_are_outdated_once_the_photos_change(student):
    choose(student.enrol(PHOTOS).open("experiments"), sources.KEY, "Yours")
    finished(student.press("Run"))
    assert "earlier run" not in student.press("Pin this run").html
    student.enrol({"Cy_1.jpg": "Hazel/train-01"}).open("experiments")
    assert f"earlier run: {running.PHOTOS_CHANGED}" in student.html
    finished(student.press("Run"))
    assert "earlier run" not in student.html and f"pinned run: {running.PHOTOS_CHANGED}" in student.html
