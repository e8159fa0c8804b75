"""Recognise faces across pose and light by way of 3D, and see how.

>>> gallery = facelib.Gallery.from_folder("people/")
>>> gallery.identify("unknown.jpg").person
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "errors": ("FacelibError", "ModelsMissing", "NoFace", "Refused"),
    "settings": (
        "Matcher",
        "Matching",
        "Method",
        "Registering",
        "Delighting",
        "Assisting",
        "Comparing",
        "Discriminating",
        "Experiment",
        "Vary",
    ),
    "model.head": ("head",),
    "geometry.pose": ("Pose",),
    "files.photos": ("Photo", "read_photo"),
    "files.samples": ("SAMPLES",),
    "files.scans": ("Scan", "read_scan"),
    "registration.register": ("register",),
    "registration.result": ("Registration",),
    "synthesis.facemap": ("FaceMap",),
    "synthesis.render": ("portrait_pose",),
    "lighting.light": ("Light", "relight"),
    "lighting.delighting": ("Delit", "delight"),
    "recognition.unlit": ("delight_photo",),
    "matching.fit": ("Fit",),
    "matching.match": ("match",),
    "recognition.person": ("Person",),
    "matching.faces": ("Box", "Face", "find_faces"),
    "recognition.interface": ("Probe", "Recogniser"),
    "recognition.naming": ("Answer", "Decision", "Match", "Verdict"),
    "recognition.gallery": ("Gallery",),
    "files.protocols": ("read_rows",),
    "experiments.sweep": ("sweep",),
    "figures.pictures": ("Frame",),
    "figures.notebook": ("sample_gallery", "sample_person", "sample_probe", "sample_study", "side_by_side"),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `facelib --help` does not wait for NumPy."""
    if name not in _HOME_OF:
        raise AttributeError(f"module 'facelib' has no attribute {name!r}")
    return getattr(import_module(f"facelib.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
