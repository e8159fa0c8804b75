import numpy as np

from facelib.landmarks.identity import identity_network

CROPS = np.random.default_rng(0).integers(0, 256, (16, 112, 112, 3), np.uint8)


def test_a_named_network_embeds(network):
    assert identity_network().embed(CROPS[0]).shape == (512,)


def test_sface_is_known_by_its_checksum(sface):
    network = identity_network()
    assert (network.is_sface, network.fingerprint) == (True, "fb143eea07838aa5")
    assert network.embed(CROPS[0]).shape == (128,)
