import io
import subprocess

import pytest

from dowse.api.replies import TraceReply
from dowse.api.results import Location
from dowse.cli.output import Output
from dowse.cli.trees import render_mermaid
from support import DOWSE, write

FILES = {
    ".dowse.toml": "",
    "tax.py": "def levy(amount):\n    return amount * 0.2\n",
    "cart.py": "from tax import levy\n\n\ndef total():\n    return levy(1)\n\n\ndef refund():\n    return -levy(1)\n",
    "report.py": "def total():\n    return 0\n",
    "test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total()\n",
}
DIFF = "--- a/tax.py\n+++ b/tax.py\n@@ -2 +2 @@\n-    return amount * 0.1\n+    return amount * 0.2\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), FILES)


def test_callers_are_a_tree(dowse, shop):
    assert dowse.run("callers", "levy", "--depth", 2, cwd=shop).stdout.splitlines() == [
        "levy  tax.py:1",
        "├─ total  cart.py:5  exact",
        "│  └─ test_total  test_cart.py:5  exact",
        "└─ refund  cart.py:9  exact",
    ]
    cut = dowse.run("callers", "levy", "--limit", 1, cwd=shop, env=dowse.env | {"PYTHONIOENCODING": "ascii"})
    assert "`- total" in cut.stdout and "cut" in cut.stderr


def test_a_path_and_a_diagram(dowse, shop):
    assert "   └─ levy  cart.py:5" in dowse.run("path", "test_total", "tax.py:2", cwd=shop).stdout
    diagram = dowse.run("callees", f"{shop}/cart.py:8", "--format", "mermaid").stdout
    assert diagram == 'flowchart LR\n  n0["refund<br>cart.py"]\n  n1["levy<br>tax.py"]\n  n0 --> n1\n'


def test_a_name_cannot_leave_its_mermaid_label():
    subject = Location(symbol='"]\nclick <b>`#', path="a.py", start_line=1, end_line=1, kind="function")
    render_mermaid(Output(stream := io.StringIO()), TraceReply(subject=subject, direction="callers"))
    label = stream.getvalue().splitlines()[1].removeprefix('  n0["').removesuffix('<br>a.py"]')
    assert not set(label) & set('"]<>`')


def test_candidates_are_listed_and_exit_1(dowse, shop):
    done = dowse.run("callers", "total", cwd=shop)
    assert done.returncode == 1 and "cart.py:4" in done.stdout and "report.py:1" in done.stdout


@pytest.mark.parametrize("arguments", [["levy"], ["-"], ["--lines", "tax.py:1-2", "."]])
def test_impact(dowse, shop, arguments):
    changed, callers, tests = dowse.run("impact", *arguments, input=DIFF, cwd=shop).stdout.split("\n\n")
    assert "levy" in changed and "refund" in callers and "test_total" in tests


def test_context(dowse, shop):
    printed = dowse.run("context", "levy", cwd=shop).stdout
    assert printed.startswith("tax.py:1  levy  (definition") and "refund  (caller" in printed


def test_debug_reads_a_pipe_or_a_utf16_file(dowse, shop, tmp_path):
    trace = '  File "C:\\shop\\tax.py", line 2, in levy\r\n'
    write(tmp_path, {"log.txt": trace.encode("utf-16")})
    for done in (dowse.run("debug", input=trace, cwd=shop), dowse.run("debug", tmp_path / "log.txt", cwd=shop)):
        assert done.stdout.startswith("tax.py:2  levy")


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        (["impact", "-"], "", "empty"),
        (["impact", "--lines", "tax.py:5-2"], "", "lines"),
        (["callers", "levvy"], "", "levy"),
        (["debug"], "a" * 1_000_001, "limit"),
    ],
    ids=["empty", "range", "unknown", "long"],
)
def test_bad_input_gets_one_line(dowse, shop, arguments, text, cause):
    done = dowse.run(*arguments, input=text, cwd=shop)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1


def test_a_pipe_past_the_limit_is_refused_before_it_ends(dowse, shop):
    with subprocess.Popen([DOWSE, "debug"], env=dowse.env, cwd=shop, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"a" * 4_000_001)
        process.stdin.flush()
        assert process.wait(30) == 2
