"""The commands that look after a gallery: `list`, `rename` and `remove`."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated

import typer

from facelib.cli.report import Report
from facelib.cli.shared import GalleryFile, Json
from facelib.errors import FacelibError

if TYPE_CHECKING:
    from facelib.recognition.store import Source, Store

SHOWN_ID = 8
SourceOption = Annotated[
    list[str] | None,
    typer.Option("--source", metavar="FILE|ID", help="A photo or scan, as `list --sources` shows it."),
]


def _opened(gallery: GalleryFile) -> "Store":
    from facelib.recognition.store import FileStore

    (store := FileStore(gallery, must_exist=True)).sources()
    return store


def _id(key: str) -> str:
    digest, plus, number = key.partition("+")
    return digest[:SHOWN_ID] + plus + number


def _role(source: "Source") -> str:
    if source.enrolled:
        return "enrolled"
    return "test" if not source.to_enrol else "doubtful" if source.person else "unnamed"


def _keys_of_person(store: "Store", name: str) -> list[str]:
    from facelib.files.collections import tidy_name

    if (name := tidy_name(name)) and (keys := store.keys_of(name)):
        return keys
    alike = [label.person for label in store.labels().values() if label.person.casefold() == name.casefold()]
    hint = f" There is {alike[0]!r}." if name and alike else ""
    raise FacelibError(f"No one called {name!r} is enrolled.{hint}")


def _key_of_source(store: "Store", wanted: str, among: list[str]) -> str:
    names = {key: source.view.name for key, source in store.sources().items()}
    names |= {key: refusal.name for key, refusal in store.damaged.items()}
    found = [key for key in among if wanted in (_id(key), names[key])]
    found = found or [key for key in among if wanted == PurePosixPath(names[key]).name]
    if len(found) > 1:
        raise FacelibError(f"{wanted!r} is several sources. Give one id: {', '.join(map(_id, found))}.")
    if not found:
        raise FacelibError(f"There is no source {wanted!r}. `facelib list --sources` shows them.")
    return found[0]


def _chosen(store: "Store", people: list[str], sources: list[str] | None) -> list[str]:
    """These people's sources, or the named ones among them. One that is not there stops the command."""
    keys = [key for person in people for key in _keys_of_person(store, person)]
    if sources:
        keys = [_key_of_source(store, wanted, keys or list(store.labels())) for wanted in sources]
    return list(dict.fromkeys(keys))


def list_gallery(
    gallery: GalleryFile,
    people: Annotated[list[str] | None, typer.Argument(metavar="[PERSON]...")] = None,
    by_source: Annotated[bool, typer.Option("--sources", help="A line for each photo and scan.")] = False,
    as_json: Json = False,
) -> None:
    """Show who is in a gallery, or their photos and scans."""
    from facelib.recognition.views import ScanView

    store = _opened(gallery)
    keys, sources = _chosen(store, people, None) if people else list(store.labels()), store.sources()
    columns = (
        ("id", "person", "source", "kind", "role") if by_source else ("person", "photos", "scans", "others")
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with Report(as_json, *columns) as report:

        def show(person: str, *values: object) -> None:
            line = dict(zip([column for column in columns if column != "person"], values))
            cells = line | {"person": person or "(no name)"}
            report.result({"person": person or None} | line, *(cells[column] for column in columns))

        for key in keys:
            if not (source := sources.get(key)):
                report.refusal(store.damaged[key].name, store.damaged[key].reason)
                continue
            kind = "scan" if isinstance(source.view, ScanView) else "photo"
            if by_source:
                show(source.person, _id(key), source.view.name, kind, _role(source))
            else:
                counts[source.person][kind if source.enrolled else "other"] += 1
        for person, count in counts.items():
            show(person, count["photo"], count["scan"], count["other"])


def rename(
    gallery: GalleryFile,
    names: Annotated[list[str], typer.Argument(metavar="[PERSON] NAME")],
    sources: SourceOption = None,
    force: Annotated[bool, typer.Option("--force", help="Merge even if the faces differ.")] = False,
    as_json: Json = False,
) -> None:
    """Give a person, or some photos and scans, another name. If someone has that name, they are merged."""
    from facelib.files.collections import tidy_name
    from facelib.recognition.merging import differ, spelling

    *people, name = names
    if len(people) > 1 or not (people or sources) or not tidy_name(name):
        raise typer.BadParameter("give a PERSON or a --source, and then the new NAME")
    store = _opened(gallery)
    with Report(as_json, "person", "was", "files", "merged") as report:
        with store.transaction():
            keys, labels = _chosen(store, people, sources), store.labels()
            name = spelling(name, (label.person for key, label in labels.items() if key not in keys))
            held = [key for key in store.keys_of(name) if key not in keys]
            if not force and differ(store.sources(), keys, held):
                raise FacelibError(f"The faces show someone other than {name}. To merge them, add --force.")
            store.relabel(keys, name)
        for old, count in Counter(labels[key].person for key in keys).items():
            line = {"person": name, "was": old or None, "files": count, "merged": bool(held)}
            report.result(line, name, old or "(no name)", count, "yes" if held else "no")


def remove(
    gallery: GalleryFile,
    people: Annotated[list[str] | None, typer.Argument(metavar="[PERSON]...")] = None,
    sources: SourceOption = None,
    as_json: Json = False,
) -> None:
    """Remove people, or some photos and scans, from a gallery for good."""
    if not (people or sources):
        raise typer.BadParameter("give a PERSON or a --source")
    store = _opened(gallery)
    with store.transaction():
        keys, labels = _chosen(store, people or [], sources), store.labels()
        store.remove(keys)
    with Report(as_json, "person", "removed") as report:
        for person, count in Counter(labels[key].person for key in keys).items():
            report.result({"person": person or None, "removed": count}, person or "(no name)", count)
