"""The identity network: SFace (Zhong et al. 2021), fetched on first use, or one that the user names."""

import hashlib
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np

from facelib.errors import FacelibError, ModelsMissing
from facelib.landmarks.hub import download
from facelib.landmarks.networks import Network, models_folder

REPOSITORY, SFACE = "opencv/face_recognition_sface", "face_recognition_sface_2021dec_int8bq.onnx"
SHA256 = "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee"
BYTES = 10_667_852
SIZE = 112
FAILURE = "sface-not-fetched.txt"
"""The note in the models folder that says why the last download failed."""
RETRY_AFTER = 24 * 60 * 60

_lock = threading.Lock()
_unrecorded: dict[Path, str] = {}
"""Why the download failed, for each models folder that would not take the note."""


class IdentityNetwork:
    """Turns an aligned face into an embedding. Any thread may call it."""

    fingerprint: str
    """The start of the file's SHA-256. Embeddings are comparable only if their fingerprints agree."""
    is_sface: bool

    def __init__(self, content: bytes) -> None:
        digest = hashlib.sha256(content).hexdigest()
        self.fingerprint, self.is_sface, self._content = digest[:16], digest == SHA256, content
        try:
            self._network = Network(content)
        except cv2.error as error:
            raise FacelibError("is damaged, or is not an ONNX file that OpenCV can read") from error
        shape, wanted = self._network.input_shape, (1, 3, SIZE, SIZE)
        if shape and (len(shape) != 4 or any(0 < size != need for size, need in zip(shape, wanted))):
            raise FacelibError(f"takes an input of shape {shape}, not {wanted}")
        try:
            self.embed(np.zeros((SIZE, SIZE, 3)))
        except cv2.error as error:
            raise FacelibError(f"OpenCV cannot run on one input of shape {wanted}") from error

    def embed(self, crop: np.ndarray) -> np.ndarray:
        """The embedding (n,), not normalised, of an aligned face (112, 112, 3) in RGB from 0 to 255."""
        return self._network(crop)[0].astype(np.float32).ravel()

    @property
    def can_glance(self) -> bool:
        return self.is_sface and bool({"*AVX_VNNI", "*AVX512-CLX"} & set(cv2.getCPUFeaturesLine().split()))

    def glance(self, crop: np.ndarray) -> np.ndarray:
        """Nearly the same embedding, from the quantised network. Cosines move by about 0.01."""
        return self._quantised(crop)[0].ravel()

    @cached_property
    def _quantised(self) -> Network:
        from facelib.landmarks.quantise import quantised

        return Network(quantised(self._content))


def identity_network() -> IdentityNetwork | None:
    """The network, fetched on first use, or None. A named file that cannot be used is an error."""
    found = _network_or_excuse()
    return None if isinstance(found, str) else found


def why_no_network() -> str | None:
    """What to tell a user who has no identity network. None if they have one."""
    try:
        found = _network_or_excuse()
    except ModelsMissing as error:
        return str(error)
    return found if isinstance(found, str) else None


def fetch_network(*, again: bool = False) -> IdentityNetwork:
    """The network, or ModelsMissing with the reason. `again` asks the hub even if it failed within a day."""
    found = _network_or_excuse(again=again, announce=False)
    if isinstance(found, str):
        raise ModelsMissing(found)
    return found


def _network_or_excuse(*, again: bool = False, announce: bool = True) -> IdentityNetwork | str:
    named, folder = os.environ.get("FACELIB_NETWORK"), models_folder()
    if named and named.lower() == "none":
        return _excuse("FACELIB_NETWORK is none", "To get it, unset that variable.")
    with _lock:
        if named:
            return _named(named)
        if network := _sface(folder):
            return network
        if os.environ.get("FACELIB_MODELS"):
            with suppress(OSError):
                if (folder / SFACE).exists():
                    raise ModelsMissing(f"FACELIB_MODELS ({folder}) holds a damaged {SFACE}. Replace it.")
            return _excuse(
                f"FACELIB_MODELS ({folder}) lacks it",
                f"To get it, put {SFACE} there, from huggingface.co/{REPOSITORY}.",
            )
        if not again and (excuse := _recent_failure(folder)):
            return excuse
        try:
            return _fetch(folder)
        except (FacelibError, OSError) as error:
            excuse = _excuse(
                f"it could not be downloaded ({error})",
                f"To get it, run `facelib fetch`, or set FACELIB_NETWORK to a copy of {SFACE}.",
            )
        _record_failure(folder, excuse)
        if announce:
            print(excuse, file=sys.stderr)
        return excuse


def _excuse(cause: str, remedy: str) -> str:
    meanwhile = "facelib works on `skin` meanwhile, and names fewer people on everyday photos"
    return f"There is no identity network because {cause}, so {meanwhile}. {remedy}"


def _named(name: str) -> IdentityNetwork:
    try:
        return _read_any(*_version(Path(name)))
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
    except FacelibError as error:
        cause = str(error)
    raise ModelsMissing(f"FACELIB_NETWORK names {name}, which {cause}.")


def _sface(folder: Path) -> IdentityNetwork | None:
    """SFace from the folder, unless it is absent or damaged."""
    try:
        return _read_sface(*_version(folder / SFACE))
    except OSError:
        return None


def _version(path: Path) -> tuple[Path, tuple[int, ...]]:
    """A key under which a file is read again only when it changes."""
    status = path.stat()
    return path, (status.st_ino, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=2)
def _read_any(path: Path, stamp: tuple[int, ...]) -> IdentityNetwork:
    return IdentityNetwork(path.read_bytes())


@lru_cache(maxsize=1)
def _read_sface(path: Path, stamp: tuple[int, ...]) -> IdentityNetwork | None:
    return _read_any(path, stamp) if hashlib.sha256(path.read_bytes()).hexdigest() == SHA256 else None


def _fetch(folder: Path) -> IdentityNetwork:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        print(f"Fetching the identity network, once ({BYTES / 1e6:.0f} MB).", file=sys.stderr)
        file = Path(scratch, SFACE)
        file.write_bytes(download(REPOSITORY, SFACE, sha256=SHA256, size=BYTES))
        file.replace(folder / SFACE)  # It appears whole or not at all.
    (folder / FAILURE).unlink(missing_ok=True)
    _unrecorded.pop(folder, None)
    return _read_any(*_version(folder / SFACE))


def _recent_failure(folder: Path) -> str | None:
    with suppress(OSError, UnicodeError):
        if abs(time.time() - (folder / FAILURE).stat().st_mtime) < RETRY_AFTER:
            return (folder / FAILURE).read_text(encoding="utf-8")
    return _unrecorded.get(folder)


def _record_failure(folder: Path, excuse: str) -> None:
    try:
        (folder / FAILURE).write_text(excuse, encoding="utf-8", errors="replace")
    except OSError:
        _unrecorded[folder] = excuse
