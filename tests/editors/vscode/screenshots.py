"""Take the README's pictures of VS Code, on a copy of Dowse's own source."""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from editors.vscode.launch import REPOSITORY, CodeServer, chromium
from support import Installation, until

SETTINGS = {"window.title": "${rootName}", "workbench.layoutControl.enabled": False, "chat.disableAIFeatures": True}


def take(window, output):
    def save(name):
        window.page.mouse.move(700, 650)
        window.page.wait_for_timeout(2000)  # Syntax colours and fades give no sign that they have finished.
        window.page.screenshot(path=output / name)

    window.open_file("gate.py")
    window.search("stop credentials from leaking")
    until(lambda: len(window.rows()) > 3)
    window.press("ArrowDown")
    window.press("ArrowUp")
    save("vscode-picker.png")
    window.keep_button.click()
    expect(window.input).to_be_hidden()
    window.side_rows.and_(window.page.locator("[aria-level='2']")).first.click()
    save("vscode-side-view.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    with tempfile.TemporaryDirectory() as temporary, chromium() as browser:
        scratch = Path(temporary)
        project = shutil.copytree(REPOSITORY / "server/dowse", scratch / "dowse")
        dowse = Installation(scratch / "home")
        try:
            dowse.json("index", project)
            editor = CodeServer(browser, scratch / "editor", dowse, settings=SETTINGS)
            with editor, editor.open(project, width=1200, height=720) as window:
                take(window, output)
        finally:
            dowse.stop()


if __name__ == "__main__":
    main()
