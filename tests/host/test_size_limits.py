"""The limits that are too large to reach in a test, lowered."""

import pytest

from dowse.api import limits
from dowse.core.errors import DowseError
from dowse.host import parsing
from support import function, many_functions, paths, until, write


def says_so(reply):
    return any("limit of 10 chunks" in note for note in reply["notes"])


def test_indexing_stops_at_the_chunk_limit_and_goes_on_when_there_is_room(keyword_host, tmp_path, monkeypatch):
    host = keyword_host
    monkeypatch.setattr(limits, "WORKSPACE_CHUNKS", 10)
    monkeypatch.setattr(parsing, "_BATCH_FILES", 5)
    root = write(tmp_path / "depot", many_functions(18))
    reply = host.index(root)
    assert reply["index"]["chunks"] == 10 and says_so(reply)

    host.restart()
    assert says_so(host.do("get_indexing_status", root))
    held = [file["path"] for file in host.do("files", root)["results"]]
    write(root, {held[0]: function("edited")})
    reply = host.index(root)
    assert reply["index"]["chunks"] == 10 and says_so(reply)
    assert host.sources(root, "edited") == ["disk"]

    for path in held:
        (root / path).unlink()
    # A scan that runs beside the watcher's edit still counts the deleted files, and finds no room.
    until(lambda: set(held).isdisjoint(paths(host.do("files", root))))
    reply = host.index(root)
    assert reply["index"]["chunks"] == 8 and not says_so(reply)


def test_a_query_has_a_time_limit(keyword_host, library, monkeypatch):
    monkeypatch.setattr(limits, "QUERY_SECONDS", 0)
    with pytest.raises(DowseError, match="took longer than its limit"):
        keyword_host.search(library, "overdue")
