"""Results in the real snacks.nvim, fzf-lua and Telescope. docs/contributing.md says how to provide them."""

import os
import shutil
from pathlib import Path

import pytest

from editors.nvim.driver import BARE_PATH, HERE, ON_RUNTIME_PATH, PICKER_PLUGINS, Neovim, with_plugins
from support import DOWSE, LIBRARY, until, write

SETUPS = {
    "snacks": (["snacks.nvim"], "require('snacks').setup({ picker = { ui_select = false } })"),
    "fzf-lua": (["fzf-lua"], ""),
    "telescope": (["telescope.nvim", "plenary.nvim"], ""),
}
SEND_ALL = {"snacks": "<C-q>", "fzf-lua": "<M-a><M-q>", "telescope": "<C-q>"}
ODD_NAME = "odd %{1+1} | $HOME #[1]:2: x.py"
DESK = "def close_desk():\n    lock_the_door()\n    return stamp_card(1)\n"
FLOATS = """local shown = {}
for _, window in ipairs(vim.api.nvim_list_wins()) do
    local config = vim.api.nvim_win_get_config(window)
    if config.relative ~= "" and not config.hide then
        local buffer, top = vim.api.nvim_win_get_buf(window), vim.fn.line("w0", window) - 1
        vim.list_extend(shown, vim.api.nvim_buf_get_lines(buffer, top, top + config.height, false))
        table.insert(shown, vim.iter(config.title or {}):map(function(part) return part[1] end):join(""))
    end
end
return vim.fn.iconv(table.concat(shown, "\\n"), "utf-8", "utf-8")"""


@pytest.fixture(scope="module", params=SETUPS)
def shared(request, dowse, tmp_path_factory):
    if not PICKER_PLUGINS:
        pytest.skip("DOWSE_TEST_NVIM_PLUGINS names no folder of plugins")
    fzf = shutil.which("fzf")
    assert fzf, "fzf-lua needs fzf on PATH."
    scratch = tmp_path_factory.mktemp("pickers")
    files = LIBRARY | {".dowse.toml": "", ODD_NAME: "# First.\nodd_one = 1\n"}
    plugins, setup = SETUPS[request.param]
    init = f"{with_plugins(*plugins)}\n{setup}\nvim.o.columns, vim.o.lines = 220, 40"
    path = os.pathsep.join([str(Path(DOWSE).parent), str(Path(fzf).parent), BARE_PATH])
    editor = Neovim(dowse, scratch, write(scratch / "library", files), "lending/loans.py", init=init, PATH=path)
    yield editor.wait_until_ready(), scratch / "library", request.param
    editor.close()


@pytest.fixture
def nvim(shared):
    editor, project, _ = shared
    write(project, {"desk.py": DESK})
    editor.command("cclose | silent only | silent %bwipeout! | edit lending/loans.py | let v:errmsg = ''")
    yield editor
    assert editor.lua("return vim.v.errmsg") == ""


def shows(nvim, *pieces):
    try:
        until(lambda: all(piece in nvim.lua(FLOATS) for piece in pieces))
    except AssertionError:
        pytest.fail(f"{pieces} are not all in:\n{nvim.lua(FLOATS)}\n{nvim.messages()}")


def lands(nvim, keys):
    nvim.press(keys)
    until(lambda: not nvim.lua(FLOATS) and nvim.call("mode") == "n" and nvim.cursor()[0] != "lending/loans.py")
    return nvim.cursor()


def test_a_live_search_with_a_preview(nvim):
    nvim.press(":Dowse search<CR>")
    shows(nvim, "Dowse search")
    nvim.press("send an email")
    shows(nvim, "lending/mail.py:4", "relay.sendmail(")
    nvim.press("<BS>" * len("send an email") + "rotate a picture")
    shows(nvim, "web/covers.ts:1", "canvas.rotate(")
    assert lands(nvim, "<CR>")[:2] == ("web/covers.ts", 1)


def test_the_preview_has_unsaved_text_and_a_split_opens_at_the_match(nvim):
    nvim.command("edit desk.py | call append(0, ['# Not saved yet.']) | edit lending/loans.py")
    nvim.press(":Dowse grep stamp_card<CR>")
    shows(nvim, "Dowse grep: stamp_card (1)", "desk.py:4", "# Not saved yet.")
    assert lands(nvim, "<C-v>") == ("desk.py", 4, 12)
    assert nvim.call("winnr", "$") == 2


