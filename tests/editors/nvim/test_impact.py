"""What changes break, in every open project, and answers that need a cure or a second asking."""

import subprocess
from contextlib import closing

from editors.nvim.driver import HERE, Neovim, commit_all
from support import LIBRARY, until, write

TESTS = {"tests/test_fines.py": "from lending.fines import overdue_fee\n\n\ndef test_cap():\n    overdue_fee(99)\n"}
SHOP = {
    "prices.py": "def price():\n    return 1\n",
    "till.py": "from prices import price\n\n\ndef ring():\n    price()\n",
}


def test_every_project_and_changes_since_a_branch(neovim, tmp_path):
    library, shop = commit_all(write(tmp_path / "library", LIBRARY | TESTS)), commit_all(write(tmp_path / "shop", SHOP))
    for step in (["tag", "v1"], ["pack-refs", "--all"], ["branch", "release/one"]):
        subprocess.run(["git", *step], cwd=library, check=True)
    nvim = neovim(tmp_path, "shop/prices.py").wait_until_ready()
    nvim.type("wcwcost<Esc>:edit library/lending/fines.py<CR>")
    nvim.wait_until_ready().type("2Godays += 1<Esc>")

    picker = nvim.picker(":set columns=160<CR>:Dowse impact<CR>")
    broken = [row for row in picker["rows"] if row.startswith("✗ shop/till.py:")]
    assert any("ring  [caller]  [left behind]" in row for row in broken)
    assert picker["rows"][: len(broken)] == broken
    assert f"({len(broken)} broken caller" in picker["prompt"]
    assert any(row.startswith("library/lending/loans.py:9") for row in picker["rows"])
    nvim.choose(next(number for number, row in enumerate(picker["rows"], 1) if "[deleted]" in row))
    assert "is gone" in nvim.messages()[-1]

    nvim.new_list("Dowse! impact")
    assert [row["type"] for row in nvim.call("getqflist")][: len(broken) + 1] == ["E"] * len(broken) + [""]
    # From the list's own window, the working folder must not become a third project.
    title, [test] = nvim.new_list("Dowse! tests")
    assert (title, test[0]) == ("Dowse tests: unsaved changes (1 test)", "test_fines.py")
    assert len(nvim.servers()) == 2

    nvim.command("wall")
    assert nvim.new_list("Dowse impact") == ["Dowse impact: unsaved changes", []]
    assert "Nothing found" in nvim.messages()[-1]

    assert nvim.call("getcompletion", "Dowse impact ", "cmdline") == ["HEAD", "main", "release/one", "v1"]
    title, rows = nvim.new_list("Dowse! impact main")
    assert title.startswith("Dowse impact: since main (")
    assert {"till.py", "loans.py", "test_fines.py"} <= {file for file, _, _ in rows}
    assert [file for file, _, _ in nvim.new_list("Dowse! tests release/one")[1]] == ["test_fines.py"]
    assert f"{shop.name} was not looked at: " in nvim.messages()[-1]
    assert "library was not looked at" in nvim.next_message("Dowse impact missing")
    assert "Name one branch" in nvim.next_message("Dowse impact --since main")

    nvim.edit("library/tests/test_fines.py")
    nvim.type("Gooverdue_fee(0)<Esc>")
    assert [file for file, _, _ in nvim.new_list("Dowse! tests")[1]] == ["test_fines.py"]


def test_a_provisional_answer_says_so_and_is_replaced(neovim, project):
    nvim = neovim(project, "lending/loans.py").wait_until_ready()
    nvim.lua("dofile(...)", HERE / "half_built.lua")
    assert nvim.picker(":Dowse search late days<CR>")["prompt"] == "Dowse search: late days (provisional)"
    title, [_] = nvim.new_list("Dowse! search late days")
    assert title == "Dowse search: late days (provisional)"
    nvim.lua("vim.g.is_building = false")
    until(lambda: nvim.quickfix()[0] == "Dowse search: late days")
    assert len(nvim.quickfix()[1]) > 1
    assert nvim.call("getqflist", {"nr": "$"})["nr"] == 1


def test_cures_are_commands_of_the_editor(own_dowse, project, tmp_path):
    write(project, {".gitignore": "drafts/\n", "drafts/plan.py": "x = 1\n"})
    own_dowse.json("pause")
    with closing(Neovim(own_dowse, tmp_path / "neovim", project, "lending/loans.py")) as nvim:
        until(lambda: nvim.statusline() not in ("", "Dowse: starting"))
        until(lambda: nvim.new_list("Dowse! search late days") and ":Dowse resume" in "".join(nvim.messages()))
        assert "dowse resume" not in "".join(nvim.messages())
        nvim.command("cclose | edit drafts/plan.py | Dowse similar")
        until(lambda: "Run :Dowse why" in nvim.messages()[-1])

        daemon = own_dowse.daemon()
        nvim.command("Dowse restart")
        until(lambda: "Dowse: Restarted." in "".join(nvim.messages()))
        assert own_dowse.daemon().pid != daemon.pid
