"""Fetching SFace from a stand-in hub on loopback. A stand-in network plays SFace."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants

from facelib import ModelsMissing
from facelib.landmarks import hub as downloading
from facelib.landmarks import identity
from facelib.landmarks.identity import fetch_network, identity_network, why_no_network

COMMAND = """
import pathlib, sys
from facelib.landmarks import identity
identity.models_folder = lambda: pathlib.Path(sys.argv[1])
identity.SHA256 = sys.argv[2]
print(identity.identity_network() is not None, "huggingface_hub" in sys.modules)
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, content = self.server, self.server.content
        if self.path != "/storage":
            hub.requests.append((self.path, {key.lower(): value for key, value in self.headers.items()}))
            if hub.fault == "silent":
                hub.closing.wait()
                return
            self.send_response(403 if hub.fault == "forbidden" else 302)
            self.send_header("Location", "/storage")
            self.end_headers()
            return
        self.send_response(200)
        if hub.fault != "endless":
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        with suppress(OSError):
            self.send_body(hub, content)

    def send_body(self, hub, content):
        if hub.fault in ("cut", "stalled"):
            self.wfile.write(content[:1000])
            hub.closing.wait(None if hub.fault == "stalled" else 0)
        elif hub.fault == "endless":
            while not hub.closing.is_set():
                self.wfile.write(content)
        elif hub.fault == "slow":
            for start in range(30):
                self.wfile.write(content[start : start + 1])
                time.sleep(0.1)
            self.wfile.write(content[30:])
        else:
            self.wfile.write(content[::-1] if hub.fault == "altered" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(network_file, monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.content, server.folder = network_file().read_bytes(), tmp_path / "models"
    server.fault, server.requests, server.closing = None, [], threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    for name in ("FACELIB_NETWORK", "FACELIB_MODELS", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"HF_ENDPOINT": endpoint, "HF_TOKEN": "secret", "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)
    template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(identity, "models_folder", lambda: server.folder)
    monkeypatch.setattr(identity, "SHA256", hashlib.sha256(server.content).hexdigest())
    monkeypatch.setattr(downloading, "PATIENCE", 2.0)
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()
    close_session()


def start_command(hub):
    command = [sys.executable, "-c", COMMAND, hub.folder, identity.SHA256]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def kept(hub):
    return [file.name for file in hub.folder.iterdir()]


@pytest.mark.parametrize("fault", [None, "slow"])
def test_it_is_fetched_once_and_anonymously(hub, fault, capfd):
    hub.fault = fault
    assert identity_network() is identity_network() is not None
    assert kept(hub) == [identity.SFACE]
    ((path, headers),) = hub.requests
    assert path == f"/{identity.REPOSITORY}/resolve/main/{identity.SFACE}"
    assert headers["user-agent"] == "facelib" and "authorization" not in headers
    assert capfd.readouterr() == ("", "Fetching the identity network, once (11 MB).\n")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("forbidden", "403"),
        ("silent", "sent nothing"),
        ("stalled", "sent nothing"),
        ("cut", "closed"),
        ("altered", "checksum"),
        ("endless", "checksum"),
        ("refused", "refused"),
        ("unknown name", "not known"),
        ("name server hangs", "sent nothing"),
    ],
)
def test_a_failure_is_said_once_and_remembered(hub, fault, cause, monkeypatch, capfd):
    def look_up(*_):
        hub.closing.wait(None if fault == "name server hangs" else 0)
        raise socket.gaierror("Name or service not known")

    hub.fault = fault
    if "name" in fault:
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
    if fault == "refused":
        hub.shutdown()
        hub.server_close()
    assert identity_network() is None and identity_network() is None
    excuse = why_no_network()
    assert all(words in excuse for words in (cause, "`skin`", "facelib fetch"))
    out, err = capfd.readouterr()
    assert (out, err.splitlines()[1:]) == ("", [excuse])
    assert kept(hub) == [identity.FAILURE] and len(hub.requests) <= 1


def test_it_is_tried_again_after_a_day(hub):
    hub.fault = "forbidden"
    assert identity_network() is None
    hub.fault = None
    assert identity_network() is None
    os.utime(hub.folder / identity.FAILURE, (0, time.time() - identity.RETRY_AFTER - 1))
    assert identity_network() is not None and kept(hub) == [identity.SFACE]


def test_it_is_tried_again_when_the_user_asks(hub, capfd):
    hub.fault = "forbidden"
    with pytest.raises(ModelsMissing, match="403"):
        fetch_network(again=True)
    assert "403" not in capfd.readouterr().err
    hub.fault = None
    with pytest.raises(ModelsMissing, match="403"):
        fetch_network()
    assert fetch_network(again=True) is identity_network()


def test_a_copy_that_has_become_corrupt_is_replaced(hub):
    identity_network()
    (hub.folder / identity.SFACE).write_bytes(hub.content[:9000] + b"rot" + hub.content[9003:])
    assert identity_network().is_sface
    assert (hub.folder / identity.SFACE).read_bytes() == hub.content


def test_a_cache_that_cannot_be_written_is_said_once_and_costs_no_download(hub, capfd):
    hub.folder.write_text("a file is in the way")
    assert identity_network() is None and identity_network() is None
    assert capfd.readouterr() == ("", why_no_network() + "\n")
    assert not hub.requests


def test_two_commands_may_fetch_at_once(hub):
    hub.fault = "slow"
    for command in [start_command(hub), start_command(hub)]:
        assert command.communicate()[0].startswith("True")
    assert kept(hub) == [identity.SFACE]


def test_a_command_ends_while_the_hub_hangs_and_the_next_does_not_ask(hub):
    hub.fault = "silent"
    out, err = start_command(hub).communicate()
    assert (out, len(err.splitlines())) == ("False True\n", 2)
    assert start_command(hub).communicate() == ("False False\n", "")
    assert len(hub.requests) == 1
