from playwright.sync_api import expect

from support import until, write
from teapot import with_teapot


def test_library_docs(editor, tmp_path):
    # A workspace must not choose where packages are read from.
    settings = f'{{"dowse.pythonEnvironments": ["{tmp_path}/elsewhere"]}}'
    app = write(with_teapot(tmp_path / "app", tmp_path / "elsewhere"), {".vscode/settings.json": settings})
    with editor.open(app) as window:
        window.run("Dowse: Search Library Docs")
        expect(window.notifications.filter(has_text="No installed library was found")).to_be_visible()

        with_teapot(app)
        window.run("Dowse: Search Library Docs")
        window.row("teapot").click()
        expect(window.keep_button).to_be_visible()
        window.input.fill("make tea from loose leaves")
        window.expect_first_row("teapot.brew_pot")
        until(lambda: "teapot.stew (deprecated)" in dict(window.rows()))
        window.press("Enter")
        window.expect_place("__init__.py", 1)
