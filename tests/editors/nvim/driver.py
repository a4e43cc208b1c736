"""A real headless Neovim, driven over its standard streams."""

import json
import os
import select
import subprocess
from pathlib import Path

import psutil

from support import DOWSE, until, write

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[2]
PLUGIN = CHECKOUT / "editors/nvim"
NVIM = os.environ.get("DOWSE_TEST_NVIM", str(CHECKOUT / ".tools/nvim/bin/nvim"))
ON_RUNTIME_PATH = f"vim.opt.runtimepath:append([[{PLUGIN}]])"
BARE_PATH = "/usr/bin:/bin"
# A folder that holds snacks.nvim, fzf-lua, telescope.nvim and plenary.nvim. CI cannot install them.
PICKER_PLUGINS = os.environ.get("DOWSE_TEST_NVIM_PLUGINS")


def with_plugins(*names):
    """Lines for `init.lua` that load Dowse and these."""
    return "\n".join([ON_RUNTIME_PATH, *(f"vim.opt.runtimepath:append([[{PICKER_PLUGINS}/{name}]])" for name in names)])


def commit_all(folder):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q", "-b", "main"], ["add", "."], [*identity, "commit", "-qm", "Add the files"]):
        subprocess.run(["git", *step], cwd=folder, check=True)
    return folder


class Neovim:
    def __init__(self, dowse, scratch, folder, *files, init=ON_RUNTIME_PATH, **environment):
        assert Path(NVIM).exists(), "Run `make test-editors`, which installs Neovim."
        write(scratch, {"init.lua": init})
        # A daemon that is already running keeps the real folders, and so its model.
        dowse.json("list")
        own_folders = {f"XDG_{kind}_HOME": str(scratch / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
        self.process = subprocess.Popen(
            [NVIM, "--headless", "-n", "-u", scratch / "init.lua", "-S", HERE / "remote.lua", "--", *files],
            cwd=folder,
            env=dowse.env | own_folders | {"PATH": f"{Path(DOWSE).parent}:{BARE_PATH}"} | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def close(self):
        try:
            self.process.communicate(timeout=20)
        finally:
            self.process.kill()

    def lua(self, code, *arguments):
        print(json.dumps({"code": code, "arguments": arguments}, default=str), file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], 90)[0], f"Neovim did not answer: {code}"
        answer = json.loads(self.process.stdout.readline())
        assert answer["ok"], answer["value"]
        return answer.get("value")

    def call(self, function, *arguments):
        return self.lua("return vim.call(...)", function, *arguments)

    def command(self, command):
        self.lua("vim.cmd(...)", command)

    def edit(self, file):
        self.command("edit " + self.call("fnameescape", file))

    def type(self, keys):
        self.lua("vim.api.nvim_feedkeys(vim.keycode(...), 'tx', false)", keys)

    def press(self, keys):
        """Unlike `type`, this returns at once, and leaves Neovim in whatever mode the keys lead to."""
        self.lua("vim.api.nvim_input(...)", keys)

    def quickfix(self):
        """The current list's title, and the file, line and text of each row."""
        return self.lua("""return { vim.fn.getqflist({ title = 0 }).title, vim.tbl_map(function(row)
            return { row.bufnr > 0 and vim.fn.fnamemodify(vim.fn.bufname(row.bufnr), ":t") or "", row.lnum, row.text }
        end, vim.fn.getqflist()) }""")

    def new_list(self, command):
        before = self.call("getqflist", {"id": 0})
        self.command(command)
        until(lambda: self.call("getqflist", {"id": 0}) != before)
        return self.quickfix()

    def messages(self):
        return self.lua("return require('shown').messages")

    def next_message(self, command):
        self.lua("require('shown').messages = {}")
        self.command(command)
        return until(self.messages)[0]

    def picker(self, keys):
        """The prompt and rows that these keys lead to."""
        self.lua("require('shown').pickers = {}")
        self.type(keys)
        return until(lambda: self.lua("return require('shown').pickers[1]"))

    def choose(self, number):
        self.lua("require('shown').choose(...)", number)

    def cursor(self):
        return (self.call("expand", "%:."), self.call("line", "."), self.call("col", "."))

    def statusline(self):
        return self.lua("return vim.api.nvim_eval_statusline(..., {}).str", "%{v:lua.require'dowse'.statusline()}")

    def wait_until_ready(self):
        until(lambda: self.statusline() == "Dowse: ready")
        return self

    def attached(self):
        """The names of each Dowse server's buffers, by the name of its root."""
        servers = self.lua("""return vim.tbl_map(function(client)
            return { client.root_dir, vim.tbl_map(vim.api.nvim_buf_get_name, vim.tbl_keys(client.attached_buffers)) }
        end, vim.lsp.get_clients({ name = "dowse" }))""")
        return sorted((Path(root).name, sorted(Path(file).name for file in files)) for root, files in servers)

    def servers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if child.status() != psutil.STATUS_ZOMBIE and "lsp" in child.cmdline()]

    def health(self):
        self.command("checkhealth dowse")
        until(lambda: self.lua("return vim.bo.filetype") == "checkhealth")
        return "\n".join(self.call("getline", 1, "$"))
