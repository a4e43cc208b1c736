import json
import subprocess
import sys
from pathlib import Path

import pytest

from cli.odd_names import COLON_NAME, CONTROL
from support import DOWSE, paths, write


def test_a_pipe_gets_plain_numbered_lines(dowse, project):
    done = dowse.run("search", "overdue_fee", "--limit", 1, cwd=project)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        f"{Path('lending/fines.py')}:1  overdue_fee  (function, lines 1-3)",
        "   1  def overdue_fee(days):",
        '   2      """Money owed for returning a book late."""',
        "   3      return min(days * 0.25, 10)",
    ]


def test_a_long_hit_shows_the_lines_that_match_unless_full(dowse, project):
    preview = dowse.run("search", "refuel with diesel", project).stdout
    assert "  27      van.refuel(diesel=True)\n      ... 15 more lines with --full\n" in preview
    assert dowse.run("search", "refuel with diesel", project, "--full").stdout.count("van.drive()") == 25


def test_a_whole_report_comes_from_stdin(dowse, project):
    report = "overdue_fee is wrong\n" + "It charges too much.\n" * 500
    assert paths(dowse.json("search", "-", project, input=report))[0] == "lending/fines.py"
    refused = dowse.run("search", "-", project, input=report * 10)
    assert refused.returncode == 2 and "over the limit of 100,000 characters" in refused.stderr


def test_an_approximate_name_is_marked(dowse, project):
    assert "(approximate name, function, lines 1-3)" in dowse.run("symbol", "overdeu_fee", project).stdout
    assert "(function, lines 1-3)" in dowse.run("symbol", "overdue_fee", project).stdout


def test_printed_paths_open_from_the_current_folder(dowse, project, tmp_path):
    for here in (project / "lending", project / "web", project.parent, tmp_path):
        printed = dowse.run("symbol", "overdue_fee", project, cwd=here).stdout.partition(":1 ")[0]
        assert (here / printed).samefile(project / "lending/fines.py")


def test_options_may_come_before_the_path(dowse, project):
    reply = dowse.json("search", "rotate a picture", "--ext", ".ts", "--wait", project)
    assert (reply["schema"], paths(reply)) == ("dowse.v1", ["web/covers.ts"])


def test_a_query_may_start_with_a_dash(dowse, project):
    assert "fines.py" in dowse.run("search", "--", "--overdue-fee", project).stdout


def test_nothing_found_exits_1(dowse, project):
    done = dowse.run("search", "fee", project, "--ext", ".zig")
    assert (done.returncode, done.stdout, done.stderr.splitlines()[0]) == (1, "", "Nothing found.")


def test_a_weak_match_is_said_but_is_no_miss(dowse, project):
    done = dowse.run("search", "return the kubernetes operator list", project)
    assert done.returncode == 0 and done.stdout and "note: Weak match: " in done.stderr


def test_notes_go_to_stderr_unless_in_json(dowse, project):
    (note,) = dowse.json("search", "fee", project, "--limit", 999)["notes"]
    done = dowse.run("search", "fee", project, "--limit", 999)
    assert done.stderr == f"note: {note}\n" and note not in done.stdout


def test_explain_names_each_part_of_the_score(dowse, project):
    arguments = ("search", "late book", project, "--explain", "--limit", 1)
    parts, printed = dowse.json(*arguments)["results"][0]["explain"], dowse.run(*arguments).stdout
    assert parts and all(f"  {feature}\n" in printed for feature in parts)


def test_similar_takes_a_path_with_a_colon_from_anywhere(dowse, project, tmp_path):
    for here, arguments in (
        (project, [f"{COLON_NAME}:3"]),
        (project / "post", [f"{COLON_NAME}:3"]),
        (tmp_path, [f"{project}/{COLON_NAME}:3"]),
        (tmp_path, [f"{COLON_NAME}:3", project]),
    ):
        assert paths(dowse.json("similar", *arguments, "--wait", cwd=here))[0] == "post/crates.py"


def test_a_secret_is_masked(dowse, project):
    printed = dowse.run("symbol", "courier_login", project, "--limit", 1).stdout
    assert "MASKED_SECRET" in printed and "ghp_" not in printed


def test_text_shows_control_characters_and_json_keeps_them(dowse, project):
    printed = dowse.run("symbol", "shout", "--limit", 1, cwd=project).stdout
    assert f"[red]<U+{ord(CONTROL):04X}>[31m.py:1" in printed and "<U+001B>]0;title<U+0007> <U+202E>" in printed
    assert "\x1b]0;title\x07 \u202e" in dowse.json("search", "shout", project)["results"][0]["snippet"]


@pytest.mark.parametrize("encoding", ["ascii", "latin-1"])
def test_a_stdout_that_is_not_utf8(dowse, project, encoding):
    options = {"env": dowse.env | {"PYTHONIOENCODING": encoding}, "encoding": encoding}
    assert "def shout" in dowse.run("search", "shout", project, **options).stdout
    reply = json.loads(dowse.run("search", "shout", project, "--json", **options).stdout)
    assert "größe" in reply["results"][0]["snippet"]


def test_a_locale_that_knows_only_ascii(dowse, tmp_path):
    write(tmp_path, {"Maße.py": "def girth():\n    return 1\n"})
    ascii_only = dowse.env | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = dowse.run("symbol", "girth", cwd=tmp_path, env=ascii_only)
    assert (done.returncode, done.stdout.split()[0]) == (0, "Maße.py:1"), done.stderr


def test_a_search_in_a_pipe_imports_nothing_slow(dowse, project):
    command = [sys.executable, "-X", "importtime", DOWSE, "search", "fee", project]
    report = subprocess.run(command, env=dowse.env, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"rich", "pygments", "numpy", "asyncio", "psutil", "subprocess", "mcp", "pygls"}
