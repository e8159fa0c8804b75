"""Starting the app."""

import os
import runpy
import sys
from pathlib import Path

from facelib.files.samples import APP

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def serve(address: str, port: int | None, gallery: Path | None) -> None:
    """Run Streamlit on `app.py`. `.streamlit/config.toml` beside it holds the private defaults."""
    options = [f"--server.address={address}", *([f"--server.port={port}"] if port else [])]
    if address not in LOOPBACK:
        print(
            f"Anyone who can reach {address} can use the app and see the gallery it opens with.",
            file=sys.stderr,
        )
        options.append("--server.allowedHosts=*")
    if gallery:
        from facelib.recognition.gallery import Gallery

        if gallery.exists():
            Gallery.load(gallery)  # A file that cannot be opened is refused here, and not in the browser.
        os.environ["FACELIB_GALLERY"] = str(gallery.absolute())
    sys.argv = ["streamlit", "run", str(APP / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")