def test_a_row_follows_a_change_made_while_it_is_shown(nvim, shared):
    nvim.press(":Dowse grep stamp_card<CR>")
    shows(nvim, "desk.py:3", "lock_the_door")
    write(shared[1], {"desk.py": "\n" * 30 + DESK})
    assert lands(nvim, "<CR>") == ("desk.py", 33, 12)


def test_choosing_in_normal_mode(nvim, shared):
    if shared[2] == "fzf-lua":
        pytest.skip("fzf has no Normal mode")
    nvim.press(":Dowse grep stamp_card<CR>")
    shows(nvim, "desk.py:3", "lock_the_door")
    nvim.press("<Esc>")
    until(lambda: nvim.call("mode") == "n")
    assert lands(nvim, "<CR>") == ("desk.py", 3, 12)


def test_a_row_whose_code_is_gone_opens_nothing(nvim, shared):
    nvim.press(":Dowse grep stamp_card<CR>")
    shows(nvim, "desk.py:3", "lock_the_door")
    write(shared[1], {"desk.py": "one = 1\ntwo = 2\nthree = 3\n"})
    nvim.lua("require('shown').messages = {}")
    nvim.press("<CR>")
    assert "is gone from desk.py" in until(nvim.messages)[0]
    nvim.press("<Esc><Esc>")
    until(lambda: not nvim.lua(FLOATS))
    assert nvim.cursor()[0] == "lending/loans.py"


def test_a_list_made_by_the_picker_follows_edits(nvim, shared):
    nvim.press(":Dowse grep stamp_card|lock_the<CR>")
    shows(nvim, "desk.py:3", "def close_desk")
    nvim.press(SEND_ALL[shared[2]])
    until(lambda: nvim.lua("return vim.bo.buftype") == "quickfix")
    write(shared[1], {"desk.py": "\n" * 30 + DESK})
    assert lands(nvim, "2G<CR>") == ("desk.py", 33, 12)


def test_a_provisional_answer_says_so_and_is_replaced_where_it_can_be(nvim, shared):
    nvim.lua("dofile(...)", HERE / "half_built.lua")
    nvim.press(":Dowse search late days<CR>")
    shows(nvim, "late days (provisional)")
    nvim.lua("vim.g.is_building = false")
    if shared[2] != "fzf-lua":
        shows(nvim, "lending/fines.py:", "lending/loans.py:")
        assert "provisional" not in nvim.lua(FLOATS)
    nvim.press("<Esc><Esc>")
    until(lambda: not nvim.lua(FLOATS))


def test_the_preview_of_a_deleted_definition(nvim):
    nvim.command("edit lending/fines.py | %delete | edit lending/loans.py")
    nvim.press(":Dowse impact<CR>")
    shows(nvim, "broken caller", "✗ lending/loans.py:", "class Loan:")
    nvim.press("deleted")
    shows(nvim, "The code of this row is gone from lending/fines.py.")
    nvim.press("<BS>" * len("deleted") + "settle")
    shows(nvim, "class Loan:")
    nvim.press("<Esc><Esc>")
    until(lambda: not nvim.lua(FLOATS))


def test_an_odd_file_name_stays_a_name(nvim):
    nvim.press(":Dowse grep odd_one<CR>")
    shows(nvim, "odd_one = 1", "# First.")
    assert lands(nvim, "<CR>") == (ODD_NAME, 2, 1)


def test_the_picker_option_without_plugins(neovim, project):
    init = f"{ON_RUNTIME_PATH} vim.g.dowse = {{ picker = 'quickfix' }}"
    nvim = neovim(project, "lending/loans.py", init=init).wait_until_ready()
    assert nvim.new_list("Dowse symbol overdue_fee")[1][0][:2] == ["fines.py", 1]
    assert "must be one of auto, snacks" in nvim.next_message("lua require('dowse').setup({ picker = 'fzf' })")
    nvim.lua("require('dowse').setup({ picker = 'telescope' })")
    assert "overdue_fee" in nvim.picker(":Dowse symbol overdue_fee<CR>")["rows"][0]
    assert "names telescope, which is not installed" in nvim.messages()[-1]
