"""A source as a row of the gallery file, and back."""

import io
import json
import sqlite3
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any
from zlib import crc32

import numpy as np

from facelib.errors import ModelsMissing, Refused
from facelib.files.photos import decode_photo
from facelib.geometry.pose import Pose
from facelib.matching.default import refit
from facelib.matching.fit import Fit
from facelib.model.head import fingerprint, head
from facelib.recognition.methods import template_keys, with_templates
from facelib.recognition.store.sources import Source
from facelib.recognition.views import ScanView, View, load_arrays, unpack
from facelib.registration.register import register_placed


def _numbers(fit: Fit) -> dict[str, Any]:
    return {"pose": asdict(fit.pose), "residual": fit.residual, "doubt": fit.doubt}


def _arrays(fit: Fit, prefix: str = "") -> dict[str, np.ndarray]:
    offsets = (fit.shape - head().mean).astype(np.float16)
    return {f"{prefix}offsets": offsets, f"{prefix}expression": fit.expression}


def _fit(numbers: dict[str, Any], arrays: np.lib.npyio.NpzFile, prefix: str = "") -> Fit:
    shape, expression = head().mean + arrays[f"{prefix}offsets"], arrays[f"{prefix}expression"]
    return Fit(Pose(**numbers["pose"]), shape, expression, numbers["residual"], numbers["doubt"])


def encode(source: Source) -> dict[str, Any]:
    """The row's columns, by name."""
    view, kind, data = source.view, "photo", source.view.jpeg
    arrays, placing = _arrays(view.fit), _numbers(view.fit)
    if source.automatic:
        arrays |= _arrays(source.automatic, "automatic_")
        placing["automatic"] = _numbers(source.automatic)
    for key, template in list(with_templates(view).templates.items()):
        arrays |= {f"{key}/{part}": array for part, array in template.items()}
    if isinstance(view, ScanView):
        kind, data = "scan", view.packed
        arrays |= {"measured": view.measured, "portrait": np.frombuffer(view.jpeg, np.uint8)}
    np.savez(derived := io.BytesIO(), allow_pickle=False, **arrays)
    placing |= {"templates": list(view.templates), "by_hand": source.by_hand}
    placing["crc"] = {"data": crc32(data), "derived": crc32(derived.getvalue())}
    return source.label._asdict() | {
        "kind": kind,
        "name": view.name.encode(errors="replace").decode(),  # A file's name need not be valid Unicode.
        "placing": json.dumps(placing),
        "model": fingerprint(),
        "derived": derived.getvalue(),
        "data": data,
    }


def _is_intact(row: sqlite3.Row, placing: dict[str, Any], column: str) -> bool:
    """Rows from format 1 have no checksums, but an .npz has its own and a JPEG has markers at its ends."""
    content = row[column]
    if "crc" in placing:
        return crc32(content) == placing["crc"][column]
    if (column, row["kind"]) == ("data", "photo"):
        return content.startswith(b"\xff\xd8\xff") and content.endswith(b"\xff\xd9")
    with load_arrays(content) as arrays:
        return arrays.zip is not None and arrays.zip.testzip() is None


def _as_stored(row: sqlite3.Row, placing: dict[str, Any]) -> Source:
    name, digest, data = row["name"], row["digest"], row["data"]
    with load_arrays(row["derived"]) as derived:
        view = View(name, digest, data, _fit(placing, derived))
        if row["kind"] == "scan":
            portrait, coloured = derived["portrait"].tobytes(), unpack(data).colours is not None
            view = ScanView(name, digest, portrait, view.fit, data, derived["measured"], coloured)
        for key, _, part in (name.rpartition("/") for name in derived if "/" in name):
            view.templates.setdefault(key, {})[part] = derived[f"{key}/{part}"]
        automatic = _fit(placing["automatic"], derived, "automatic_") if "automatic" in placing else None
    return Source(row["person"], view, by_hand=placing.get("by_hand", False), automatic=automatic)


def _rebuilt(row: sqlite3.Row, placing: dict[str, Any]) -> View:
    """Fitted again from where it lay. Whether it is trusted stays as it was, so that no one drops out."""
    name, digest, data = row["name"], row["digest"], row["data"]
    if row["kind"] == "scan":
        view: View = ScanView.registered(register_placed(name, unpack(data)), digest)
    else:
        view = View(name, digest, data, refit(decode_photo(data, name), Pose(**placing["pose"])))
    return replace(view, fit=replace(view.fit, history=(), doubt=placing["doubt"]))


def decode(row: sqlite3.Row) -> tuple[Source, bool]:
    """The row's source, and whether the row is out of date. Refused if its `data` is ruined.

    Damaged bytes make zipfile and NumPy raise almost anything, hence the broad catches.
    """
    try:
        placing = json.loads(row["placing"])
        if not _is_intact(row, placing, "data"):
            raise ValueError("the data has changed")
        with suppress(Exception):
            if row["model"] == fingerprint() and _is_intact(row, placing, "derived"):
                source = _as_stored(row, placing)
                return source, source.view.shows_skin and not template_keys().keys() <= {
                    *source.view.templates
                }
        return Source(row["person"], _rebuilt(row, placing)), True
    except ModelsMissing:
        raise
    except Exception as error:
        whose = f"{row['person']}'s" if row["person"] else "the"
        raise Refused(str(row["name"]), f"{whose} copy in the gallery is damaged: enrol it again") from error
