"""Which buffers get a server, and what happens when it dies."""

from editors.nvim.driver import HERE, ON_RUNTIME_PATH
from support import function, until, write


def test_one_server_for_each_project_and_only_for_real_files(neovim, project, tmp_path):
    write(project, {"NOTES": "no file type\n", "vendored/.git": "gitdir: ../.git/modules/vendored\n"})
    write(project, {"vendored/part.py": "", "doc/own.txt": "*own-tag*\n", "doc/tags": "own-tag\town.txt\t/*own-tag*\n"})
    write(tmp_path, {"second/.dowse.toml": "", "second/b.py": "", "stray/c.py": ""})
    nvim = neovim(project, "lending/loans.py")
    nvim.command("set runtimepath+=. | help own-tag")
    for command in ("new | terminal", "new", "new .git/COMMIT_EDITMSG", "new lending", "new made-up://lending/x.py"):
        nvim.command(command)
        assert nvim.statusline() == ""
    for file in ("NOTES", "vendored/part.py", "new/unsaved.py", "../stray/c.py", "../second/b.py"):
        nvim.edit(file)

    expected = [("library", ["NOTES", "loans.py", "part.py", "unsaved.py"]), ("second", ["b.py"])]
    until(lambda: nvim.attached() == expected)
    assert len(nvim.servers()) == 2

    nvim.command("enew | write named.py")
    until(lambda: "named.py" in nvim.attached()[0][1])
    nvim.command("saveas ../second/moved.py")
    until(lambda: nvim.attached() == [expected[0], ("second", ["b.py", "moved.py"])])


def test_a_command_makes_the_working_folder_a_project(neovim, library):
    nvim = neovim(library, "lending/loans.py")
    assert nvim.servers() == []
    assert "overdue_fee" in nvim.picker(":Dowse symbol overdue_fee<CR>")["rows"][0]
    assert nvim.attached() == [("library", ["loans.py"])]


def test_the_home_folder_is_no_project(neovim, project):
    nvim = neovim(project, "lending/loans.py", HOME=str(project))
    assert "Open a file in a project" in nvim.next_message("Dowse search a late book")
    assert nvim.servers() == []


def test_a_language_keeps_its_own_server(neovim, project):
    nvim = neovim(project, "lending/loans.py").wait_until_ready()
    nvim.lua("dofile(...)", HERE / "other_server.lua")
    until(lambda: nvim.lua("return #vim.lsp.get_clients({ bufnr = 0 })") == 2)
    for method in ("workspace/symbol", "textDocument/definition"):
        asked = "return vim.tbl_map(function(c) return c.name end, vim.lsp.get_clients({ method = ... }))"
        assert nvim.lua(asked, method) == ["other"]
    nvim.lua("vim.lsp.buf.workspace_symbol('Loan')")
    assert "from_other" in until(lambda: nvim.call("getqflist"))[0]["text"]


def test_a_crashed_server_returns_with_the_unsaved_edits(neovim, project, dowse):
    nvim = neovim(project, "lending/loans.py").wait_until_ready()
    [first] = nvim.servers()
    first.kill()
    nvim.call("append", "$", function("survivor").splitlines())
    client = dowse.client()
    until(lambda: client.sources(project, "survivor") == ["buffer"])
    client.close()
    assert len(nvim.wait_until_ready().servers()) == 1


def test_a_server_that_cannot_start_is_given_up(neovim, project, tmp_path):
    broken = write(tmp_path, {"broken": '#!/bin/sh\necho >> "$0.runs"\necho no such module >&2\nexit 1\n'}) / "broken"
    broken.chmod(0o755)
    nvim = neovim(project, "lending/loans.py", init=f"{ON_RUNTIME_PATH} vim.g.dowse = {{ path = [[{broken}]] }}")
    until(lambda: "keeps stopping" in str(nvim.messages()))
    nvim.edit("lending/fines.py")
    assert (tmp_path / "broken.runs").read_text() == "\n" * 3
    report = nvim.health()
    assert "keeps stopping" in report
    assert "no such module" in report
    nvim.command("Dowse search a late book")
    until(lambda: "stopped before it answered" in str(nvim.messages()))


def test_options(neovim, project):
    nvim = neovim(project, "lending/loans.py", init=f"{ON_RUNTIME_PATH} vim.g.dowse = {{ autostart = false }}")
    assert nvim.servers() == []
    assert "no option `limt`" in nvim.next_message("lua require('dowse').setup({ limt = 1, limit = 1 })")
    assert len(nvim.picker(":Dowse search late days<CR>")["rows"]) == 1
