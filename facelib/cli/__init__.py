"""The command line. Each command imports what it needs when it runs, so that `--help` answers at once."""

import sys

from facelib.errors import FacelibError


def main() -> None:
    from facelib.cli.commands import app

    try:
        app(prog_name="facelib")
    except FacelibError as error:
        sys.exit(f"facelib: {error}")
