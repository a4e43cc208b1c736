"""The completion scripts."""

import shutil
import subprocess
import sys

import pytest

from dowse.cli.command import COMMANDS
from dowse.cli.parsing import run


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_a_script_knows_every_command_and_choice(capsys, shell):
    assert run(["completion", shell]) == 0
    script = capsys.readouterr().out
    assert [word for word in (*COMMANDS, "mermaid", "compact", "claude-code") if word not in script] == []


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs a current bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("call", "callers callees"),
        ("daemon sto", "stop"),
        ("search x --fo", "--format"),
        ("callers f --format m", "mermaid"),
        ("search x sh", "shop"),
        ("debug shr", "shrub.log"),
    ],
)
def test_bash_completes(capsys, tmp_path, typed, offered):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shrub.log").touch()
    run(["completion", "bash"])
    press_tab = f'COMP_WORDS=(dowse {typed}); COMP_CWORD={len(typed.split())}; _shtab_dowse; echo "${{COMPREPLY[*]}}"'
    script = f"{capsys.readouterr().out}\n{press_tab}"
    done = subprocess.run(["bash"], input=script, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == offered
