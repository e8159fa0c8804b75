"""Builds facelib/model/assets/head.npz from MakeHuman's CC0 data. Run `python -m tools.head`."""
