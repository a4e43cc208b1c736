"""Take the README's pictures of VS Code, on a copy of Dowse's own source."""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from editors.vscode.launch import REPOSITORY, CodeServer, chromium
from support import Installation, until

QUERY = "split source code into chunks"
SETTINGS = {"window.title": "${rootName}", "workbench.layoutControl.enabled": False, "chat.disableAIFeatures": True}


def take(window, output):
    def save(name):
        window.page.mouse.move(700, 650)
        window.page.wait_for_timeout(2000)  # Syntax colours and fades give no sign that they have finished.
        window.page.screenshot(path=output / name)

    window.run("View: Toggle Primary Side Bar Visibility")
    window.search(QUERY)
    until(lambda: len(window.rows()) > 3)
    expect(window.tab).to_be_visible()
    save("vscode-picker.png")
    window.keep_button.click()
    expect(window.side_view).to_contain_text(QUERY)
    window.widen_side_view(130)
    window.side_level(2).first.click()
    save("vscode-side-view.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    with tempfile.TemporaryDirectory() as temporary, chromium() as browser:
        scratch = Path(temporary)
        caches = shutil.ignore_patterns("__pycache__")
        project = shutil.copytree(REPOSITORY / "server/dowse", scratch / "dowse", ignore=caches)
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
