import shutil

import pytest
from hypothesis import settings

from facelib import SAMPLES, Gallery

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def sample():
    """Gives the path of a sample photo, such as `sample("Oak", "left-25-1")`."""
    return lambda person, photo: SAMPLES / "photos" / person / f"{photo}.jpg"


@pytest.fixture(scope="session")
def people_folder(tmp_path_factory, sample):
    """Three photos of each of four sample people."""
    folder = tmp_path_factory.mktemp("people")
    for person in ("Alder", "Elm", "Maple", "Oak"):
        (folder / person).mkdir()
        for number in (1, 2, 3):
            shutil.copy(sample(person, f"train-0{number}"), folder / person)
    return folder


@pytest.fixture(scope="session")
def gallery(people_folder):
    return Gallery.from_folder(people_folder)
