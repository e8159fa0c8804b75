"""What a command prints: a table for people, or one JSON object a line for programs."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import typer
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

T = TypeVar("T")


def _plain(value: Any) -> Text:
    """A cell. Users' text is shown as it is, with neither markup nor control codes taking effect."""
    text = f"{value:.1f}" if isinstance(value, float) else str(value)
    return Text("".join(letter if letter.isprintable() else "?" for letter in text))


class Report:
    """Collects a command's results. Leaving the `with` block prints them and sets the exit status."""

    def __init__(self, as_json: bool, *columns: str) -> None:
        self.as_json, self.failed = as_json, False
        self.table = Table(box=None, pad_edge=False)
        for column in columns:
            self.table.add_column(column, overflow="fold")

    def __enter__(self) -> "Report":
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if self.table.row_count:
            Console(width=None if sys.stdout.isatty() else 10_000).print(self.table)
        if self.failed and not error_type:
            raise typer.Exit(1)

    def result(self, line: dict[str, Any], *cells: Any) -> None:
        if self.as_json:
            print(json.dumps(line), flush=True)
        else:
            self.table.add_row(*map(_plain, cells))

    def refusal(self, file: str, reason: str) -> None:
        self.failed = True
        if self.as_json:
            self.result({"file": file, "error": reason})
        else:
            self.note(file, reason)

    def note(self, file: str, text: str) -> None:
        print(_plain(f"{file}: {text}"), file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Any]:
    """Gives a function of (done, total) that draws a bar on stderr, if that is a terminal."""
    hidden = not sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def tracked(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    with progress_bar(title) as advance:
        for done, item in enumerate(items, 1):
            advance(done, total)
            yield item
