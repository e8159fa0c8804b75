import os
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from facelib import SAMPLES, Gallery

os.environ["FACELIB_NETWORK"] = "none"  # No test, and no process that one starts, asks the model hub.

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


def write_network(path, seed, *, input_name="data", size=112, batch=1):
    """A weak recogniser of aligned faces: grey, pooled, band-passed, and randomly projected."""
    from onnx import TensorProto, helper, numpy_helper, save

    squared_radius = ((np.indices((7, 7)) - 3) ** 2).sum(0)
    narrow, wide = (np.exp(-squared_radius / (2 * sigma**2)) for sigma in (0.4, 0.85))
    band_pass = narrow / narrow.sum() - wide / wide.sum()
    weights = {
        "kernel": np.tile(band_pass / 3, (1, 3, 1, 1)),
        "projection": np.random.default_rng(seed).normal(size=((size // 2 - 6) ** 2, 512)),
    }
    nodes = [
        helper.make_node("AveragePool", [input_name], ["pooled"], kernel_shape=[2, 2], strides=[2, 2]),
        helper.make_node("Conv", ["pooled", "kernel"], ["band"], kernel_shape=[7, 7]),
        helper.make_node("Tanh", ["band"], ["contrast"]),
        helper.make_node("Flatten", ["contrast"], ["flat"]),
        helper.make_node("MatMul", ["flat", "projection"], ["embedding"]),
    ]
    graph = helper.make_graph(
        nodes,
        "stand-in",
        [helper.make_tensor_value_info(input_name, TensorProto.FLOAT, [batch, 3, size, size])],
        [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, [batch, 512])],
        [numpy_helper.from_array(array.astype(np.float32), name) for name, array in weights.items()],
    )
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), path)
    return path


@pytest.fixture(scope="session")
def network_file(tmp_path_factory):
    """Gives the path of a stand-in identity network. `network_file(1)` is another than `network_file()`."""

    @cache
    def file(seed=0, **options):
        return write_network(tmp_path_factory.mktemp("network") / "stand-in.onnx", seed, **options)

    return file


@pytest.fixture
def network(network_file, monkeypatch):
    """Makes a stand-in the identity network, and gives its path."""
    monkeypatch.setenv("FACELIB_NETWORK", str(network_file()))
    return network_file()


@pytest.fixture
def sface(monkeypatch):
    """Makes the real SFace the identity network, if FACELIB_TEST_NETWORK names its file."""
    path = os.environ.get("FACELIB_TEST_NETWORK")
    if not path:
        pytest.skip("FACELIB_TEST_NETWORK does not name SFace's file")
    monkeypatch.setenv("FACELIB_NETWORK", path)
    return Path(path)
