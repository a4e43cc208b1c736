"""The manual's install lines, the help page, and `:Dowse install`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from editors.nvim.driver import BARE_PATH, CHECKOUT, NVIM, PLUGIN, commit_all
from support import DOWSE, until, write


def documented(marker):
    blocks = re.findall(r"```lua\n(.*?)```", (CHECKOUT / "docs/editors.md").read_text(), re.DOTALL)
    return next(block for block in blocks if marker in block)


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "home/src/dowse"
    shutil.copytree(PLUGIN, folder / "editors/nvim")
    return commit_all(folder)


@pytest.mark.parametrize("marker", ["~/src/dowse", "vim.pack.add"])
def test_the_documented_install_lines(neovim, project, clone, marker):
    if marker == "vim.pack.add" and "v0.11" in subprocess.check_output([NVIM, "--version"], text=True):
        pytest.skip("vim.pack came with Neovim 0.12")
    lines = documented(marker).replace("URL", clone.as_uri()) + documented("statusline")
    nvim = neovim(project, "lending/loans.py", init=lines, HOME=str(clone.parents[1])).wait_until_ready()
    assert "Dowse: ready" in nvim.lua("return vim.api.nvim_eval_statusline(vim.o.statusline, {}).str")
    nvim.command("help :Dowse-search")
    assert nvim.call("expand", "%:t") == "dowse.txt"


def test_help_has_current_tags_and_every_subcommand(neovim, tmp_path):
    # Plugin managers make no tags for a subfolder, so they are committed.
    fresh = write(tmp_path / "doc", {"dowse.txt": (PLUGIN / "doc/dowse.txt").read_text()})
    nvim = neovim(tmp_path)
    nvim.command("helptags doc")
    tags = (PLUGIN / "doc/tags").read_text()
    assert (fresh / "tags").read_text() == tags
    assert all(f":Dowse-{name}\t" in tags for name in nvim.call("getcompletion", "Dowse ", "cmdline"))


def test_a_missing_command_gives_one_message_and_install_builds_it(neovim, project, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in ("uv", "python3"):
        (tools / tool).symlink_to(Path(DOWSE).with_name(tool).resolve())
    nvim = neovim(project, "lending/loans.py", PATH=f"{tools}:{BARE_PATH}")
    nvim.edit("lending/fines.py")
    nvim.edit("web/covers.ts")
    assert until(nvim.messages) == ["Dowse: The `dowse` command is missing. Run :Dowse install"]

    nvim.command("Dowse install")
    assert "MB on disk" in nvim.messages()[1]
    until(lambda: re.search(r"\([1-9]\d*%\)", nvim.lua("return select(2, require('dowse.executable').find())")), 300)
    assert until(lambda: nvim.messages()[2:], seconds=600) == ["Dowse: Installed."]
    assert "overdue_fee" in nvim.wait_until_ready().picker(":Dowse symbol overdue_fee<CR>")["rows"][0]
    [version] = (tmp_path / "neovim/data/nvim/dowse").glob("venv-*")
    assert str(version) in " ".join(nvim.servers()[0].cmdline())
    assert version.with_name("venv").samefile(version)

    leftover = write(version.with_name("venv-1"), {"complete": ""})
    neovim(project, "lending/loans.py", PATH=BARE_PATH)
    until(lambda: not leftover.exists())
    assert version.exists()


def test_install_names_what_it_lacks_or_why_it_failed(neovim, tmp_path):
    def failure():
        nvim.next_message("Dowse install")
        return until(lambda: nvim.messages()[1:])[0]

    nvim = neovim(tmp_path, PATH=str(tmp_path / "tools"))
    assert "Install uv, or Python 3.11 to 3.14" in failure()

    write(tmp_path, {"tools/uv": "#!/bin/sh\necho no network >&2\nexit 2\n"})
    (tmp_path / "tools/uv").chmod(0o755)
    assert "uv could not make an environment with Python 3.11 to 3.14 (no network)" in failure()

    (tmp_path / "tools/python3").symlink_to(Path(sys.executable).resolve())
    write(tmp_path, {"tools/uv": "#!/bin/sh\necho 'No space left on device (os error 28)' >&2\nexit 2\n"})
    sentence, _, log = failure().partition(" See ")
    assert "is too full" in sentence and "os error 28" in Path(log).read_text()
    assert not list(Path(log).parent.glob("venv*"))

    nvim.lua("vim.uv.os_uname = function() return { sysname = 'Darwin', version = 'RELEASE_X86_64' } end")
    assert "cannot run on an Intel Mac" in nvim.next_message("Dowse install")
