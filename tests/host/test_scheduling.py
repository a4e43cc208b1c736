"""Progress, pauses, settings, and workers that fail."""

import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from dowse.workers.pool import Pool, WorkError
from support import function, has_ended, many_functions, paths, until, write


@pytest.mark.usefixtures("fresh_workers")
def test_progress_is_true_and_survives_a_killed_embedder(host, tmp_path):
    root = write(tmp_path / "depot", many_functions(40, each=10))
    host.configure("[indexing]\nthreads = 1\n")
    seen, killed = [host.do("index_codebase", root)["index"]], []

    def is_done():
        seen.append(index := host.status(root))
        if index["embedded"] and not killed:
            killed.extend(host.workers("background"))
            for worker in killed:
                worker.kill()
        return index["state"] == "indexed"

    until(is_done)

    progress = [index["progress"] for index in seen]
    assert progress == sorted(progress)
    assert progress.count(100) == 1 and len(set(progress)) > 3
    assert all(index["phase"] in ("scanning", "parsing", "embedding") for index in seen[:-1])
    assert all(index["embedded"] == 440 for index in seen if index["semantic"] == "ready")
    assert len(killed) == 1
    assert (seen[-1]["semantic"], seen[-1]["files"], seen[-1]["chunks"]) == ("ready", 40, 400)


def test_a_failing_embedder_is_named_and_only_the_rest_is_redone(host, library, monkeypatch):
    whole = host.index(library)["index"]["embedded"]

    def fail(_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(host.shared.providers.local.model, "embed", fail)
        write(library, {"kiln.py": "def fire_pottery(kiln):\n    kiln.heat(900)\n"})
        reply = host.index(library)
    assert reply["index"]["semantic"] == "unavailable"
    assert "MemoryError" in reply["notes"][0]
    assert paths(host.search(library, "fire_pottery"))[0] == "kiln.py"

    index = host.index(library)["index"]
    assert (index["semantic"], index["embedded"]) == ("ready", whole + 2)


def test_pause_outlasts_a_restart_and_resume_reaches_buffers(host, library):
    host.do("pause")
    host.restart()
    host.open_file(library / "new.py", "def fire_pottery(kiln):\n    kiln.heat(900)\n")
    reply = host.search(library, "overdue_fee", wait="semantic")
    assert (reply["index"]["paused"], reply["index"]["embedded"], reply["index"]["state"]) == (True, 0, "indexed")
    assert "dowse resume" in reply["notes"][0]
    model = until(lambda: host.shared.providers.local.model)

    host.do("resume")

    until(lambda: host.published(library).overlays[0].view.count_lacking(model.fingerprint) == 0)
    assert host.index(library)["index"]["semantic"] == "ready"


def test_on_battery_only_open_files_are_embedded(host, library, monkeypatch):
    monkeypatch.setattr(psutil, "sensors_battery", lambda: SimpleNamespace(power_plugged=False))
    host.configure('[indexing]\non_battery = "open-files"\n')
    host.open_file(library / "lending/fines.py")
    assert "on battery" in host.index(library)["notes"][0]
    until(lambda: host.status(library)["embedded"] == 2)
    index = host.status(library)
    assert (index["embedded"], index["paused"], index["semantic"]) == (2, True, "building")

    host.configure("")
    index = host.index(library)["index"]
    assert (index["paused"], index["semantic"]) == (False, "ready")


@pytest.mark.usefixtures("fresh_workers")
def test_threads_apply_with_no_restart(keyword_host, tmp_path):
    for threads in (1, 2):
        keyword_host.configure(f'[embedding]\nmodel = "none"\n[indexing]\nthreads = {threads}\n')
        root = write(tmp_path / f"depot{threads}", many_functions(450))
        assert keyword_host.search(root, "step_1_0")["index"]["files"] == 450
        workers = keyword_host.workers("background")
        assert len(workers) == threads
        assert all(worker.nice() > psutil.Process().nice() for worker in workers)


def test_a_file_that_never_rests_holds_nothing_up(host, library, monkeypatch):
    parse, saves = host.shared.parser.files, iter(range(10**9))

    def parse_and_edit(*arguments):
        parsed = parse(*arguments)
        write(library, {"busy.py": f"def tick_{next(saves)}(clock):\n    return clock.advance()\n"})
        return parsed

    monkeypatch.setattr(host.shared.parser, "files", parse_and_edit)

    assert host.index(library)["index"]["state"] == "indexed"
    assert paths(host.search(library, "spin a picture", wait="semantic"))[0] == "web/covers.ts"
    assert list(host.home.glob("workspaces/*/*.segment"))


@pytest.mark.usefixtures("fresh_workers")
def test_a_killed_parser_loses_nothing(keyword_host, library):
    keyword_host.index(library)
    workers = keyword_host.workers("foreground")
    for worker in workers:
        worker.suspend()
    write(library, {"new.py": function("arrived")})
    until(lambda: keyword_host.published(library).index.pending_files)
    assert keyword_host.status(library)["pending_files"] >= 1
    for worker in workers:
        worker.kill()

    keyword_host.index(library)
    assert keyword_host.sources(library, "arrived") == ["disk"]


def test_a_stuck_worker_ends_itself(monkeypatch):
    pool = Pool(lambda: 1, background=False)
    worker = psutil.Process(pool.run("os.getpid", seconds=60))
    # As when the daemon has been killed: its own alarm never rings.
    monkeypatch.setattr(threading.Timer, "start", lambda _: None)
    with pytest.raises(WorkError, match="took over"):
        pool.run("time.sleep", 90, seconds=0.1)
    assert has_ended(worker)


def test_stopping_mid_build_is_not_recorded_as_finished(host, tmp_path):
    root = write(tmp_path / "depot", many_functions(40, each=50))
    host.search(root, "parcel")

    host.restart()

    assert "interrupted" in host.status(root)["error"]


def test_an_idle_host_neither_writes_nor_wakes(host, library, monkeypatch):
    monkeypatch.setattr("dowse.host.stored_index._QUIET_SECONDS", 0.05)
    host.index(library)
    signs = []

    def is_still():
        files = {file: file.stat().st_mtime_ns for file in host.home.rglob("*")}
        signs.append((files, host.core._generation))
        time.sleep(0.1)
        return signs[-8:].count(signs[-1]) == 8

    until(is_still)
    host.core.upkeep(set())
    host.search(library, "overdue")
    until(is_still)
    assert signs[-1][0] == signs[0][0]

    host.configure("[daemon]\nidle_minutes = 0.0001\n")
    host.core.upkeep({library})
    assert library in host.core.published.loaded
    host.core.upkeep(set())
    assert not host.core.published.loaded
    assert host.status(library)["state"] == "indexed"
