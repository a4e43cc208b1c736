from support import until
from teapot import SITE, with_teapot


def test_library_docs(neovim, project):
    nvim = neovim(with_teapot(project), "lending/loans.py").wait_until_ready()
    assert until(lambda: nvim.call("getcompletion", "Dowse docs te", "cmdline")) == ["teapot"]
    assert "teapot.stew  [deprecated]" in "\n".join(nvim.picker(":Dowse docs teapot strong tea<CR>")["rows"])

    nvim.type("Goloose leaves<Esc>")
    assert nvim.picker("V:Dowse docs<CR>")["rows"] == ["teapot  1.0  Brews tea"]
    nvim.choose(1)
    assert "teapot.brew_pot" in until(lambda: nvim.lua("return require('shown').pickers[2]"))["rows"][0]
    nvim.choose(1)
    assert nvim.cursor()[:2] == (f".venv/{SITE}/teapot/__init__.py", 1)
