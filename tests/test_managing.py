"""`facelib list`, `rename` and `remove`."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from facelib import FacelibError
from facelib.cli.commands import app


@pytest.fixture
def run(tmp_path, gallery):
    gallery.save(path := tmp_path / "people.gallery")

    def run(command, *words):
        done = CliRunner().invoke(app, [command, str(path), *words, "--json"], catch_exceptions=False)
        return (
            [json.loads(line) for line in done.stdout.splitlines()] if not done.exit_code else done.exit_code
        )

    return run


def photos(run):
    return {line["person"]: line["photos"] for line in run("list")}


def test_people_are_renamed_merged_and_removed(run):
    assert run("rename", "Oak", "oak") == [{"person": "oak", "was": "Oak", "files": 3, "merged": False}]
    assert run("rename", "Elm", "MAPLE") == [{"person": "Maple", "was": "Elm", "files": 3, "merged": True}]
    assert run("remove", "Alder") == [{"person": "Alder", "removed": 3}]
    assert photos(run) == {"Maple": 6, "oak": 3}


def test_a_source_is_chosen_by_its_file_or_its_id(run):
    first, *_ = run("list", "Oak", "--sources")
    assert (first["source"], first["kind"], first["role"]) == ("Oak/train-01.jpg", "photo", "enrolled")
    run("rename", "--source", first["id"], "Yew")
    run("remove", "Elm", "--source", "train-02.jpg")
    run("remove", "--source", "Maple/train-02.jpg")
    assert photos(run) == {"Alder": 3, "Elm": 2, "Maple": 2, "Yew": 1, "Oak": 2}


def test_what_is_unclear_changes_nothing(run):
    before = photos(run)
    for words, why in ((["Elm", "oak"], "There is 'Oak'"), (["--source", "train-01.jpg"], "several sources")):
        with pytest.raises(FacelibError, match=why):
            run("remove", *words)
    assert run("remove") == run("rename", "Oak") == run("rename", "Oak", " ") == 2
    assert photos(run) == before


def test_two_faces_are_merged_only_by_force(run, network, monkeypatch):
    def evidence(view, others):
        return np.array([9 if other.name[:3] == view.name[:3] else -9 for other in others])

    monkeypatch.setattr("facelib.recognition.merging.evidence", evidence)
    run("rename", "--source", "Oak/train-01.jpg", "Yew")
    assert run("rename", "Yew", "Oak")[0]["merged"]
    with pytest.raises(FacelibError, match="someone other than Oak"):
        run("rename", "Elm", "Oak")
    assert run("rename", "Elm", "Oak", "--force")[0]["merged"]
