from support import until, write

LONG = 'WIDE = "' + "é😀 " * 400 + '"; needle = 1\n'
FILES = {
    "lending/desk.py": 'def close():\n    return "é😀", overdue_fee(1)  # \u202e -w a.b\n',
    "lending/wide.py": LONG,
    "lending/odd %name.py": "class Shelf:\n    def dust(self):\n        pass\n",
    "notes.md": "an overdue_fees line\n" * 250,
}


def test_grep(neovim, project):
    nvim = neovim(write(project, FILES), "lending/fines.py").wait_until_ready()
    picker = nvim.picker(":Dowse grep -iw --ext .py OVERDUE_\\w+<CR>")
    assert picker["prompt"] == "Dowse grep: OVERDUE_\\w+ (4)"
    assert picker["rows"][0].split()[:3] == ["lending/desk.py:2", "close", "return"]
    nvim.choose(1)
    assert nvim.cursor() == ("lending/desk.py", 2, len('    return "é😀", '.encode()) + 1)

    assert nvim.picker(":Dowse grep<CR>")["prompt"] == "Dowse grep: overdue_fee (4)"
    assert nvim.picker("vf(:Dowse grep<CR>")["prompt"] == "Dowse grep: overdue_fee( (3)"
    assert "<U+202E>" in nvim.picker(":set columns=200<CR>:Dowse grep -F -- -w a.b<CR>")["rows"][0]
    assert "[unsaved]" in nvim.picker("Gofresh = 1<Esc>:Dowse grep ^fresh<CR>")["rows"][0]

    assert "needle" in nvim.picker(":Dowse grep needle<CR>")["rows"][0]
    nvim.choose(1)
    assert nvim.cursor() == ("lending/wide.py", 1, LONG.encode().index(b"needle") + 1)

    assert "Bad pattern" in nvim.next_message("Dowse grep fee(")
    assert "The flags are" in nvim.next_message("Dowse grep -x fee")
    assert "Nothing found" in nvim.next_message("Dowse grep OVERDUE")
    assert nvim.call("getcompletion", "Dowse grep --", "cmdline") == ["--ext"]
    assert nvim.call("getcompletion", "Dowse grep -w overd", "cmdline") == ["overdue_fee"]

    assert "`:Dowse! grep` lists more" in nvim.next_message("Dowse grep fees")
    assert nvim.picker(":Dowse grep fees<CR>")["prompt"] == "Dowse grep: fees (200 of 250)"
    nvim.command("Dowse! grep fees")
    until(lambda: nvim.call("getqflist", {"title": 1, "size": 1}) == {"title": "Dowse grep: fees (250)", "size": 250})


def test_map(neovim, project):
    nvim = neovim(write(project, FILES), "lending/loans.py").wait_until_ready()
    rows = nvim.picker(":Dowse map %<CR>")["rows"]
    assert (rows[0], rows[-1]) == ("Outline  class Loan", "Outline    def settle(self)")
    nvim.choose(len(rows))
    assert nvim.cursor()[:2] == ("lending/loans.py", 8)

    rows = nvim.picker(":Dowse map<CR>")["rows"]
    nvim.choose(next(number for number, row in enumerate(rows, 1) if row.startswith("Parts") and "web" in row))
    assert nvim.cursor()[0] == "web/covers.ts"
    assert "lending" not in "".join(nvim.picker(":Dowse map %:h<CR>")["rows"])

    [completed] = nvim.call("getcompletion", "Dowse map lending/od", "cmdline")
    nvim.command(f"Dowse! map {completed}")
    assert [item["lnum"] for item in until(lambda: nvim.call("getqflist"))] == [1, 2]
    assert "does not exist" in nvim.next_message("Dowse map missing")
