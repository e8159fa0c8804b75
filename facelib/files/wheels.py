"""Fetching one wheel as plain data, through the package index that the user has configured."""

import hashlib
import subprocess
import sys
from pathlib import Path

from facelib.errors import FacelibError


def download_wheel(requirement: str, sha256: str, folder: Path) -> Path:
    """Save the wheel for `requirement` in the empty `folder`. Nothing in it is installed or run."""
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--no-input"]
    command += ["--python-version=3.11", "--platform=manylinux_2_28_x86_64", "--retries=1"]
    command += ["--disable-pip-version-check", "--dest", str(folder), requirement]
    # pip's own progress bar goes to our stderr, which leaves stdout to results.
    done = subprocess.run(command, stdout=2, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise FacelibError(f"pip could not download {requirement} ({cause})")
    wheel = next(folder.glob("*.whl"))
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != sha256:
        raise FacelibError(f"the download of {requirement} has the wrong checksum")
    return wheel
