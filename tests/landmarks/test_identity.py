import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import onnx
import pytest

from facelib import ModelsMissing
from facelib.landmarks import identity, networks
from facelib.landmarks.identity import IdentityNetwork, identity_network, why_no_network

CROPS = np.random.default_rng(0).integers(0, 256, (16, 112, 112, 3), np.uint8)


def test_none_is_explained_but_not_announced(capfd):
    assert identity_network() is None
    assert "FACELIB_NETWORK is none" in why_no_network()
    assert capfd.readouterr() == ("", "")


def test_a_named_network_is_loaded_once_and_quietly(network, capfd):
    found = identity_network()
    assert found is identity_network() and why_no_network() is None
    assert (found.fingerprint, found.is_sface) == (
        hashlib.sha256(network.read_bytes()).hexdigest()[:16],
        False,
    )
    embedding = found.embed(CROPS[0])
    assert (embedding.shape, embedding.dtype) == ((512,), np.float32)
    np.testing.assert_array_equal(embedding, found.embed(CROPS[0].astype(float)))
    assert capfd.readouterr() == ("", "")


def test_the_network_follows_the_variable_and_the_file(network, network_file, monkeypatch, tmp_path):
    first = identity_network().fingerprint
    monkeypatch.setenv("FACELIB_NETWORK", str(shutil.copy(network_file(1), tmp_path / "mine.onnx")))
    assert identity_network().fingerprint != first
    shutil.copy(network, tmp_path / "mine.onnx")
    assert identity_network().fingerprint == first


def test_the_input_may_have_any_name_a_free_batch_and_weights_beside_it(network_file):
    model = onnx.load(network_file(input_name="input.1", batch="n"))
    for weights in model.graph.initializer:
        model.graph.input.append(
            onnx.helper.make_tensor_value_info(weights.name, weights.data_type, weights.dims)
        )
    np.testing.assert_array_equal(
        IdentityNetwork(model.SerializeToString()).embed(CROPS[0]),
        IdentityNetwork(network_file().read_bytes()).embed(CROPS[0]),
    )


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("missing", "cannot be read"), ("empty", "damaged"), ("cut", "damaged"), ("shape", "96, 96")],
)
def test_a_named_file_that_is_no_use_is_an_error(fault, cause, network_file, monkeypatch, tmp_path, capfd):
    path = tmp_path / "mine.onnx"
    contents = {
        "empty": b"",
        "cut": network_file().read_bytes()[:5000],
        "shape": network_file(size=96).read_bytes(),
    }
    if fault in contents:
        path.write_bytes(contents[fault])
    monkeypatch.setenv("FACELIB_NETWORK", str(path))
    with pytest.raises(ModelsMissing, match=f"^FACELIB_NETWORK .*{cause}.*$") as caught:
        identity_network()
    assert why_no_network() == str(caught.value)
    assert capfd.readouterr() == ("", "")


def test_a_named_folder_may_hold_sface(network_file, monkeypatch, tmp_path, capfd):
    content = network_file().read_bytes()
    monkeypatch.setattr(identity, "SHA256", hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(identity, "download", lambda *_, **__: pytest.fail("it tried to download"))
    monkeypatch.setenv("FACELIB_MODELS", str(tmp_path))
    monkeypatch.delenv("FACELIB_NETWORK")
    assert identity_network() is None and "FACELIB_MODELS" in why_no_network()
    assert not list(tmp_path.iterdir())
    (tmp_path / identity.SFACE).write_bytes(content)
    assert identity_network().fingerprint == identity.SHA256[:16]
    (tmp_path / identity.SFACE).write_bytes(content[:-1])
    with pytest.raises(ModelsMissing, match="damaged"):
        identity_network()
    assert capfd.readouterr() == ("", "")


def test_threads_get_the_same_answers_from_a_few_copies(network_file, monkeypatch):
    copies, read = [], cv2.dnn.readNetFromONNX
    monkeypatch.setattr(cv2.dnn, "readNetFromONNX", lambda content: copies.append(1) or read(content))
    network = IdentityNetwork(network_file().read_bytes())
    expected = [network.embed(crop) for crop in CROPS]
    for crop in CROPS:
        thread = threading.Thread(target=network.embed, args=[crop])
        thread.start()
        thread.join()
    assert len(copies) == 1
    with ThreadPoolExecutor(8) as pool:
        np.testing.assert_array_equal(list(pool.map(network.embed, [*CROPS] * 10)), expected * 10)
    assert len(copies) <= networks.MOST_COPIES


def test_sface_is_known_by_its_checksum(sface, capfd):
    network = identity_network()
    assert (network.is_sface, network.fingerprint) == (True, "fb143eea07838aa5")
    assert sface.stat().st_size == identity.BYTES
    assert network.embed(CROPS[0]).shape == (128,)
    assert capfd.readouterr() == ("", "")
