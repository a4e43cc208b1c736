from playwright.sync_api import expect

from editors.vscode.launch import paused
from support import LIBRARY, QUESTION, until, write
from teapot import SITE, with_teapot


def with_kettle(project):
    """Installs a library that takes a while to embed, and in which only meaning answers `QUESTION`."""
    steps = "".join(f'def boil_{n}(water):\n    """Heat {n} cups of water."""\n\n\n' for n in range(150))
    info = "kettle-1.0.dist-info"
    files = {
        "kettle/__init__.py": steps + LIBRARY["lending/fines.py"],
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: kettle\nVersion: 1.0\n",
        f"{info}/RECORD": f"kettle/__init__.py,,\n{info}/METADATA,,\n",
    }
    write(project / ".venv" / SITE, files)
    write(project, {"requirements.txt": "teapot==1.0\nkettle==1.0\n"})


def test_library_docs(editor, dowse, tmp_path):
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

        with paused(dowse):
            with_kettle(app)
            window.run("Dowse: Search Library Docs")
            window.row("kettle").click()
            expect(window.keep_button).to_be_visible()
            window.input.fill(QUESTION)
            expect(window.title).to_contain_text("paused")
            assert "kettle.overdue_fee" not in dict(window.rows())
            window.row("Resume Indexing").click()
            # No key is pressed: the picker itself must ask again once the library has its vectors.
            expect(window.row("kettle.overdue_fee")).to_be_visible()
