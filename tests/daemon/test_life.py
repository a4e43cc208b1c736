"""The daemon's start, end and recovery."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from support import DOWSE, Installation, function, has_ended, until, workers_of, write


@pytest.fixture
def installation(own_dowse):
    return own_dowse.without_model()


def test_clients_that_start_together_share_one_daemon(installation, library):
    command = [DOWSE, "status", str(library)]
    clients = [subprocess.Popen(command, env=installation.env, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [client.wait() for client in clients] == [0, 0, 0]
    assert (installation.home / "logs/daemon.log").read_text().count("started as process") == 1


def test_a_kill_mid_rebuild_leaves_no_orphan_and_the_old_index(installation, library):
    client = installation.client()
    before = client.index(library)["index"]
    client.edit(library / "new.py", function("typed"))
    assert client.sources(library, "typed") == ["buffer"]
    workers = workers_of(installation.daemon())
    for worker in workers:
        worker.suspend()
    assert client.do("index_codebase", library, force=True)["index"]["state"] == "indexing"
    assert client.sources(library, "overdue_fee") == ["disk"]

    installation.kill_daemon()
    for worker in workers:
        if not has_ended(worker):
            worker.resume()

    until(lambda: all(map(has_ended, workers)))
    assert (installation.home / "daemon.json").exists()  # Left over, as is its socket.
    after = client.status(library)
    assert (after["state"], after["chunks"]) == ("indexed", before["chunks"])
    assert (client.sources(library, "overdue_fee"), client.sources(library, "typed")) == (["disk"], ["buffer"])


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the daemon's memory map.")
def test_it_exits_when_idle_and_not_before(installation, library):
    client = installation.client()
    installation.configure("[daemon]\nidle_minutes = 0.03\n")
    client.index(library)
    daemon = installation.daemon()
    family = [daemon, *daemon.children()]
    # Its index leaves the memory after the idle time, which shows that so long has passed.
    until(lambda: not any(region.path.endswith(".segment") for region in daemon.memory_maps()))
    assert not has_ended(daemon)

    client.close()

    until(lambda: all(map(has_ended, family)))
    assert not (installation.home / "daemon.json").exists()


def test_it_exits_when_its_state_folder_is_deleted(installation, library):
    installation.configure("[daemon]\nidle_minutes = 0.03\n")
    client = installation.client()
    client.status(library)
    daemon = installation.daemon()
    (installation.home / "daemon.json").unlink()
    shutil.rmtree(installation.home, ignore_errors=True)
    until(lambda: has_ended(daemon))
    assert client.status(library)["state"] == "not_found"


@pytest.mark.skipif(sys.platform != "linux", reason="It sets another process's limits.")
def test_it_outlives_a_lack_of_file_descriptors(installation, library):
    installation.configure("[daemon]\nidle_minutes = 0.03\n")
    client = installation.client()
    client.index(library)
    daemon, log = installation.daemon(), installation.home / "logs/daemon.log"
    limits = daemon.rlimit(psutil.RLIMIT_NOFILE)

    daemon.rlimit(psutil.RLIMIT_NOFILE, (3, limits[1]))
    # The log is due to be rotated, and the settings to be read again.
    os.truncate(log, 2_000_000)
    installation.configure("[daemon]\nidle_minutes = 0.031\n")
    with ThreadPoolExecutor() as threads:
        newcomers = [threads.submit(installation.client().status, library) for _ in range(2)]
        try:
            lines = ["Accepting a client failed", "address failed", "OSError (Too many open files)"]
            until(lambda: all(line in log.read_text() for line in lines))
        finally:
            daemon.rlimit(psutil.RLIMIT_NOFILE, limits)
        # The listener already had a descriptor for the first one, which may therefore be told of the shortage.
        outcomes = [str(newcomer.exception() or newcomer.result()["state"]) for newcomer in newcomers]
        assert "indexed" in outcomes
        assert all(outcome == "indexed" or "Too many open files" in outcome for outcome in outcomes)

    assert client.sources(library, "overdue_fee") == ["disk"]
    assert installation.daemon() == daemon


@pytest.mark.skipif(sys.platform != "linux", reason="It reads another process's limits.")
def test_it_raises_a_low_limit_of_open_files(installation):
    # 256 is where macOS starts.
    script = 'ulimit -Sn 256 && ulimit -Hn 1000 && exec "$0" pause'
    subprocess.run(["sh", "-c", script, DOWSE], env=installation.env, check=True, timeout=300)
    assert installation.daemon().rlimit(psutil.RLIMIT_NOFILE) == (1000, 1000)


@pytest.mark.parametrize("obstacle", ["home", "home/logs", "home/daemon.lock/file"])
def test_an_unusable_state_folder_is_named(tmp_path, library, obstacle):
    done = Installation(write(tmp_path, {obstacle: ""}) / "home").run("search", "fee", library)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1 and str(tmp_path / "home") in done.stderr


def test_a_long_state_path_and_a_garbled_address(tmp_path, library):
    installation = Installation(write(tmp_path / ("long" * 30), {"daemon.json": b"\x00{"})).without_model()
    try:
        assert installation.client().status(library)["state"] == "not_found"
    finally:
        installation.stop()
