"""Take the manual's pictures of Neovim, on a copy of Dowse's own source."""

import argparse
import contextlib
import html
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from editors.nvim.driver import CHECKOUT, HERE, NVIM, ON_RUNTIME_PATH, PICKER_PLUGINS, Neovim, with_plugins
from editors.vscode.launch import BROWSER_FLAGS
from support import Installation, until, write

QUERY = "split source code into chunks"
SETTINGS = """
vim.o.number, vim.o.cursorline, vim.o.wrap, vim.o.termguicolors = true, true, false, true
vim.o.statusline = " %f %m%=%{v:lua.require'dowse'.statusline()}  %l:%c "
vim.cmd.colorscheme("habamax")
vim.api.nvim_set_hl(0, "DowseLabel", { link = "Statement" })"""
STYLE = """pre { display: inline-block; margin: 0; font: 15px/18px "DejaVu Sans Mono", monospace }
span { display: inline-block; width: 9px; height: 18px; vertical-align: top }"""


def cell_html(character, style):
    ink, paper = style["foreground"], style["background"]
    ink, paper = (paper, ink) if style.get("reverse") else (ink, paper)
    weight = "bold" if style.get("bold") else "normal"
    css = f"color: #{ink:06x}; background: #{paper:06x}; font-weight: {weight}"
    return f'<span style="{css}">{html.escape(character)}</span>'


@contextlib.contextmanager
def pictured(nvim, page, file, columns, lines):
    """Attaches a user interface, and afterwards saves what Neovim has drawn on it."""
    command = [NVIM, "--clean", "-l", HERE / "screen.lua", nvim.call("serverstart"), str(columns), str(lines)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as screen:
        until(lambda: nvim.lua("return #vim.api.nvim_list_uis()"))
        yield
        time.sleep(3)  # Previews and syntax colours give no sign that they have finished.
        grid = json.loads(screen.communicate(b"\n")[0])
    rows = "\n".join("".join(cell_html(*cell) for cell in row) for row in grid)
    page.set_content(f"<style>{STYLE}</style><pre>{rows}</pre>")
    page.locator("pre").screenshot(path=file)


def take_impact(nvim, page, output):
    with pictured(nvim, page, output / "neovim-impact.png", 132, 32):
        nvim.type("/^def path_of<CR>wcwfile_of<Esc>:nohlsearch<CR>")
        nvim.new_list("Dowse! impact")
        nvim.type(":cc 2<CR>zz")


def take_picker(nvim, page, output):
    nvim.lua("""require("telescope").setup({ defaults = {
        sorting_strategy = "ascending",
        dynamic_preview_title = true,
        layout_config = { prompt_position = "top", width = 0.96, height = 0.88, preview_width = 0.52 },
    } })""")
    with pictured(nvim, page, output / "neovim-picker.png", 160, 32):
        nvim.press(f":Dowse search<CR>{QUERY}")
        until(lambda: nvim.lua("return require('telescope.actions.state').get_selected_entry() ~= nil"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    pictures = [(take_impact, ON_RUNTIME_PATH)]
    if PICKER_PLUGINS:
        pictures.append((take_picker, with_plugins("telescope.nvim", "plenary.nvim")))
    else:
        print("The picture of Telescope is left as it is, since DOWSE_TEST_NVIM_PLUGINS names no folder of plugins.")
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        scratch = Path(temporary)
        project = write(scratch / "project", {".dowse.toml": ""})
        shutil.copytree(CHECKOUT / "server/dowse", project / "dowse", ignore=shutil.ignore_patterns("__pycache__"))
        dowse = Installation(scratch / "home")
        try:
            dowse.json("index", project, timeout=1200)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
            page = browser.new_page(viewport={"width": 1600, "height": 900})
            for take, init in pictures:
                editor = Neovim(dowse, scratch / "editor", project, "dowse/lsp/uris.py", init=init + SETTINGS)
                with contextlib.closing(editor):
                    take(editor.wait_until_ready(), page, output)
        finally:
            dowse.stop()


if __name__ == "__main__":
    main()
