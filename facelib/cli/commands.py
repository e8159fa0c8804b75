"""The `facelib` command: with no more words it starts the app."""

from pathlib import Path
from typing import Annotated

import typer

from facelib.cli.enrolling import enrol
from facelib.cli.evaluating import evaluate
from facelib.cli.managing import list_gallery, remove, rename
from facelib.cli.measuring import delight, pose, register
from facelib.cli.recognising import fetch, identify, verify

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (pose, enrol, identify, verify, register, delight, evaluate, fetch):
    app.command()(command)
app.command("list")(list_gallery)
app.command()(rename)
app.command()(remove)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501 or the next free.")
    ] = None,
    address: Annotated[str, typer.Option(help="Anything but loopback lets other machines in.")] = "127.0.0.1",
    gallery: Annotated[Path | None, typer.Option(help="A gallery file for the app to open with.")] = None,
) -> None:
    """Recognise faces across pose and light by way of 3D. With no command, start the app."""
    if context.invoked_subcommand is None:
        from facelib.cli.serve import serve

        serve(address, port, gallery)
