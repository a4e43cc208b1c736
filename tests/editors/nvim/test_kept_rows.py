"""Rows in the quickfix list stay on their code, however their files change."""

import pytest

from editors.nvim.driver import Neovim
from support import LIBRARY, until, write

DESK = """from lending.fines import overdue_fee


def open_desk():
    return overdue_fee(1)


def close_desk():
    return overdue_fee(1)
"""
PADDING = "".join(f"# Line {number}.\n" for number in range(30))
WITHOUT_OPEN = DESK.replace("def open_desk():\n    return overdue_fee(1)\n\n\n", "")


@pytest.fixture(scope="module")
def shared(dowse, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("kept")
    project = write(scratch / "library", LIBRARY | {".dowse.toml": ""})
    editor = Neovim(dowse, scratch, project, "lending/fines.py")
    yield editor.wait_until_ready(), project
    editor.close()


@pytest.fixture
def on_disk(shared):
    return lambda text: write(shared[1], {"lending/desk.py": text})


@pytest.fixture
def nvim(shared, on_disk):
    """With the callers of `overdue_fee` in the list, and their file not loaded."""
    editor = shared[0]
    editor.command("cclose | silent %bwipeout! | edit lending/fines.py | let v:errmsg = ''")
    on_disk(DESK)
    until(lambda: editor.new_list("Dowse! grep -F overdue_fee(1)") and lines(editor) == [5, 9])
    yield editor
    assert editor.lua("return vim.v.errmsg") == ""


def lines(nvim):
    return [line for _, line, _ in nvim.quickfix()[1]]


def enter_row(nvim, number):
    nvim.type(f":copen<CR>{number}G<CR>")
    return nvim.cursor()


def test_unsaved_edits_and_their_undoing_by_a_reload(nvim):
    nvim.command("cfirst")
    nvim.call("append", 0, PADDING.splitlines())
    assert enter_row(nvim, 2) == ("lending/desk.py", 39, 12)
    nvim.command("edit!")
    until(lambda: lines(nvim) == [5, 9])


@pytest.mark.parametrize("jump", ["2G<CR>", "]q", ":cnext<CR>"])
def test_a_file_that_changed_before_it_was_loaded(nvim, on_disk, jump):
    on_disk(PADDING + DESK)
    nvim.type(jump)
    assert nvim.cursor() == ("lending/desk.py", 39, 12)


def test_a_jump_by_another_plugin_into_a_changed_file(nvim):
    nvim.lua("vim.fn.writefile(vim.split(..., '\\n'), 'lending/desk.py') vim.cmd.cnext()", PADDING + DESK)
    until(lambda: nvim.cursor() == ("lending/desk.py", 39, 12))


def test_a_loaded_file_that_changes_on_disk(nvim, on_disk):
    nvim.command("cfirst")
    on_disk(PADDING + DESK)
    nvim.command("checktime")
    until(lambda: lines(nvim) == [35, 39])


def test_a_formatter_that_replaces_every_line(nvim):
    nvim.command("cfirst | edit lending/fines.py")
    formatted = DESK.replace("\n\n\n", "\n\n").replace("    ", "\t").replace("(1)", "(\n\t\t1,\n\t)")
    nvim.lua("vim.api.nvim_buf_set_lines(vim.fn.bufnr('desk'), 0, -1, true, ...)", formatted.splitlines())
    assert enter_row(nvim, 2) == ("lending/desk.py", 9, 9)
    assert enter_row(nvim, 1) == ("lending/desk.py", 4, 9)


def test_a_row_whose_code_is_gone_says_so_until_an_undo(nvim):
    nvim.command("cfirst | 4,7delete")
    until(lambda: lines(nvim) == [0, 5])
    assert nvim.quickfix()[1][0][2].startswith("[gone]  lending/desk.py  open_desk")
    nvim.edit("lending/fines.py")
    assert enter_row(nvim, 1)[0] != "lending/desk.py"
    nvim.command("cclose | buffer desk | undo")
    until(lambda: lines(nvim) == [5, 9])


def test_cdo_edits_only_the_rows_that_are_left(nvim, on_disk):
    on_disk(PADDING + WITHOUT_OPEN)
    nvim.type(":cdo s/$/  # Seen./<CR>")
    assert [line for line in nvim.call("getline", 1, "$") if "Seen" in line] == ["    return overdue_fee(1)  # Seen."]


def test_a_long_list(nvim, on_disk):
    calls = "".join(f"overdue_fee({number})\n" for number in range(2100))
    on_disk(calls)
    until(lambda: len(nvim.new_list("Dowse! grep ^overdue_fee")[1]) == 2100)
    on_disk(PADDING + calls)
    assert enter_row(nvim, 2100)[1] == 2130


def test_a_deleted_file(nvim, shared):
    (shared[1] / "lending/desk.py").unlink()
    nvim.type("]q")
    assert lines(nvim) == [0, 0]
    assert nvim.cursor()[0] != "lending/desk.py"


def test_a_filtered_list_and_an_older_one(nvim, on_disk):
    nvim.command("packadd cfilter")
    nvim.command("Cfilter close_desk")
    on_disk(PADDING + DESK)
    assert enter_row(nvim, 1)[1] == 39
    nvim.type(":colder<CR>")
    assert enter_row(nvim, 1)[1] == 35


def test_a_picker_that_was_open_meanwhile(nvim, on_disk):
    nvim.picker(":cclose<CR>:Dowse grep -F overdue_fee(1)<CR>")
    on_disk(PADDING + WITHOUT_OPEN)
    nvim.choose(1)
    assert nvim.messages()[-1] == "Dowse: The code of this row is gone from lending/desk.py."
    assert nvim.cursor()[0] == "lending/fines.py"
    nvim.choose(2)
    assert nvim.cursor() == ("lending/desk.py", 35, 12)


# `@` marks the place in each text. Where the later text has none, the code is gone.
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def a():|  @fee(1)|def b():|  fee(1)", "def b():|  fee(1)|def a():|  @fee(1)"),
        ("def a():|  fee(1)|def b():|  @fee(1)", "def b():|  @fee(1)|def a():|  fee(1)"),
        ("def a():|  @fee(1)|def b():|  fee(1)", "def a():|  pass|def b():|  fee(1)"),
        ("x|@charge(days)|y", "x|if late:|  total = @charge(days, rate)|y"),
        ("x|@fee()|y", "x|@levy()|y"),
        ("x|total = @fee()|y", "x|total = @levy()|y"),
        ("x|def @fee(self):|  return 1", "x|def @levy(self):|  return 1"),
        ("x|def @fee(self):|  return 1", "x|def shelve(self):|  self.sort()"),
        ("x|@charge(first)|charge(second)|y", "x|charge(second, 1)|y"),
        ("x|@charge(|  days,|  rate,|)|y", "x|@charge(days, rate)|y"),
        ("x|say('é', @fee(1))", 'x|y|say("éé", @fee(1))'),
        ("x|@fee(1)", ""),
    ],
)
def test_where_a_line_goes(shared, before, after):
    def place(text):
        marked = [(number, line) for number, line in enumerate(text.split("|"), 1) if "@" in line]
        return [part for number, line in marked for part in (number, line.encode().index(b"@") + 1)]

    texts = [text.replace("@", "").split("|") for text in (before, after)]
    follow = "local old, new, at = ... return { require('dowse.moves').between(old, new)(unpack(at)) }"
    assert shared[0].lua(follow, *texts, place(before)) == place(after)
