import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from typer.testing import CliRunner

from facelib import SAMPLES, read_scan
from facelib.cli.commands import app
from facelib.model.head import head


def run(*words):
    result = CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def in_a_process(*words):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)


@pytest.mark.parametrize("matcher", ["default", "paper"])
def test_bad_files_are_named_and_the_rest_go_on(tmp_path, sample, matcher):
    (tmp_path / "empty.jpg").touch()
    files = [tmp_path / "empty.jpg", sample("Oak", "left-25-1"), tmp_path / "missing.jpg"]
    status, lines = run("pose", *files, "--matcher", matcher)
    assert (status, [line["file"] for line in lines]) == (1, list(map(str, files)))
    assert ["error" in line for line in lines] == [True, False, True]
    assert lines[1]["slant"] == pytest.approx(25, abs=15)


def test_enrol_adds_to_a_gallery_and_identify_reads_it(tmp_path, people_folder, sample):
    archive, gallery = shutil.make_archive(tmp_path / "people", "zip", people_folder), tmp_path / "g"
    assert run("enrol", gallery, archive)[0] == 0
    (tmp_path / "more" / "[b]=1+1").mkdir(parents=True)
    shutil.copy(sample("Fir", "train-01"), tmp_path / "more" / "[b]=1+1")
    (tmp_path / "more" / "[b]=1+1" / "bad.jpg").write_text("not a picture")
    assert run("enrol", gallery, tmp_path / "more")[0] == 1

    status, lines = run("identify", gallery, sample("Elm", "right-25-1"), sample("Fir", "front-1"))
    assert (status, [line["person"] for line in lines]) == (0, ["Elm", "[b]=1+1"])
    assert len(lines[0]["ranking"]) == 5
    assert (
        "[b]=1+1" in CliRunner().invoke(app, ["identify", str(gallery), str(sample("Fir", "front-1"))]).stdout
    )


def test_identify_all_boxes_every_face_in_the_files_own_pixels(tmp_path, gallery, sample):
    party, exif = Image.new("RGB", (4500, 1500)), Image.Exif()
    for place, name in enumerate(("Elm", "Hazel", "Oak")):
        party.paste(Image.open(sample(name, "front-1")).resize((1500, 1500)), (1500 * place, 0))
    exif[0x0112] = 6  # As a phone saves it: on its side, with a note of which way is up.
    party.transpose(Image.ROTATE_90).save(photo := tmp_path / "party.jpg", exif=exif)
    gallery.save(file := tmp_path / "g")
    status, lines = run("identify", file, photo, "--all")
    places = {(line["box"][0] + line["box"][2] / 2) // 1500: line["person"] for line in lines}
    assert (status, len(lines), places) == (0, 3, {0: "Elm", 1: None, 2: "Oak"})
    assert all(
        400 < line["box"][2] < 1200 and (line["answer"] == "named") == bool(line["person"]) for line in lines
    )
    assert [run("identify", file, photo, "--face", line["face"])[1][0] for line in lines] == lines
    assert run("identify", file, photo, "--all", "--face", 2)[0] == 2


def test_fetch_says_why_there_is_no_network():
    done = in_a_process("-m", "facelib", "fetch")
    assert done.returncode == 1 and "FACELIB_NETWORK is none" in done.stderr


def test_evaluate_counts_a_refusal_as_a_miss_and_leaves_out_copies(tmp_path, sample):
    rows = [(sample(name, "train-01"), name, "enrol", "") for name in ("Elm", "Oak")]
    rows += [(sample(name, "front-1"), name, "probe", "easy") for name in ("Elm", "Oak")]
    rows += [("missing.jpg", "Elm", "probe", "lost"), (sample("Oak", "train-01"), "Oak", "probe", "copy")]
    table = ["file,person,role,group", *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "p.csv").write_text("\n".join(table))
    status, lines = run("evaluate", tmp_path / "p.csv", "--method", "synthesis")
    assert {line["group"]: line["rate"] for line in lines if "rate" in line} == {
        "all": 66.67,
        "easy": 100,
        "lost": 0,
    }
    assert (status, sum("error" in line for line in lines)) == (1, 2)


def test_wrong_usage_and_a_missing_gallery():
    assert run("identify", "g", "p.jpg", "--method", "guess")[0] == 2
    done = in_a_process("-m", "facelib", "identify", "nowhere.gallery", "p.jpg")
    assert (done.returncode, done.stderr) == (1, "facelib: nowhere.gallery: no such gallery\n")


def test_help_needs_no_heavy_import():
    done = in_a_process("-c", "import sys, facelib.cli.commands; print('numpy' in sys.modules)")
    assert done.stdout == "False\n"


def test_register_writes_the_head_and_never_over_the_scan(tmp_path):
    scan = shutil.copy(SAMPLES / "scans" / "Oak" / "turned.ply", tmp_path)
    truth = json.loads((SAMPLES / "scans.json").read_text())["Oak/turned.ply"]
    status, (line,) = run("register", scan, "-o", tmp_path / "new" / "head.obj")
    assert (status, line["mm_per_unit"]) == (0, truth["mm_per_unit"])
    assert line["landmarks"]["nose_tip"] == pytest.approx(
        truth["landmarks"]["nose_tip"], abs=3 / line["mm_per_unit"]
    )
    assert len(read_scan(tmp_path / "new" / "head.obj").triangles) == len(head().triangles)
    assert run("register", scan, "-o", scan)[0] == 2


def test_delight_finds_the_side_of_the_light_and_keeps_namesakes_apart(tmp_path, sample):
    photos = sample("Oak", "lit-left-1"), sample("Oak", "lit-right-1"), sample("Elm", "lit-left-1")
    status, (left, right, namesake) = run("delight", *photos, "-o", tmp_path)
    assert left["light"]["left"] > 20 and right["light"]["left"] < -20
    assert status == 1 and "overwrite" in namesake["error"]
    assert len(list(tmp_path.glob("lit-*.albedo.png"))) == len(list(tmp_path.glob("lit-*.texture.png"))) == 2


def test_verify_accepts_the_true_claim_only(tmp_path, gallery, sample):
    gallery.save(file := tmp_path / "g")
    photos = sample("Oak", "front-1"), sample("Elm", "front-1")
    assert [line["accepted"] for line in run("verify", file, "Oak", *photos)[1]] == [True, False]
    assert not run("verify", file, "Oak", photos[0], "--threshold", 999)[1][0]["accepted"]


def test_an_unwritable_folder_is_reported_for_each_photo(tmp_path, sample):
    (tmp_path / "taken").touch()
    status, lines = run("delight", sample("Oak", "front-1"), sample("Oak", "up-1"), "-o", tmp_path / "taken")
    assert status == 1 and ["cannot be written" in line["error"] for line in lines] == [True, True]
