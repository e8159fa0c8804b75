from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facelib.errors import Refused
from facelib.files.collections import Entry
from facelib.files.protocols import parse_protocol, rows_among

CLEAN = "file,person,role,group\na/1.jpg,Gök,enrol,\na/2.jpg,Gök,probe,side\n"


def parsed(text, encoding="utf-8"):
    rows = parse_protocol(text.encode(encoding), "p.csv", str.encode)
    return [(row.entry.read(), row.entry.person, row.role, row.group) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("file", "File").replace("probe", "PROBE"),
        "My study,,,\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("/", "\\").replace("Gök", '"Gök"'),
    ],
)
def test_as_spreadsheets_save_it(text):
    assert parsed(text) == [(b"a/1.jpg", "Gök", "enrol", ""), (b"a/2.jpg", "Gök", "probe", "side")]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        (CLEAN, "cp1252", "CSV UTF-8"),
        (CLEAN.replace("person", "who"), "utf-8", "no header"),
        (CLEAN.replace("probe", "test"), "utf-8", "line 3: the role is 'test'"),
        (CLEAN.replace("Gök", "", 1), "utf-8", "line 2 has no person"),
        (CLEAN.replace("probe", "enrol"), "utf-8", "no row has the role probe"),
    ],
)
def test_what_is_unclear_is_named(text, encoding, cause):
    with pytest.raises(Refused, match=cause):
        parsed(text, encoding)


@given(st.integers(0, len(CLEAN)), st.text(',;"\n\r\0 ax', max_size=6))
def test_any_edit_is_read_or_refused(place, junk):
    try:
        assert {row[2] for row in parsed(CLEAN[:place] + junk + CLEAN[place:])} == {"enrol", "probe"}
    except Refused as refusal:
        assert refusal.name == "p.csv"


def among(files):
    return rows_among([Entry(path, partial(str.encode, text)) for path, text in files.items()], "upload")


def test_angles_come_from_columns_or_from_a_public_name():
    text = "file;person;role;slant\na.jpg;A;enrol;-12,5\nyaleB01_P00A+035E+15.pgm;A;probe;\n"
    first, second = (row.entry.conditions for row in among({"p.csv": text}))
    assert (first.slant, first.tilt, second.light_left) == (-12.5, None, 35)
    with pytest.raises(Refused, match="line 2: the slant is 'nan'"):
        among({"p.csv": text.replace("-12,5", "nan")})


@pytest.mark.parametrize(
    "paths",
    [("set/p.csv", "set/a/1.jpg", "set/a/2.jpg"), ("p.csv", "1.jpg", "2.jpg")],
    ids=["folder", "loose"],
)
def test_a_protocol_finds_the_files_that_came_with_it(paths):
    rows = among(dict(zip(paths, (CLEAN, "one", "two"))))
    assert [(row.entry.read(), row.entry.person) for row in rows] == [(b"one", "Gök"), (b"two", "Gök")]


def test_and_no_others(tmp_path, monkeypatch):
    (tmp_path / "private.jpg").write_text("private")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    text = f"file,person,role\n{tmp_path / 'private.jpg'},A,enrol\n../private.jpg,A,probe\n"
    for row in among({"p.csv": text + "a/1.jpg,A,probe\nb/1.jpg,B,probe\n", "1.jpg": "whose?"}):
        with pytest.raises(Refused, match="not among the files"):
            row.entry.read()


def test_files_with_no_protocol_have_no_roles_and_two_protocols_are_refused():
    rows = among({"Ash/1.jpg": "x", "Yew/1.jpg": "x", "ages.csv": "person,age\nAsh,30\n"})
    assert [(row.entry.person, row.role) for row in rows] == [("Ash", ""), ("Yew", "")]
    with pytest.raises(Refused, match="several protocols"):
        among({"a.csv": CLEAN, "b.csv": CLEAN})
