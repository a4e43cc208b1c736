"""Which line a kept row follows. The extension's own code runs in Node, with no editor."""

import json
import subprocess

import pytest

from editors.vscode.launch import REPOSITORY, TOOLS

EXTENSION = REPOSITORY / "vscode-extension"
A, B = "def first(x):\n    return fee(x)\n\n\n", "def second(x):\n    return fee(x)\n\n\n"
MARKED_A = A.replace("    return", "»    return")
CALL = "def settle(self):\n»    return overdue_fee(self.days_late, 'daily')\n\nend = 1"

# » marks the row's line before and after; an after without it means that the code is gone.
CASES = {
    "lines above": (MARKED_A, "\n" * 30 + MARKED_A),
    "an equal line above": (MARKED_A, B + MARKED_A),
    "an equal line below": (MARKED_A, MARKED_A + B),
    "functions swapped": (MARKED_A + B, B + MARKED_A),
    "its function deleted, and an equal line left": (MARKED_A + B, B),
    "the last function deleted": (B + MARKED_A, B),
    "the line replaced, and an equal one left": (MARKED_A + B, "def first(x):\n    pass\n\n\n" + B),
    "its function renamed": (MARKED_A + B, MARKED_A.replace("first", "other") + B),
    "the call mended": (CALL, "\n" + CALL.replace("overdue_fee", "late_fee")),
    "indented and requoted": (CALL, "class Loan:\n" + CALL.replace("'", '"').replace("    ", "\t\t")),
    "wrapped": (CALL, CALL.replace("(self.days_late, 'daily')", "(\n  self.days_late,\n  'daily',\n)")),
    "joined": ("total = sum(\n»    overdue_fee(days)\n)\nend = 1", "\n»total = sum(overdue_fee(days))\nend = 1"),
    "another function in its place": ("»def overdue_fee(days):\n    return 1\n", "def shelve(days):\n    pass\n"),
    "emptied": (MARKED_A, ""),
}
SCRIPT = """
const { Alignment } = require(process.argv[1]);
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([before, after, line]) => new Alignment(before, after).lineOf(line) ?? null)));
"""


def marked_line(text):
    return text[: text.index("»")].count("\n") if "»" in text else None


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    built = tmp_path_factory.mktemp("alignment") / "alignment.js"
    build = [EXTENSION / "node_modules/.bin/esbuild", "src/results/alignment.ts", "--format=cjs", f"--outfile={built}"]
    subprocess.run(build, cwd=EXTENSION, check=True)
    cases = [[*(text.replace("»", "").split("\n") for text in case), marked_line(case[0])] for case in CASES.values()]
    done = subprocess.run(
        [TOOLS / "node", "-e", SCRIPT, built], input=json.dumps(cases), capture_output=True, text=True, check=True
    )
    return dict(zip(CASES, json.loads(done.stdout), strict=True))


@pytest.mark.parametrize("case", CASES)
def test_a_row_follows_its_own_line(followed, case):
    assert followed[case] == marked_line(CASES[case][1])
