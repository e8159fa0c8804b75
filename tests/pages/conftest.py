from concurrent.futures import wait

import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from facelib.files.samples import APP, SAMPLES
from facelib.ui import shell
from facelib.ui.lessons import discriminating
from facelib.ui.server.jobs import awaited
from facelib.ui.state import samples
from facelib.ui.widgets import scan_pickers


class Visitor:
    """One browser tab."""

    def __init__(self):
        self.app = AppTest.from_file(str(APP / "app.py"), default_timeout=300)

    @property
    def workspace(self):
        return self.app.session_state["workspace"]

    @property
    def html(self):
        return "\n".join(element.proto.body for element in self.app.get("html"))

    def components(self, name):
        return [each for each in self.app.get("bidi_component") if each.proto.component_name.endswith(name)]

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def open(self, page):
        self.app.switch_page(f"pages/{page}.py")
        return self.run()

    def send(self, files, uploader=0):
        """Put files, given as a name and bytes or a sample's name, into an uploader."""
        content = [(name, self.content(data), "application/octet-stream") for name, data in files.items()]
        widget = self.app.file_uploader[uploader]
        widget.set_value(content if widget.accept_multiple_files else content[0])
        return self.run()

    def enrol(self, files):
        return self.open("upload").send(files)

    def press(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    @staticmethod
    def content(data):
        return (SAMPLES / "photos" / f"{data}.jpg").read_bytes() if isinstance(data, str) else data


def every_training_photo_and_a_few_probes(name, role, photos=samples.photos):
    lessons_ask_for = ["left-50-1", "right-50-1", "lit-left-1"] * (name == "Hazel")
    return (
        photos(name, role) if role == "enrol" else ["front-1", "left-25-1", "lit-right-1", *lessons_ask_for]
    )


@pytest.fixture(autouse=True)
def three_samples_and_no_gallery_file(monkeypatch):
    monkeypatch.setattr(samples, "names", lambda: ["Alder", "Hazel", "Oak"])
    monkeypatch.setattr(samples, "photos", every_training_photo_and_a_few_probes)
    monkeypatch.setattr(shell, "warm_up", lambda matcher: None)
    monkeypatch.delenv("FACELIB_GALLERY", raising=False)
    # As `st.App` does for the real server. Otherwise AppTest runs a page without `app.py`.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)


@pytest.fixture
def finished_jobs(monkeypatch):
    def finished(job, label, **_):
        wait([job.outcome])
        return awaited(job, label)

    monkeypatch.setattr("facelib.ui.server.jobs.awaited", finished)
    for module in (discriminating, scan_pickers):
        monkeypatch.setattr(module, "awaited", finished)


@pytest.fixture
def visit():
    """Opens a new tab on the Upload page."""

    def arrive():
        visitor = Visitor()
        visitor.app.switch_page("pages/upload.py")
        return visitor.run()

    return arrive


@pytest.fixture
def visitor(visit):
    return visit()
