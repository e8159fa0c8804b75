"""Starting the app."""

import os
import runpy
import socket
import sys
from pathlib import Path

from facelib.files.samples import APP
from facelib.ui.server.addresses import EVERY_INTERFACE, LOOPBACK


def serve(address: str, port: int | None, gallery: Path | None) -> None:
    """Run Streamlit on `app.py`. `.streamlit/config.toml` beside it holds the private defaults."""
    options = [f"--server.address={address}", *([f"--server.port={port}"] if port else [])]
    if address not in LOOPBACK:
        print(
            f"Anyone who can reach {address} can use the app and see and download the gallery it opens "
            "with. That file is only read, and nothing is encrypted on the way.",
            file=sys.stderr,
        )
        options.append("--server.allowedHosts=*")
    if address in EVERY_INTERFACE:  # So that it prints a link that others can open.
        options.append(f"--browser.serverAddress={socket.gethostname()}")
    if gallery:
        from facelib.recognition.gallery import Gallery

        if gallery.exists():
            Gallery.load(gallery)  # A file that cannot be opened is refused here, and not in the browser.
        os.environ["FACELIB_GALLERY"] = str(gallery.absolute())
    sys.argv = ["streamlit", "run", str(APP / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")
