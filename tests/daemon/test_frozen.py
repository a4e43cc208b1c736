"""A daemon that does not answer, and one that only takes long."""

import contextlib
import json
import subprocess
import sys

import psutil
import pytest

from dowse.cli import parsing
from dowse.client import transport, watchdog
from dowse.client.watchdog import UnresponsiveError, Watchdog
from dowse.core.errors import DowseError
from support import function, has_ended, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It stops processes with a signal.")


@pytest.fixture
def installation(own_dowse, monkeypatch):
    monkeypatch.setenv("DOWSE_HOME", str(own_dowse.home))
    # Polls come sooner, and only a suspension ends a wait, however loaded the machine is.
    monkeypatch.setattr(transport, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(watchdog, "_MOTIONLESS_POLLS", 10_000)
    monkeypatch.setattr(watchdog, "_BUSY_POLLS", 10_000)
    return own_dowse.without_model()


@pytest.fixture
def client(installation):
    with contextlib.closing(installation.client()) as client:
        client.connect()
        yield client


@pytest.fixture
def daemon(installation, client):
    return installation.daemon()


def run(*words):
    return parsing.run(list(words))


def fill_backlog(_):
    with contextlib.suppress(OSError):
        while dialled := transport.dial():
            dialled[0].close()


@pytest.mark.parametrize("worsen", [lambda _: None, fill_backlog, lambda home: (home / "daemon.json").unlink()])
def test_status_tells_of_a_frozen_daemon_and_stop_ends_it(installation, daemon, capsys, worsen):
    daemon.suspend()
    until(lambda: daemon.status() == psutil.STATUS_STOPPED)
    worsen(installation.home)

    assert run("daemon", "status", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {"running": True, "pid": daemon.pid, "responding": False}
    assert daemon.status() == psutil.STATUS_STOPPED

    assert run("daemon", "stop") == 0
    assert has_ended(daemon)


def test_a_new_client_replaces_a_frozen_daemon(installation, daemon, library):
    daemon.suspend()
    assert installation.client().status(library)["state"] == "not_found"
    assert has_ended(daemon)


def test_a_connected_client_replaces_it_and_keeps_its_buffers(client, daemon, library):
    daemon.suspend()
    # More than a socket holds, so that sending waits too.
    for number in range(4):
        client.set_buffer(str(library / f"notes{number}.txt"), "some words\n" * 20_000, edited=False)
    client.edit(library / "new.py", function("typed"))
    assert client.sources(library, "typed") == ["buffer"]
    assert has_ended(daemon)


def test_any_other_silence_is_an_error_and_ends_nothing(installation, client, daemon, library, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(watchdog, "_SUSPENDED_POLLS", 10_000)
        daemon.suspend()
        patch.setattr(watchdog, "_MOTIONLESS_POLLS", 5)
        for each in (client, installation.client()):
            with pytest.raises(DowseError, match=rf"pid {daemon.pid}\) is running but does not answer"):
                each.status(library)
    daemon.resume()
    assert client.status(library)["state"] == "not_found"
    assert installation.daemon() == daemon


def test_only_the_holder_of_the_lock_is_taken_for_the_daemon(installation, daemon, keywords):
    keywords.client().connect()
    with transport.lock_file().open():
        assert watchdog.daemon_process() == daemon
        installation.kill_daemon()
        assert watchdog.daemon_process() is None


def test_a_patient_caller_waits_for_as_long_as_the_process_works(monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            process, judge = psutil.Process(busy.pid), Watchdog()
            monkeypatch.setattr(watchdog, "daemon_process", lambda: process)
            monkeypatch.setattr(watchdog, "_MOTIONLESS_POLLS", 1)
            for polls in range(1_000, 1_005):
                before = sum(process.cpu_times()[:2])
                until(lambda before=before: sum(process.cpu_times()[:2]) > before)
                judge.check(polls, patient=True)
            monkeypatch.setattr(watchdog, "_MOTIONLESS_POLLS", 2)
            with pytest.raises(UnresponsiveError):
                judge.check(1_005)
        finally:
            busy.kill()
