import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facelib.errors import Refused
from facelib.files import archives, collections
from facelib.files.collections import label, unpack


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, method)
    return buffer.getvalue()


INNER = zipped({f"{number}.txt": bytes(1000) for number in range(4)})


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_FILES", 8), ("MAX_UNPACKED_BYTES", 7000), ("MAX_DEPTH", 1)]
)
def test_nesting_does_not_multiply_a_limit(monkeypatch, limit, value):
    monkeypatch.setattr(archives, limit, value)
    assert len(unpack("inner.zip", INNER)) == 4
    with pytest.raises(Refused, match=r"^outer.zip: .*limit"):
        unpack("outer.zip", zipped({"a.zip": INNER, "b.zip": INNER}))


def test_a_damaged_zip_inside_does_not_lose_the_rest():
    entries = label(
        unpack("p.zip", zipped({"Ash/1.jpg": b"x", "Yew/scan.zip": b"rubbish", "Yew/1.jpg": b"x"}))
    )
    assert [entry.person for entry in entries] == ["Ash", "Yew"]


def test_the_zips_of_a_public_set_share_one_limit(monkeypatch):
    monkeypatch.setattr(collections, "MAX_FILE_BYTES", len(INNER))
    with pytest.raises(Refused, match="limit"):
        label(unpack("london.zip", zipped({"neutral_front.zip": INNER, "smiling_front.zip": INNER})))


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_method_whose_output_has_no_bound_is_refused(method):
    with pytest.raises(Refused, match=r"a.jpg: .*Deflate"):
        unpack("p.zip", zipped({"a.jpg": b"content"}, method))[0].read()


def test_a_path_that_leads_out_touches_no_disk(tmp_path, monkeypatch):
    (tmp_path / "secret.jpg").write_bytes(b"secret")
    (inside := tmp_path / "inside").mkdir()
    monkeypatch.chdir(inside)
    entries = label(unpack("p.zip", zipped({"../secret.jpg": b"own", str(tmp_path / "secret.jpg"): b"own"})))
    assert {entry.read() for entry in entries} == {b"own"}
    assert (tmp_path / "secret.jpg").read_bytes() == b"secret" and not list(inside.iterdir())


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=4)), min_size=1, max_size=4))
def test_a_damaged_zip_is_read_or_refused(edits):
    data = zipped({"Ash/1.jpg": b"photo" * 20, "Gök/scan.zip": INNER, "Yew/a.mtl": b"map_Kd a.jpg"})
    for share, junk in edits:
        place = int(share * len(data))
        data = data[:place] + junk + data[place + len(junk) :]
    try:
        for entry in label(unpack("p.zip", data)):
            entry.read()
    except Refused as refusal:
        assert refusal.reason


@given(
    st.lists(st.text("ab1_ ./\\é", min_size=1, max_size=10), max_size=5), st.sampled_from([".jpg", ".ply"])
)
def test_any_paths_can_be_labelled(stems, suffix):
    entries = label(unpack("p.zip", zipped({stem + suffix: b"x" for stem in stems})))
    assert all(entry.person == entry.person.strip() and entry.read() == b"x" for entry in entries)
