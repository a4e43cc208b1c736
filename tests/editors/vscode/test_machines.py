"""The extension's verdict on machines that these tests cannot run on."""

import json
import subprocess

from editors.vscode.launch import REPOSITORY

CANNOT = {
    ("darwin", "x64", None): "an Intel Mac",
    ("linux", "x64", "musl"): "Alpine",
    ("linux", "arm64", "2.9"): "older than 2.28",
    ("linux", "arm", "2.36"): "this processor (arm)",
}
CAN = {
    ("darwin", "arm64", "23.0.0"): "<3.15-macos-aarch64",
    ("darwin", "arm64", "22.6.0"): "<3.14-macos-aarch64",
    ("linux", "x64", None): "cpython>=",
    ("win32", "x64", None): "windows-x86_64",
    ("win32", "arm64", None): "windows-x86_64",
    ("linux", "arm64", "2.28"): "cpython>=",
}
JUDGE = """
const machines = %s.map(([system, processor, base]) => ({ system, processor, base }));
console.log(JSON.stringify(machines.map((machine) => [obstacle(machine), pythonFor(machine).request])));
"""


def test_each_machine_gets_a_python_that_has_wheels_or_a_reason():
    extension = REPOSITORY / "vscode-extension"
    compiler = [extension / "node_modules/.bin/esbuild", extension / "src/server/machine.ts", "--format=cjs"]
    script = subprocess.check_output(compiler, text=True) + JUDGE % json.dumps([*CANNOT, *CAN])
    answers = json.loads(subprocess.check_output(["node", "-e", script]))
    verdicts = dict(zip([*CANNOT, *CAN], answers, strict=True))
    for machine, place in CANNOT.items():
        assert place in verdicts[machine][0]
    for machine, python in CAN.items():
        assert verdicts[machine][0] is None and python in verdicts[machine][1]
