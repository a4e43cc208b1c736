"""Tokens, options and rates, without a running server."""

import json
import socket
import stat

import pytest

from dowse.mcp.addresses import read_address
from dowse.mcp.rate_limit import RateLimiter
from http_support import add_token
from platforms import WINDOWS
from support import Installation


@pytest.fixture
def owner(tmp_path):
    return Installation(tmp_path / "home")


def refusal(owner, *arguments):
    done = owner.run(*arguments, timeout=30)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    return done.stderr


def test_a_token_is_shown_once_and_stored_as_a_hash(owner, library):
    secret = owner.run("token", "add", "ci", "--root", library).stdout.strip()
    assert secret.startswith("dowse_")
    assert secret.encode() not in owner.stored_bytes()
    assert WINDOWS or stat.S_IMODE((owner.home / "tokens.json").stat().st_mode) == 0o600
    assert str(library) in owner.run("token", "list").stdout
    assert "already" in refusal(owner, "token", "add", "ci", "--root", library)
    assert owner.run("token", "revoke", "ci").returncode == 0
    assert owner.json("token", "list")["results"] == []


def test_a_file_of_another_version_is_left_alone(owner, library):
    add_token(owner, "ci", library)
    (owner.home / "tokens.json").write_text(newer := json.dumps({"version": 2}))
    assert "another version" in refusal(owner, "token", "add", "more", "--root", library)
    assert (owner.home / "tokens.json").read_text() == newer


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("token add ci", "--root DIR"),
        ("token add a/b --root .", "name"),
        ("token revoke nobody", "no token named"),
        ("mcp --http 0", "needs --root"),
        ("mcp --http 70000 --root .", "HOST:PORT"),
        ("mcp --http 0 --root . --allow-origin *", "SCHEME"),
        ("mcp --http 0 --root . --allow-host *", "HOST"),
        ("mcp --http 0 --root . --read-only --allow-writes", "not both"),
        ("mcp --share-buffers", "needs --http"),
    ],
)
def test_bad_options(owner, command, words):
    assert words in refusal(owner, *command.split())


def test_a_port_in_use(owner, library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in refusal(owner, "mcp", "--http", taken.getsockname()[1], "--root", library)


def test_addresses():
    assert read_address("8765") == ("127.0.0.1", 8765)
    assert read_address("[::1]:80") == ("[::1]", 80)


def test_a_rate_is_earned_back_up_to_a_minutes_worth():
    now = 0.0
    rates = RateLimiter(2, lambda: now)
    assert [rates.take(caller) for caller in "aaab"] == [0, 0, 30, 0]
    now = 3_600.0
    assert [rates.take("a") for _ in range(3)] == [0, 0, 30]
