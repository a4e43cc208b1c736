"""The stored occurrences: they outlive the daemon, follow edits through merges, and equal what a parse gives."""

import random

import pytest

from dowse.index import occurrences
from support import function, until, write


def user(name, line="levy()"):
    return f"from tax import levy\n\n\ndef {name}():\n    return {line}\n"


def uses(host, root):
    reply = host.do("find_references", root, symbol="levy", limit=200)
    assert not reply["truncated"]
    return {(hit["path"], hit["start_line"], hit["role"]) for hit in reply["results"]}


def count_parses(host, monkeypatch):
    """The paths whose occurrences are read from now on."""
    parse, parsed = host.shared.parser.facts, []

    def counting(snapshot, places, is_bulk):
        parsed.extend(place.path for place in places)
        return parse(snapshot, places, is_bulk)

    monkeypatch.setattr(host.shared.parser, "facts", counting)
    return parsed


@pytest.fixture
def shop(tmp_path):
    return write(tmp_path / "shop", {"tax.py": function("levy"), **{f"m{n}.py": user(f"use_{n}") for n in range(12)}})


def test_nothing_is_parsed_after_a_restart(keyword_host, shop, monkeypatch):
    assert keyword_host.index(shop)["index"]["occurrences"] == "ready"
    before = uses(keyword_host, shop)
    keyword_host.restart()
    parsed = count_parses(keyword_host, monkeypatch)
    assert uses(keyword_host, shop) == before and len(before) == 24
    assert not parsed


def test_an_edit_has_only_its_own_file_read_again(keyword_host, shop, monkeypatch):
    keyword_host.index(shop)
    parsed = count_parses(keyword_host, monkeypatch)
    write(shop, {"m3.py": user("use_3", "[levy]")})
    keyword_host.index(shop)
    keyword_host.restart()
    parsed_later = count_parses(keyword_host, monkeypatch)
    assert ("m3.py", 5, "value") in uses(keyword_host, shop)
    assert (set(parsed), parsed_later) == ({"m3.py"}, [])


def test_an_answer_is_whole_before_they_are_stored(keyword_host, shop, no_stored_occurrences):
    keyword_host.index(shop)
    assert len(uses(keyword_host, shop)) == 24
    assert not list(keyword_host.home.glob("workspaces/*/*.occurrences"))


@pytest.mark.parametrize("harm", ["cut short", "another version"])
def test_a_table_that_cannot_be_read_is_built_again(keyword_host, shop, monkeypatch, harm):
    keyword_host.index(shop)
    before = uses(keyword_host, shop)

    def spoil():
        if harm == "another version":
            monkeypatch.setattr(occurrences, "_VERSION", occurrences._VERSION + 1)
        else:
            for file in keyword_host.home.glob("workspaces/*/*.occurrences"):
                file.write_bytes(file.read_bytes()[:-9])

    keyword_host.restart(spoil)
    parsed = count_parses(keyword_host, monkeypatch)
    assert uses(keyword_host, shop) == before
    until(lambda: keyword_host.status(shop)["occurrences"] == "ready")
    assert len(set(parsed)) == 13


def test_they_follow_any_edits_through_merges_and_restarts(keyword_host, shop):
    chance, roles = random.Random(0), {f"m{n}.py": "call" for n in range(12)}
    keyword_host.index(shop)
    for step in range(30):
        path = f"m{chance.randrange(16)}.py"
        if role := chance.choice(["call", "value", None]):
            write(shop, {path: user(f"use_{step}", "levy()" if role == "call" else "[levy]")})
            roles[path] = role
        elif roles.pop(path, None):
            (shop / path).unlink()
        if step % 7 == 6:
            keyword_host.index(shop)
        if step % 10 == 9:
            keyword_host.restart()
        expected = {use for path, role in roles.items() for use in [(path, 1, "import"), (path, 5, role)]}
        until(lambda expected=expected: uses(keyword_host, shop) == expected)
