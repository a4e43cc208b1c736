import os
import re

import pytest

from cli.replies import hit, index_status
from dowse.api.replies import RelatedReply, Reply
from dowse.api.results import RelatedHit
from dowse.cli import parsing
from dowse.cli.commands import graph, indexing
from support import write

FILES = {
    ".dowse.toml": "",
    "tax.py": "def levy(amount): ...\n\n\ndef unused(): ...\n\n\nclass Tab:\n    def settle(self): ...\n",
    "cart.py": "from tax import levy\n\n\ndef total(thing):\n    thing.settle()\n    return levy(1)\n\n\nhook = levy\n",
    "report.py": "def total(): ...\n\n\nclass Bill:\n    def settle(self): ...\n",
    "tests/test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total(1)\n",
}
IMPACT = RelatedReply(
    index=index_status(),
    results=[
        hit(RelatedHit, relation="changed", symbol="levy", change="deleted"),
        hit(RelatedHit, relation="caller", symbol="serve", via="levy", role="value", left_behind=True),
        hit(RelatedHit, relation="test", path="z_test.py", symbol="best", via="levy", role="call", call_line=7),
        hit(RelatedHit, relation="test", path="-a_test.py", symbol="second", reasons=["it shares words"]),
        hit(RelatedHit, relation="test", path="z_test.py", symbol="third", via="serve", role="read", depth=2),
    ],
    test_files=["z_test.py", "-a_test.py", "more_test.py"],
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), FILES)


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The options and arguments of each request. All are answered with `IMPACT`, from the current folder."""
    requests = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(IMPACT, "index", index_status(root=str(tmp_path)))
    monkeypatch.setattr(graph, "ask", lambda _, options, **given: requests.append((options, given)) or IMPACT)
    return requests


def test_references_are_grouped_by_file(dowse, shop):
    assert dowse.run("refs", "levy", "--wait", cwd=shop).stdout.splitlines() == [
        "levy  tax.py:1  3 references",
        "",
        "cart.py",
        "  1  import  (top level)  from tax import levy",
        "  6  call    total        return levy(1)",
        "  9  value   hook         hook = levy",
    ]
    assert "thing.settle()  [ambiguous: " in dowse.run("refs", "Tab.settle", cwd=shop).stdout


def test_roles_and_pages(dowse, shop):
    chosen = dowse.json("refs", "tax.py:1", "--role", "call", "--role", "value", "--offset", 0, cwd=shop)
    assert [site["role"] for site in chosen["results"]] == ["call", "value"]
    page = dowse.run("refs", "levy", "--limit", 1, "--offset", 1, cwd=shop)
    assert page.stdout.splitlines()[0].endswith("  2-2 of 3 references") and "offset 2" in page.stderr


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("refs unused", 1, "No references found."),
        ("refs levy --role write", 1, "No references in those roles found."),
        ("refs levy --offset 3", 1, "No references are on this page, of 3 in all."),
        ("refs total", 1, "fits 2 definitions"),
        ("refs levvy", 2, "levy"),
        ("refs levy tests", 2, "Only a part of the workspace"),
        ("refs levy --role caller", 2, "implementation"),
        ("refs levy --offset -1", 2, "0 or more"),
        ("impact --since=", 2, "blank"),
        ("impact levy --since main", 2, "dowse impact SYMBOL . --since REV"),
    ],
)
def test_exit_statuses(dowse, shop, line, status, said):
    done = dowse.run(*line.split(), cwd=shop)
    assert done.returncode == status and said in done.stderr


def test_only_test_files_reach_stdout(dowse, shop):
    done = dowse.run("impact", "levy", "..", "--tests", cwd=shop / "tests")
    assert (done.returncode, done.stdout) == (0, "test_cart.py\n")
    done = dowse.run("impact", "total", "--tests", cwd=shop)
    assert (done.returncode, done.stdout) == (1, "") and "report.py:1" in done.stderr


def test_impact_gives_roles_and_reasons_and_groups_its_tests(asked, capsys):
    assert parsing.run(["impact", "levy"]) == 0
    assert capsys.readouterr().out.splitlines()[3:] == [
        "Callers (1)",
        "  a.py:1  serve  uses levy as a value, left behind",
        "",
        "Tests (3)",
        "  z_test.py",
        "    7  best   calls levy",
        "    1  third  reads serve, depth 2",
        "  -a_test.py",
        "    1  second  it shares words",
        "  ... 1 more file with --tests",
    ]
    assert parsing.run(["impact", "levy", "--tests"]) == 0
    assert capsys.readouterr().out.splitlines() == ["z_test.py", f".{os.sep}-a_test.py", "more_test.py"]


def test_a_long_test_file_shows_its_best_and_all_that_is_left_behind(asked, monkeypatch, capsys):
    tests = [hit(RelatedHit, relation="test", symbol=f"case_{n}", left_behind=n == 12) for n in range(13)]
    monkeypatch.setattr(IMPACT, "results", tests)
    parsing.run(["impact", "levy"])
    shown = capsys.readouterr().out
    assert re.findall(r"case_(\d+)", shown) == [*"0123456789", "12"] and "... 2 more tests" in shown


def test_a_change_with_no_tests_is_a_miss(asked, monkeypatch, capsys):
    monkeypatch.setattr(IMPACT, "results", IMPACT.results[:2])
    monkeypatch.setattr(IMPACT, "test_files", [])
    assert parsing.run(["impact", "levy", "--tests"]) == 1
    assert capsys.readouterr() == ("", "No tests found.\n")


def test_the_word_after_since_is_a_folder(asked, tmp_path):
    (tmp_path / "src").mkdir()
    parsing.run(["impact", "--since", "main", "src", "--wait"])
    [(options, given)] = asked
    assert (options.wait, given) == ("semantic", {"since": "main", "path": str(tmp_path / "src"), "depth": None})


@pytest.mark.parametrize("occurrences", ["building", "ready", None])
def test_status_names_occurrences_while_they_build(monkeypatch, capsys, occurrences):
    monkeypatch.setattr(indexing, "ask", lambda *_, **__: Reply(index=index_status(occurrences=occurrences)))
    parsing.run(["status"])
    assert ("Occurrences" in capsys.readouterr().out) == (occurrences == "building")
