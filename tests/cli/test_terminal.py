"""The command line on a real pseudo-terminal."""

import contextlib
import os
import re
import subprocess

import pytest

from cli.replies import index_status
from dowse.api.replies import Download
from dowse.cli.progress import ProgressDisplay
from platforms import needs_pseudo_terminal
from support import DOWSE, function, write

COLOUR = re.compile(r"\x1b\[[\d;]*m")
LINK = re.compile(r"\x1b\]8;[^\x1b]*\x1b\\")


def on_terminal(dowse, *arguments, cwd, **environment):
    screen, device = os.openpty()
    env = dowse.env | {"TERM": "xterm-256color", "NO_COLOR": "", "COLUMNS": "100"} | environment
    with subprocess.Popen([DOWSE, *arguments], cwd=cwd, env=env, stdin=device, stdout=device, stderr=device) as process:
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while more := os.read(screen, 65536):
                shown += more
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


@needs_pseudo_terminal
def test_hits_are_highlighted_and_linked(dowse, project):
    shown = on_terminal(dowse, "search", "overdue_fee", cwd=project)
    assert re.search(r"\x1b\[\d+mdef\x1b\[0m", shown)
    assert f"{(project / 'lending/fines.py').as_uri()}#1\x1b\\" in shown


@needs_pseudo_terminal
def test_a_terminal_with_room_shows_the_text_of_a_pipe_with_no_markup(dowse, project):
    shown = on_terminal(dowse, "search", "shout", cwd=project, COLUMNS="200", LINES="200")
    assert COLOUR.sub("", LINK.sub("", shown)) == dowse.run("search", "shout", cwd=project).stdout


@needs_pseudo_terminal
def test_a_small_terminal_keeps_the_best_hit_in_sight(dowse, project):
    shown = on_terminal(dowse, "search", "overdue_fee", cwd=project, COLUMNS="60", LINES="12")
    rows = COLOUR.sub("", LINK.sub("", shown)).splitlines()
    assert len(rows) <= 9 and rows[0] == "lending/fines.py:1  overdue_fee" and "def overdue_fee" in rows[1]


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
@needs_pseudo_terminal
def test_colour_can_be_turned_off(dowse, project, environment):
    shown = on_terminal(dowse, "search", "overdue_fee", cwd=project, **environment)
    assert "def overdue_fee" in shown and "\x1b" not in shown


@needs_pseudo_terminal
def test_indexing_shows_a_bar_and_gives_the_cursor_back(dowse, tmp_path):
    write(tmp_path, {f"m{n}.py": "\n".join(function(f"awaited_{n}_{k}") for k in range(8)) for n in range(40)})
    shown = on_terminal(dowse, "index", cwd=tmp_path)
    assert re.search(r"(Scanning|Parsing|Embedding) .*━.*\d+%", shown)
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")
    assert "is indexed: 40 files" in COLOUR.sub("", shown)


def test_a_pipe_hears_of_the_download_once_and_of_no_other_progress(capsys):
    with contextlib.closing(ProgressDisplay()) as progress:
        for download in (None, Download(0, 23_000_000), Download(1_000_000, 23_000_000)):
            progress.update(index_status(phase="parsing", download=download))
    assert capsys.readouterr() == ("", "Downloading the embedding model (23.0 MB); this happens once.\n")
