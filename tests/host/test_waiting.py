"""A query waits for the edits that came before it, and for nothing else. Work is held at a gate, not timed."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from dowse.core.errors import DowseError
from dowse.host import changes, parsing, request
from dowse.sources import reading
from holding import held
from platforms import needs_inotify
from support import function, many_functions, paths, until, write


@pytest.fixture(autouse=True)
def endless_waits(monkeypatch):
    """A query that wrongly waits then fails its test, where it would have been only slow."""
    monkeypatch.setattr(request.Request.take_in, "__defaults__", (600,))


def is_bulk(_root, _paths, is_bulk, *_):
    return is_bulk


@pytest.fixture
def depot(keyword_host, tmp_path):
    keyword_host.index(root := write(tmp_path / "depot", many_functions(450)))
    return root


def test_queries_saves_and_buffers_pass_a_rebuild(keyword_host, depot, monkeypatch):
    with held(monkeypatch, keyword_host.shared.parser, "files", is_bulk) as has_come:
        keyword_host.do("index_codebase", depot, force=True)
        assert has_come.wait(60)
        assert keyword_host.sources(depot, "step_7_0") == ["disk"]
        write(depot, {"part0.py": function("saved")})
        (depot / "part1.py").unlink()
        keyword_host.catch_up(depot, "part0.py", "part1.py")
        keyword_host.open_file(depot / "part2.py", function("typed"))
        assert (keyword_host.sources(depot, "saved"), keyword_host.sources(depot, "typed")) == (["disk"], ["buffer"])
    # What the rebuild read before those edits must not undo them.
    until(lambda: keyword_host.status(depot)["state"] == "indexed")
    assert [keyword_host.sources(depot, name) for name in ("saved", "step_0_0", "step_1_0")] == [["disk"], [], []]


def test_a_large_branch_switch_is_not_waited_for_but_is_said(keyword_host, depot, tmp_path, monkeypatch):
    branch = write(tmp_path / "branch", {f"other{n}.py": function(f"moved_{n}") for n in range(600)})
    with held(monkeypatch, keyword_host.shared.parser, "files", is_bulk) as has_come:
        branch.rename(depot / "branch")
        assert has_come.wait(60)
        reply = keyword_host.do("find_symbol", depot, name="step_7_0")
        assert paths(reply)[0] == "part7.py" and "still being taken in" in " ".join(reply["notes"])
    until(lambda: keyword_host.sources(depot, "moved_599"))


def test_a_scan_is_not_waited_for(keyword_host, depot, monkeypatch):
    with held(monkeypatch, changes.Gate, "scan") as has_come:
        keyword_host.do("index_codebase", depot)
        assert has_come.wait(60)
        write(depot, {"new.py": function("saved")})
        assert keyword_host.sources(depot, "saved") == ["disk"]
    keyword_host.index(depot)
    assert keyword_host.sources(depot, "saved") == ["disk"]


def test_a_first_trace_starves_no_buffer(no_stored_occurrences, keyword_host, depot, monkeypatch):
    with ThreadPoolExecutor(3) as threads, held(monkeypatch, keyword_host.shared.parser, "facts") as has_come:
        for number in range(3):
            threads.submit(keyword_host.do, "trace_calls", depot, symbol=f"step_{number}_0")
        assert has_come.wait(60)
        keyword_host.open_file(depot / "new.py", function("typed"))
        assert keyword_host.sources(depot, "typed") == ["buffer"]


def test_clearing_waits_for_no_parse_and_its_result_is_dropped(keyword_host, library, monkeypatch):
    keyword_host.index(library)
    with held(monkeypatch, keyword_host.shared.parser, "files") as has_come:
        write(library, {"new.py": function("late")})
        assert has_come.wait(60)
        assert keyword_host.do("clear_index", library)["index"]["state"] == "not_found"
    keyword_host.restart()
    assert not list(keyword_host.home.glob("workspaces/*"))


def test_a_touched_file_is_read_once_more_and_then_trusted_through_a_restart(keyword_host, library, monkeypatch):
    monkeypatch.setattr(reading, "_UNSETTLED_NS", 0)
    keyword_host.index(library)
    for file in library.rglob("*.*"):
        os.utime(file, (1_000_000, 1_000_000))
    keyword_host.status(library)
    keyword_host.index(library)
    read = []
    monkeypatch.setattr(changes, "read_text", lambda _, path: read.append(path))
    keyword_host.index(library)
    keyword_host.restart()
    keyword_host.index(library)
    assert read == []


def test_a_growing_log_is_seldom_parsed_holds_up_no_query_and_is_no_work(keyword_host, library, monkeypatch):
    log = write(library, {"server.log": "shipment arrived at the dock\n" * 20_000}) / "server.log"
    keyword_host.index(library)
    parse, parses = keyword_host.shared.parser.files, []
    monkeypatch.setattr(keyword_host.shared.parser, "files", lambda *given: parses.append(given) or parse(*given))
    for number in range(40):
        with log.open("a") as stream:
            stream.write(f"line {number}\n")
        reply = keyword_host.search(library, "shipment dock", limit=1)
        assert paths(reply) == ["server.log"] and not keyword_host.core.is_working()
    assert len(parses) < 10 and "Changes to 1 file" in " ".join(reply["notes"])
    keyword_host.index(library)
    assert "line 39" in keyword_host.search(library, "line 39")["results"][0]["snippet"]


def test_a_saved_edit_gets_its_vector_without_the_store(host, library, monkeypatch):
    host.index(library)
    host.restart()
    host.search(library, "overdue", wait="semantic")
    with held(monkeypatch, host.shared.store, "find"):
        write(library, {"kiln.py": "def fire_pottery(kiln):\n    kiln.heat(900)\n"})
        host.catch_up(library, "kiln.py")
        assert paths(host.search(library, "bake clay", wait="semantic"))[0] == "kiln.py"


@needs_inotify
def test_a_file_that_is_written_during_the_first_scan_is_in_the_first_answer(keyword_host, library, monkeypatch):
    with held(monkeypatch, changes.Gate, "scan") as has_come:
        keyword_host.do("index_codebase", library)
        assert has_come.wait(60)
        write(library, {"late.py": function("late")})
    assert keyword_host.sources(library, "late") == ["disk"]


def test_a_first_scan_is_not_followed_by_a_second(keyword_host, library):
    keyword_host.index(library)
    assert keyword_host.published(library).done.scans == keyword_host.published(library).asked.scans
    assert keyword_host.published(library).asked.edits == 0


def test_a_slow_edit_does_not_undo_a_later_scan(keyword_host, depot, monkeypatch):
    original = (depot / "part0.py").read_text()
    with held(monkeypatch, keyword_host.shared.parser, "files") as has_come:
        write(depot, {"part0.py": function("passing")})
        assert has_come.wait(60)
        write(depot, {"part0.py": original})
        keyword_host.do("index_codebase", depot)
    keyword_host.index(depot)
    assert (keyword_host.sources(depot, "step_0_0"), keyword_host.sources(depot, "passing")) == (["disk"], [])


def test_a_large_text_that_is_saved_during_its_parse_comes_to_rest(keyword_host, library, monkeypatch):
    text = "".join(f"# Heading {number}\n\nSome words on this matter.\n\n" for number in range(9_000))
    keyword_host.index(write(library, {"CHANGES.md": text}))
    with held(monkeypatch, keyword_host.shared.parser, "files") as has_come:
        write(library, {"CHANGES.md": text + "# Okapi\n"})
        assert has_come.wait(60)
        write(library, {"CHANGES.md": text + "# Zebra\n"})
        assert keyword_host.status(library)["pending_files"] == 1
    until(lambda: keyword_host.sources(library, "Zebra") and not keyword_host.status(library)["pending_files"])


def test_a_new_exclusion_does_not_wait_for_a_rebuild(keyword_host, depot, monkeypatch):
    with held(monkeypatch, keyword_host.shared.parser, "files", is_bulk) as has_come:
        monkeypatch.setattr(parsing, "batches", lambda sizes, _: [[path] for path in sizes])
        keyword_host.do("index_codebase", depot, force=True)
        assert has_come.wait(60)
        write(depot, {".dowseignore": "part7.py\n"})
        until(lambda: not keyword_host.sources(depot, "step_7_0"))
        assert keyword_host.status(depot)["state"] == "indexing"


def test_new_ignore_patterns_are_applied_or_said_to_be_under_way(keyword_host, depot, monkeypatch):
    with held(monkeypatch, changes.Gate, "scan"):
        keyword_host.do("index_codebase", depot, ignorePatterns=["part7.py"])
        assert "being compared" in " ".join(keyword_host.do("find_symbol", depot, name="step_7_0")["notes"])
    until(lambda: not keyword_host.sources(depot, "step_7_0"))


def test_an_index_that_is_cleared_midway_is_not_called_finished(keyword_host, library, monkeypatch):
    with ThreadPoolExecutor(1) as threads, held(monkeypatch, changes.Gate, "scan") as has_come:
        indexing = threads.submit(keyword_host.index, library)
        assert has_come.wait(60)
        keyword_host.do("clear_index", library)
        with pytest.raises(DowseError, match="cleared"):
            indexing.result(60)
