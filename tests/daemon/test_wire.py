"""Bad messages, cancellation and clients of other versions."""

import asyncio
import contextlib
import json
import os
import socket
from unittest import mock

import pytest

from dowse.api.operations import SEARCH_CODE
from dowse.client import launch
from dowse.client.protocol import Failure, FromDaemon, Heartbeat, Identity, Options, Welcome
from dowse.client.transport import Channel
from dowse.core.errors import DowseError
from platforms import WINDOWS
from support import function, has_ended, until, workers_of, write


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return len(body).to_bytes(4, "big") + body


@pytest.fixture
def address(keywords, connect):
    connect().connect()
    return json.loads((keywords.home / "daemon.json").read_text())


def hello(token):
    identity = {"type": "Identity", "name": "raw"}
    return frame({"type": "Hello", "protocol": 1, "version": "0.0.1", "token": token, "identity": identity})


def dial(address):
    if WINDOWS:
        return socket.create_connection(("127.0.0.1", address["port"]))
    (connection := socket.socket(socket.AF_UNIX)).connect(address["socket"])
    return connection


def exchange(address, data):
    """All that the daemon says before it hangs up."""
    with dial(address) as connection, connection.makefile("rb") as stream:
        connection.settimeout(60)
        connection.sendall(data)
        return [json.loads(stream.read(int.from_bytes(header, "big"))) for header in iter(lambda: stream.read(4), b"")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (frame(b"{not json"), "malformed"),
        (frame(b"\xff\xfe"), "malformed"),
        (frame(b""), "malformed"),
        (frame({"type": "Unheard"}), "malformed"),
        (frame({"type": "Request", "id": "one"}), "malformed"),
        (b"\xff\xff\xff\xff", "over the limit"),
    ],
)
def test_a_malformed_frame_ends_only_its_connection(address, data, cause):
    for _ in range(2):
        welcome, failure = exchange(address, hello(address["token"]) + data)
        assert welcome["type"] == "Welcome" and cause in failure["message"]


@pytest.mark.parametrize("data", [hello("wrong"), hello("é"), frame({"type": "Stop"})])
def test_nothing_is_served_without_the_token(address, data):
    (failure,) = exchange(address, data)
    assert "token" in failure["message"]
    assert exchange(address, hello(address["token"]) + frame(b""))[0]["type"] == "Welcome"


def test_only_a_client_that_names_its_build_gets_heartbeats(address, keywords):
    with dial(address) as released, mock.patch.dict(os.environ, keywords.env):
        released.sendall(hello(address["token"]))
        channel = Channel(released, FromDaemon)
        assert isinstance(channel.receive(), Welcome)
        with contextlib.closing(launch.find(Identity("new")).channel) as new:
            assert new.receive(lambda _: None) == Heartbeat()
        released.sendall(frame(b""))
        assert isinstance(channel.receive(), Failure)


def test_a_bad_request_leaves_the_connection_open(connect, library):
    client = connect()
    with pytest.raises(DowseError, match="does not know"):
        client.do("divine")
    with pytest.raises(DowseError, match="Bad limit"):
        client.search(library, "fee", limit="many")
    with pytest.raises(DowseError, match="not valid Unicode"):
        client.search(library, "\ud800")
    client.follow(str(library), lambda _: 1 / 0, print)
    assert client.sources(library, "overdue_fee") == ["disk"]


async def test_thirty_cancelled_searches_stop_their_work(own_dowse, library, tmp_path):
    client = own_dowse.without_model().client()
    client.index(library)
    workers = workers_of(own_dowse.daemon())
    for worker in workers:
        worker.suspend()
    arguments = {"path": str(stalled := write(tmp_path / "stalled", {"a.py": function("first")})), "query": "first"}
    for _ in range(30):
        search = asyncio.create_task(client.ask(SEARCH_CODE, arguments, Options(wait="keyword")))
        await asyncio.sleep(0)
        search.cancel()
        await asyncio.wait([search])

    assert client.sources(library, "overdue_fee") == ["disk"]
    until(lambda: (own_dowse.home / "logs/audit.jsonl").read_text().count('"cancelled"') == 30)
    for worker in workers:
        worker.resume()
    assert client.sources(stalled, "first") == ["disk"]


def test_an_older_client_is_served_and_a_newer_one_replaces_the_daemon(own_dowse, library, monkeypatch):
    editor = own_dowse.without_model().client()
    editor.edit(library / "new.py", function("typed"))
    first = own_dowse.daemon()

    monkeypatch.setattr(launch, "__version__", "0.0.0")
    own_dowse.client().status(library)
    assert not has_ended(first)

    # The daemon that it starts is of its own version.
    start, version = launch._start, own_dowse.run("--version").stdout.split()[-1]
    monkeypatch.setattr(launch, "__version__", "999.0.0")
    monkeypatch.setattr(launch, "_start", lambda: (monkeypatch.setattr(launch, "__version__", version), start()))
    own_dowse.client().status(library)
    assert has_ended(first)
    assert editor.sources(library, "typed") == ["buffer"]
