"""The lines under each cell run as they stand, and draw something."""

import ast

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

import facelib
from facelib.files.samples import APP
from facelib.ui.server.networks import why_missing
from facelib.ui.widgets.recipes import recipes

PAGES = [APP / "pages" / file.name for file in sorted((APP / "pages" / "recipes").glob("*.py"))]
LINES = {f"{page.stem}-{cell}": lines for page in PAGES for cell, lines in recipes(page).items()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_cell_has_its_lines_and_its_explanation(page):
    for node in ast.parse(page.read_text("utf-8")).body:
        if any(ast.unparse(each).startswith("cell(") for each in getattr(node, "decorator_list", ())):
            assert node.name in recipes(page) and ast.get_docstring(node)


@pytest.mark.parametrize("name", LINES)
def test_the_lines_give_a_figure(name, monkeypatch, tmp_path, capsys):
    if why_missing():
        pytest.skip("the face-finding networks are missing")
    everyone = facelib.sample_gallery

    def three_people(*names, **options):
        return everyone(*names or ("Alder", "Hazel", "Oak"), **options)

    monkeypatch.setitem(vars(facelib), "sample_gallery", three_people)
    monkeypatch.chdir(tmp_path)
    assert "streamlit" not in LINES[name] and "facelib.ui" not in LINES[name]
    *lines, last = ast.parse(LINES[name]).body
    exec(compile(ast.Module(lines, []), name, "exec"), names := {})
    figure = eval(ast.unparse(last), names)
    if isinstance(figure, Image.Image):
        assert np.std(figure) > 5
    else:
        assert figure.data if isinstance(figure, go.Figure) else "Bob" in capsys.readouterr().out
