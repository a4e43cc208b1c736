"""Finding code from real Neovim. `nvim/` tests the plugin's installation and its servers' lives."""

import pytest

from editors.nvim.driver import Neovim
from mcp_server.agent import call, connect, eventually
from support import LIBRARY, function, until, write

ODD_NAME = "odd %{1+1} | echo $HOME #[x].py"
FILES = LIBRARY | {
    ".dowse.toml": 'exclude = ["drafts/"]\n',
    "drafts/plan.py": function("plan"),
    "lending/penalties.py": LIBRARY["lending/fines.py"].replace("overdue_fee", "late_penalty"),
    "web/accents.js": "/* é😀 */ function shelveAccents() {}\n",
    ODD_NAME: 'def odd_one(mark="\u202e\x1b[31m%{1+1}"):\n    return mark\n',
}


@pytest.fixture(scope="module")
def shared(dowse, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("neovim")
    editor = Neovim(dowse, scratch, write(scratch / "library", FILES), "lending/loans.py")
    yield editor.wait_until_ready()
    editor.close()


@pytest.fixture
def nvim(shared):
    shared.command("cclose | silent %bwipeout! | edit lending/loans.py | let v:errmsg = ''")
    yield shared.wait_until_ready()
    assert shared.lua("return vim.v.errmsg") == ""


async def test_an_unsaved_function_is_found_by_meaning_here_and_by_an_agent(nvim, dowse):
    nvim.type('Go<CR><C-u>def brew(pot):<CR>"""Boil water and steep the tea leaves."""<CR>return pot.heat()<Esc>')
    line = nvim.call("search", "def brew", "n")
    nvim.edit("web/covers.ts")

    until(lambda: "brew  [unsaved]" in nvim.picker(":Dowse search make a hot drink<CR>")["rows"][0])
    nvim.choose(1)
    assert nvim.cursor()[:2] == ("lending/loans.py", line)
    nvim.type("<C-o>")
    assert nvim.cursor()[0] == "web/covers.ts"

    async with connect(dowse, "--root", nvim.call("getcwd")) as agent:

        async def best_hit_is_brew():
            best = (await call(agent, "search_code", query="make a hot drink"))["results"][0]
            return (best["symbol"], best["source"]) == ("brew", "buffer")

        await eventually(best_hit_is_brew)


def test_a_request_sees_the_last_keystroke_in_another_buffer(nvim):
    picker = nvim.picker("Go<C-u>def just_typed(): pass<Esc>:enew<CR>:Dowse symbol just_typed<CR>")
    assert "just_typed  [unsaved]" in picker["rows"][0]


@pytest.mark.parametrize("command", ["Dowse! search", "Dowse search!"])
def test_a_bang_fills_the_quickfix_list(nvim, command):
    nvim.command(f"{command} send an email")
    until(lambda: nvim.lua("return vim.bo.buftype") == "quickfix")
    assert nvim.call("getqflist", {"title": 0})["title"] == "Dowse search: send an email"
    nvim.type("<CR>")
    assert nvim.cursor()[:2] == ("lending/mail.py", 4)


@pytest.mark.parametrize("keys", [":Dowse search<CR>", "<Cmd>Dowse search<CR>"])
def test_the_selection_is_the_query(nvim, keys):
    nvim.command("enew | call setline(1, 'first rotate a picture then rest')")
    picker = nvim.picker("0wv3e" + keys)
    assert picker["prompt"] == "Dowse search: rotate a picture"
    assert "turnCover" in picker["rows"][0]


def test_a_long_selection_is_searched_whole(nvim):
    nvim.command("enew | call setline(1, [repeat('- ', 1500), 'turnCover'])")
    assert "turnCover" in nvim.picker(":%Dowse search<CR>")["rows"][0]


def test_a_register_is_searched_as_a_report(nvim):
    trace = (
        'Traceback (most recent call last):\n  File "/srv/lending/mail.py", line 7, in notify_member\nOSError: 111\n'
    )
    nvim.call("setreg", "a", trace)
    picker = nvim.picker(":Dowse search @a<CR>")
    assert picker["prompt"].startswith("Dowse search: Traceback (most recent call last): File")
    assert "notify_member" in picker["rows"][0]
    assert nvim.next_message("Dowse search @b") == "Dowse: The register b is empty."


def test_symbol_takes_the_word_under_the_cursor_and_lands_on_the_name(nvim):
    nvim.command("enew | call setline(1, 'shelveAccents()')")
    nvim.picker(":Dowse symbol<CR>")
    nvim.choose(1)
    assert nvim.cursor() == ("web/accents.js", 1, len("/* é😀 */ function ".encode()) + 1)


def test_similar_code(nvim):
    nvim.edit("lending/fines.py")
    assert "late_penalty" in nvim.picker(":Dowse similar<CR>")["rows"][0]


def test_repository_text_stays_text(nvim):
    nvim.command("set columns=200")
    row = nvim.picker(":Dowse symbol odd_one<CR>")["rows"][0]
    assert row.startswith(ODD_NAME)
    assert "<U+202E><U+001B>[31m%{1+1}" in row
    nvim.choose(1)
    assert nvim.cursor()[0] == ODD_NAME
    assert nvim.call("getline", 2) == "    return mark"


def test_a_hit_in_a_notebook_names_its_cell_and_opens_at_the_top(nvim):
    hit = {"uri": "file:///a.ipynb", "path": "a.ipynb", "cell": 3, "start_line": 7, "end_line": 8, "snippet": "  x = 1"}
    [item] = nvim.lua("return require('dowse.results').items(...)", {"results": [hit]})
    assert (item["lnum"], item["col"], item["text"]) == (1, 1, "cell 3, line 7  x = 1")


def test_lua_gives_items_and_a_cancelled_request_gives_none(nvim):
    nvim.lua("""
        require("dowse").search("late book", nil, function() vim.g.cancelled = true end)()
        require("dowse").search("late book", { limit = 1, extensions = { ".ts" } }, function(_, items)
            vim.g.items = items
        end)""")
    [item] = until(lambda: nvim.lua("return vim.g.items"))
    assert item["filename"].endswith("/library/web/covers.ts")
    assert item["hit"]["symbol"] == "turnCover"
    assert not nvim.lua("return vim.g.cancelled")


def test_completion(nvim):
    assert nvim.call("getcompletion", "Dowse s", "cmdline") == ["search", "symbol", "similar", "status"]
    assert nvim.call("getcompletion", "'<,'>Dowse! re", "cmdline") == ["refs", "reindex", "resume", "restart"]
    assert nvim.call("getcompletion", "Dowse search s", "cmdline") == []
    assert until(lambda: nvim.call("getcompletion", "Dowse symbol overdue", "cmdline"))[0] == "overdue_fee"


def test_mistakes_get_one_line(nvim):
    assert "Use one of search, symbol" in nvim.next_message("Dowse serch x")
    assert "takes no argument" in nvim.next_message("Dowse status now")
    assert "Nothing found" in nvim.next_message("Dowse symbol qqqqzzzz")
    assert "not a file" in nvim.next_message("enew | Dowse similar")


def test_upkeep(nvim):
    assert nvim.next_message("Dowse status").startswith("Dowse: library: ready, ")
    assert "drafts/plan.py is skipped" in nvim.next_message("edit drafts/plan.py | Dowse why")
    nvim.next_message("Dowse pause")
    until(lambda: nvim.statusline() == "Dowse: paused")
    nvim.next_message("Dowse resume")

    assert nvim.picker(":Dowse clear<CR>")["rows"] == ["Delete it", "Keep it"]
    nvim.choose(2)
    assert "not indexed" not in nvim.next_message("Dowse status")
    nvim.picker(":Dowse clear<CR>")
    nvim.choose(1)
    until(lambda: nvim.statusline() == "Dowse: not indexed")
    nvim.command("Dowse reindex")
    nvim.wait_until_ready()


def test_checkhealth(nvim):
    report = nvim.health()
    assert "library: ready" in report
    assert "dowse doctor" in report
    assert "no report" not in report
