"""However a command ends, there is no traceback."""

import os
import signal
import subprocess
import sys

import pytest

from dowse import __version__
from dowse.cli.parsing import COMMANDS
from platforms import needs_posix_processes
from support import DOWSE, function, until, write


def assert_one_line(done, cause):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["serach", "fee"], "Did you mean `search`?"),
        (["search"], "QUERY"),
        (["search", " "], "query"),
        (["search", "fee", "missing"], "missing"),
        (["search", "fee", "missing\x1b[2J\n"], "missing"),
        (["search", "fee", "--limit", "0"], "--limit"),
        (["search", "late", "book", "fee"], "quotes"),
        (["search", "fee", "--colour"], "--colour"),
        (["similar", "lending/fines.py"], "a file and a line"),
        (["similar", "absent.py:1"], "absent.py"),
        (["daemon", "restart"], "restart"),
        (["mcp", "--root", "absent"], "does not exist"),
        (["mcp", "--root", "logo.png"], "not a folder"),
    ],
)
def test_bad_input_gets_one_line(dowse, project, arguments, cause):
    done = dowse.run(*arguments, cwd=project)
    assert_one_line(done, cause)
    assert "\x1b" not in done.stderr


def test_version_and_help(own_dowse):
    module = subprocess.run([sys.executable, "-m", "dowse", "--version"], capture_output=True, text=True, check=True)
    assert module.stdout == f"dowse {__version__}\n"
    overview = own_dowse.run().stdout
    assert all(f"\n  {name} " in overview for name in COMMANDS)
    assert "--explain" in own_dowse.run("search", "--help").stdout
    assert not own_dowse.home.exists()


def test_the_reference_names_every_command(request):
    reference = (request.config.rootpath / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`dowse {name}" not in reference] == []


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_left(dowse, project, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"capture_output": False, "stdout": writing, "stderr": subprocess.PIPE}
    done = dowse.run("search", "fee", project, env=dowse.env | {"PYTHONUNBUFFERED": unbuffered}, **streams)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")


@needs_posix_processes
def test_a_deleted_current_folder(dowse, project, tmp_path):
    def search_from_nowhere(*path):
        command = ["sh", "-c", 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', "sh", DOWSE, "search", "fee"]
        return subprocess.run([*command, *path], cwd=tmp_path, env=dowse.env, capture_output=True, text=True)

    assert_one_line(search_from_nowhere(), "current folder")
    assert f"{project}/lending/fines.py:1" in search_from_nowhere(project).stdout


@needs_posix_processes
def test_ctrl_c_while_waiting(dowse, tmp_path):
    write(tmp_path, {f"m{n}.py": "\n".join(function(f"halted_{n}_{k}") for k in range(20)) for n in range(200)})
    # Tests that a shell runs in the background have the signal ignored, and would pass that on.
    options = {"env": dowse.env, "text": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([DOWSE, "index", tmp_path], stderr=subprocess.PIPE, **options) as waiting:
        until(lambda: dowse.json("status", tmp_path)["index"]["state"] == "indexing")
        waiting.send_signal(signal.SIGINT)
        assert (waiting.wait(), waiting.stderr.read()) == (130, "")
    dowse.json("clear", tmp_path)
