"""The main job from the terminal, and what Windows does differently with pipes and Ctrl-C."""

import contextlib
import ctypes
import os
import subprocess
import sys

from dulwich import porcelain

from dowse import __version__
from dowse.client import transport
from dowse.client.protocol import PROTOCOL, FromClient, Request, Welcome
from support import DOWSE, QUESTION, function, paths, until, write

PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def printed(dowse, folder, *words, **options):
    done = dowse.run(*words, cwd=folder, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_index_search_and_follow_code(dowse, library):
    index = dowse.json("index", library)["index"]
    assert (index["state"], index["files"]) == ("indexed", 4)
    assert paths(dowse.json("search", QUESTION, library))[0] == "lending/fines.py"
    assert "Loan.settle" in printed(dowse, library, "callers", "overdue_fee")
    assert "lending\\loans.py" in printed(dowse, library, "refs", "overdue_fee")
    assert "lending\\mail.py:6:" in printed(dowse, library, "grep", r"SMTP\(.\w+")
    assert "lending" in printed(dowse, library, "map")


def test_impact_since_a_commit(dowse, library):
    with porcelain.init(library) as repository:
        porcelain.add(repository)
        porcelain.commit(repository, b"Start", author=b"A <a@example.org>", committer=b"A <a@example.org>", sign=False)
        porcelain.gc(repository)
    write(library, {"lending/fines.py": function("late_fee")})
    reply = dowse.json("impact", "--since", "HEAD", cwd=library)
    assert "Loan.settle" in [hit["symbol"] for hit in reply["results"] if hit.get("left_behind")]


def test_pipes_carry_utf8_and_plain_line_ends(dowse, library):
    # The ANSI code page has the first of these words under other bytes, and lacks the second.
    write(library, {"größe/書架.py": function("größe_書架")})
    listed = printed(dowse, library, "grep", "größe_", encoding=None, input=b"")
    assert listed.startswith("größe\\書架.py:1:".encode()) and b"\r" not in listed
    found = printed(dowse, library, "search", "-", input="größe_書架")
    assert found.startswith("größe\\書架.py:1")
    assert "書架" in dowse.run("status", library / "書架").stderr


def test_a_closed_pipe_is_no_error(dowse):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = dowse.run("completion", "bash", capture_output=False, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, "")


def test_ctrl_c_ends_a_wait(tmp_path, library, monkeypatch):
    monkeypatch.setenv("DOWSE_HOME", str(tmp_path))
    # A test runner may have been told to ignore Ctrl-C, and its children would inherit that.
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    listener, _ = transport.listen()
    listener.settimeout(120)
    # It gets a console of its own, so that the key reaches nothing else.
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = subprocess.Popen([DOWSE, "index", library], creationflags=subprocess.CREATE_NO_WINDOW, **quiet)
    with contextlib.ExitStack() as stack:
        stack.enter_context(listener)
        stack.callback(command.kill)
        # This stands in for a daemon that takes a request and is never done with it.
        channel = stack.enter_context(contextlib.closing(transport.Channel(listener.accept()[0], FromClient)))
        channel.socket.settimeout(120)
        hello = channel.receive()
        channel.send(Welcome(PROTOCOL, __version__, os.getpid(), hello.build))
        channel.start_heartbeat()
        until(lambda: isinstance(channel.receive(), Request))

        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(command.pid)], check=True, timeout=120, **quiet)
        assert command.wait(60) == 130
