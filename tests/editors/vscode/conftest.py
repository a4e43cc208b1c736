import json

import pytest

from editors.vscode.launch import CodeServer, chromium
from support import LIBRARY, write


# Not for the whole session: Playwright holds the thread's event loop, which asynchronous tests need.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def project(tmp_path_factory):
    """The library, with workspace settings that try to choose the executable."""
    folder = tmp_path_factory.mktemp("project")
    write(folder, {"impostor": f"#!/bin/sh\ntouch '{folder}/impostor-ran'\n"})
    (folder / "impostor").chmod(0o755)
    settings = json.dumps({"dowse.path": str(folder / "impostor")})
    return write(folder / "library", LIBRARY | {".vscode/settings.json": settings, ".dowseignore": "drafts/\n"})


@pytest.fixture(scope="package")
def editor(browser, dowse, tmp_path_factory):
    editor = CodeServer(browser, tmp_path_factory.mktemp("editor"), dowse)
    editor.install_probe()
    with editor:
        yield editor


@pytest.fixture(scope="package")
def shared_window(editor, dowse, project):
    with editor.open(project) as window:
        dowse.json("index", project)
        yield window


@pytest.fixture
def window(shared_window, tmp_path):
    yield shared_window
    # A failure is hard to understand without seeing the screen.
    shared_window.page.screenshot(path=tmp_path / "screen.png")
    shared_window.tidy()
