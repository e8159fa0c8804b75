"""Imports point one way only."""

import ast
from pathlib import Path

import facelib

ORDER = ["__main__", "__init__", "cli", "ui", "figures", "experiments", "recognition", "matching"]
ORDER += ["registration", "lighting", "landmarks", "synthesis", "model", "files", "geometry"]
ORDER += ["batch", "compiled", "settings", "errors"]


def imports():
    root = Path(facelib.__file__).parent
    for file in root.rglob("*.py"):
        layer = Path(file.relative_to(root).parts[0]).stem
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import) and layer != "_app":
                for name in (
                    [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                ):
                    yield layer, name.split(".")


def test_each_layer_imports_only_those_below_it():
    used = {(layer, name[1]) for layer, name in imports() if name[0] == "facelib" and len(name) > 1}
    assert {(user, other) for user, other in used if ORDER.index(other) < ORDER.index(user)} == set()


def test_only_ui_imports_streamlit():
    assert {layer for layer, name in imports() if name[0] == "streamlit"} == {"ui"}
