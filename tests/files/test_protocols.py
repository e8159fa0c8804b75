import pytest
from hypothesis import given
from hypothesis import strategies as st

from facelib.errors import Refused
from facelib.files.protocols import parse_protocol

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
