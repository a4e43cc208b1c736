from editors.nvim.driver import ON_RUNTIME_PATH
from support import until, write

FILES = {
    "lending/tabs.py": "class Tab:\n    def settle(self):\n        return 0\n",
    "lending/desk.py": """from lending.fines import overdue_fee


def close(thing):
    thing.settle()
    return "é😀", overdue_fee(1)
""",
}
CALL = ("lending/desk.py", 6, len('    return "é😀", '.encode()) + 1)


def test_callers(neovim, project):
    nvim = neovim(write(project, FILES), "lending/loans.py").wait_until_ready()
    picker = nvim.picker("Gfo:Dowse callers<CR>")
    assert (picker["prompt"], len(picker["rows"])) == ("Dowse callers: overdue_fee (2)", 2)
    nvim.choose(1)
    assert nvim.cursor() == CALL
    assert nvim.picker(":Dowse callers<CR>")["prompt"] == "Dowse callers: overdue_fee (2)"

    candidates = nvim.picker("5G$hh:Dowse callers<CR>")["rows"]
    nvim.choose(next(number for number, row in enumerate(candidates, 1) if "Tab.settle" in row))
    [row] = nvim.picker(":Dowse callers<CR>")["rows"]
    assert "close  [ambiguous]  thing.settle()" in row


def test_references(neovim, project):
    hooks = "from lending.fines import overdue_fee\n" + "register(overdue_fee)\n" * 300
    files = FILES | {"lending/hooks.py": hooks, "fees.yaml": "late: overdue_fee\n"}
    nvim = neovim(write(project, files), "lending/fines.py").wait_until_ready()
    assert nvim.call("getcompletion", "Dowse refs call im", "cmdline") == ["import", "implementation"]
    assert "A role is one of call, " in nvim.next_message("Dowse refs caller")
    assert "Nothing found" in nvim.next_message("Dowse refs write")

    picker = nvim.picker(":Dowse refs call import<CR>")
    assert picker["prompt"] == "Dowse refs: overdue_fee (5)"
    nvim.choose(next(number for number, row in enumerate(picker["rows"], 1) if "close  [call]" in row))
    assert nvim.cursor() == CALL

    assert "Not listed" in nvim.next_message("Dowse! refs")
    assert nvim.call("getqflist", {"title": 1, "size": 1}) == {"title": "Dowse refs: overdue_fee (305)", "size": 305}
    assert sum(item["text"] == "[value]  register(overdue_fee)" for item in nvim.call("getqflist")) == 300


def test_impact(neovim, project):
    nvim = neovim(write(project, FILES), "lending/fines.py").wait_until_ready()
    assert "Nothing found" in nvim.next_message("Dowse impact")
    rows = nvim.picker("2Godays += 1<Esc>:Dowse impact<CR>")["rows"]
    assert "overdue_fee  [changed]" in rows[0]
    nvim.choose(next(number for number, row in enumerate(rows, 1) if "close  [caller]" in row))
    assert nvim.cursor()[:2] == CALL[:2]

    nvim.edit("lending/fines.py")
    rows = "\n".join(nvim.picker("ggwcwlate_fee<Esc>:Dowse impact<CR>")["rows"])
    assert "overdue_fee  [deleted]" in rows
    assert "close  [caller]  [left behind]" in rows


def test_the_navigation_option(neovim, project):
    init = f"{ON_RUNTIME_PATH}\nvim.g.dowse = {{ navigation = true }}"
    nvim = neovim(write(project, FILES), "lending/desk.py", init=init).wait_until_ready()
    nvim.call("cursor", *CALL[1:])
    nvim.lua("vim.lsp.buf.definition()")
    until(lambda: nvim.cursor() == ("lending/fines.py", 1, 5))


def test_the_limit_option_cuts_ranked_lists_but_not_callers(neovim, project):
    init = f"{ON_RUNTIME_PATH}\nvim.g.dowse = {{ limit = 1 }}"
    nvim = neovim(write(project, FILES), "lending/fines.py", init=init).wait_until_ready()
    for command, count in [("similar", 1), ("symbol settle", 1), ("callers", 2)]:
        assert len(nvim.picker(f":Dowse {command}<CR>")["rows"]) == count
