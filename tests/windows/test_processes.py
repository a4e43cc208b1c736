"""The life of the daemon, its workers and the servers, where Windows differs."""

import contextlib
import json
import pickle
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
import win32api
import win32con
import win32job

from dowse.daemon import server
from support import DOWSE, has_ended, interpreter_of, until

CREATE_SUSPENDED = 4
STUCK_POOL = """
import sys
from dowse.workers.pool import Pool
work = "import os, time; open(file, 'w').write(f'{os.getpid()} '); time.sleep(600)"
Pool(lambda: 1, background=False).run("builtins.exec", work, {"file": sys.argv[1]}, seconds=600)
"""


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def job_that_ran(command, environment, limits=0):
    """Runs a command as agents do, in a job whose end is that of every process in it."""
    job = win32job.CreateJobObject(None, "")
    settings = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
    settings["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | limits
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, settings)
    with contextlib.closing(job), running(command, env=environment, creationflags=CREATE_SUSPENDED) as process:
        win32job.AssignProcessToJobObject(job, win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, process.pid))
        psutil.Process(process.pid).resume()
        assert process.wait(300) == 0
        yield job


def daemon_of(installation):
    return psutil.Process(json.loads((installation.home / "daemon.json").read_bytes())["pid"])


def test_the_daemon_leaves_the_job_of_its_starter(own_dowse):
    with job_that_ran([DOWSE, "list"], own_dowse.env, win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK) as job:
        daemon = daemon_of(own_dowse)
        assert not win32job.IsProcessInJob(win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, daemon.pid), job)
    assert own_dowse.daemon() == daemon


def test_a_daemon_that_may_not_leave_its_job_is_replaced_though_its_port_is_taken(own_dowse):
    # A launcher would put the command in a second, lenient job, so this runs Python as the launcher does.
    command = [sys._base_executable, "-c", "import sys; from dowse.cli.main import main; sys.exit(main())", "list"]
    with job_that_ran(command, own_dowse.env | {"__PYVENV_LAUNCHER__": sys.executable}):
        first = daemon_of(own_dowse)
    until(lambda: has_ended(first))

    address = json.loads((own_dowse.home / "daemon.json").read_bytes())
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        # As after a reboot, both the port and the process's number now belong to another program.
        address |= {"port": stranger.getsockname()[1], "pid": psutil.Process().pid}
        (own_dowse.home / "daemon.json").write_text(json.dumps(address))
        assert own_dowse.json("list")["results"] == []
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()


def test_a_busy_worker_ends_with_its_daemon(tmp_path):
    (file := tmp_path / "pid").touch()
    with running([sys.executable, "-c", STUCK_POOL, file]) as daemon:
        worker = psutil.Process(int(until(file.read_text, 120)))
        interpreter_of(psutil.Process(daemon.pid)).kill()
        until(lambda: has_ended(worker))


def test_a_worker_that_holds_the_interpreter_ends_by_itself():
    with running([sys.executable, "-m", "dowse.workers"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as worker:
        pickle.dump(("builtins.sum", (range(10**15),), 0.1), worker.stdin)
        worker.stdin.flush()
        assert worker.wait(120) == 1


def test_the_mcp_server_ends_with_its_agent_though_the_pipe_stays_open(dowse, library):
    agent = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:], stdin=0, stdout=1)"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    dowse.client().connect()  # Or the daemon would be among the agent's children.
    with running([*agent, DOWSE, "mcp", "--root", library], env=dowse.env, **pipes) as process:
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
        interpreter = interpreter_of(psutil.Process(process.pid))
        servers = [child for child in interpreter.children(recursive=True) if "mcp" in child.cmdline()]
        assert servers
        interpreter.kill()
        until(lambda: all(map(has_ended, servers)), 120)


def test_a_thread_that_waits_for_the_interpreter_does_not_spin():
    spent = []

    def hold_the_interpreter():
        sum(range(30_000_000))
        spent.append(time.thread_time())

    usual, before = sys.getswitchinterval(), time.thread_time()
    sys.setswitchinterval(server._SWITCH_SECONDS)
    try:
        (holder := threading.Thread(target=hold_the_interpreter)).start()
        holder.join()
    finally:
        sys.setswitchinterval(usual)
    assert time.thread_time() - before < spent[0] / 2
