"""What a client gets does not depend on who started the daemon."""

import os
from unittest import mock

import pytest

from dowse.client import environments
from dowse.core.errors import DowseError
from dowse.daemon.environment import SharedEnvironment, moved_folders
from support import Installation, write

KEYS = {"AWS_ACCESS_KEY_ID": "old", "AWS_SESSION_TOKEN": "expired"}


@pytest.fixture
def shared():
    with mock.patch.dict(os.environ, {"HTTPS_PROXY": "http://starter.invalid", "CARGO_HOME": "/starter"}, clear=True):
        yield SharedEnvironment(lambda: None)


def visit(shared, name, variables):
    shared.join(connection := object(), name, variables)
    shared.leave(connection)


def test_a_bare_client_takes_nothing_away_and_a_group_is_replaced_whole(shared):
    visit(shared, "editor", KEYS)
    visit(shared, "agent", {})
    assert environments.variables() == KEYS | {"CARGO_HOME": "/starter"}
    visit(shared, "cli", {"AWS_PROFILE": "team"})
    assert [name for name in os.environ if name.startswith("AWS_")] == ["AWS_PROFILE"]
    visit(shared, "cli", {})
    assert os.environ["AWS_ACCESS_KEY_ID"] == "old"


def test_the_offline_switch_holds_until_its_own_client_drops_it(shared):
    shared.join(first := object(), "agent", {"TRANSFORMERS_OFFLINE": "yes"})
    visit(shared, "cli", {"HF_HUB_OFFLINE": "0"})
    visit(shared, "agent", {})
    assert environments.is_offline(os.environ)
    shared.leave(first)
    assert not environments.is_offline(os.environ)


def test_a_client_is_told_when_another_has_moved_the_added_docs(shared, tmp_path):
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    visit(shared, "agent", elsewhere := {"XDG_DATA_HOME": str(tmp_path / "data")})
    [told] = moved_folders(home)
    assert "XDG_DATA_HOME" in told and "added docs" in told
    assert moved_folders(home | elsewhere) == []
    visit(shared, "agent", {"XDG_DATA_HOME": str(tmp_path / ".local/share")})
    assert moved_folders(home) == []


def test_only_known_variables_are_taken_and_an_older_client_gets_the_starters(shared):
    assert shared.join(1, "new", {"PYTHONPATH": "/x", "SSL_CERT_FILE": "a\0b", "GOPATH": "/go"}) == {"GOPATH": "/go"}
    assert shared.join(2, "old", None)["CARGO_HOME"] == "/starter"
    assert os.environ["HTTPS_PROXY"] == "http://starter.invalid"


def test_a_daemon_that_a_bare_client_started_serves_the_terminal_and_lends_no_crates(tmp_path):
    from dowse.core.settings import Embedding
    from dowse.vectors.files import locate

    models = locate(Embedding(), lambda *_: None).folder.parents[2]
    lock = '[[package]]\nname = "mint"\nversion = "1.0.0"\nsource = "sparse+https://example.org/"\n'
    root = write(tmp_path / "w", {"Cargo.lock": lock, "main.rs": "fn main() {}\n"})
    write(tmp_path / "cargo/registry/src/index/mint-1.0.0", {"src/lib.rs": "pub fn melt() {}\n"})
    bare = Installation(tmp_path / "home").without_model()
    rich = Installation(bare.home, CARGO_HOME=str(tmp_path / "cargo"), HF_HUB_CACHE=str(models))
    rich.env["AWS_SECRET_ACCESS_KEY"] = "never-on-disk"
    agent, terminal = bare.client("agent"), rich.client("cli")
    try:
        assert "HF_HUB_OFFLINE" in agent.search(root, "main", wait="semantic")["notes"][0]
        assert terminal.search(root, "main", wait="semantic")["index"]["semantic"] == "ready"
        assert terminal.do("resolve-library-id", root, libraryName="mint")["results"][0]["id"] == "/cargo/mint/1.0.0"
        with pytest.raises(DowseError, match="cargo fetch"):
            agent.do("resolve-library-id", root, libraryName="mint")
    finally:
        agent.close()
        terminal.close()
        bare.stop()
    assert b"never-on-disk" not in bare.stored_bytes()
