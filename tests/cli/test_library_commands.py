from pathlib import Path

import pytest

from support import write
from teapot import QUESTION, SITE, with_teapot


def test_a_library_is_listed_and_asked(dowse, tmp_path):
    app = with_teapot(tmp_path / "app")
    for words in ([], ["Teapot"], [app], ["teapot", app]):
        row = dowse.run("libraries", *words, cwd=app).stdout.splitlines()[1]
        assert row.split() == ["/pypi/teapot/1.0", "direct", ".", "Brews", "tea"]
    answer = dowse.run("docs", "teapot", QUESTION, cwd=app).stdout
    assert f"{Path('.venv', SITE, 'teapot/__init__.py')}:1  teapot.brew_pot  (teapot 1.0, function" in answer
    assert "teapot.stew  deprecated" in answer and "teapot._rinse  (teapot 1.0, internal" in answer
    absent = dowse.run("docs", "/pypi/teapot/9", QUESTION, app)
    assert absent.returncode == 2 and "/pypi/teapot/1.0" in absent.stderr


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_the_activated_environment_counts(dowse, tmp_path, variable):
    app = with_teapot(tmp_path / "app", tmp_path / "elsewhere")
    assert dowse.run("libraries", app).returncode == 1
    assert dowse.json("libraries", app, env=dowse.env | {variable: str(tmp_path / "elsewhere")})["results"]


def test_docs_are_added_and_removed(dowse, tmp_path):
    write(tmp_path, {"guide/kettle.md": "# Descaling\n\nBoil vinegar in the kettle.\n", "app/main.py": ""})
    added = dowse.run("libraries", "add", "kettle", "--version", "2", "guide", cwd=tmp_path)
    assert added.stdout == "Added /docs/kettle/2\n"
    assert "vinegar" in dowse.run("docs", "kettle", "descaling", tmp_path / "app").stdout
    assert dowse.run("libraries", "remove", "kettle").stdout == "Removed /docs/kettle/2\n"


@pytest.mark.parametrize("words", ["add kettle", "remove", "a b c", "teapot --version 1"])
def test_a_wrong_form_is_explained(dowse, words):
    done = dowse.run("libraries", *words.split())
    assert done.returncode == 2 and "add NAME FOLDER" in done.stderr
