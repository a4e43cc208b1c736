import pytest
from pygls.exceptions import JsonRpcInvalidParams

from lsp.editor import start
from teapot import QUESTION, SITE, with_teapot


async def test_docs_come_from_the_environment_that_the_editor_names(dowse, tmp_path):
    app = with_teapot(tmp_path / "app", environment := tmp_path / "elsewhere")
    options = {"pythonEnvironments": [7, "relative", str(environment)]}
    async with start(dowse, app, initialization_options=options) as editor:
        for argument in ({}, {"name": "Teapot"}):
            [library] = (await editor.command("dowse.libraries", **argument))["results"]
            assert library["id"] == "/pypi/teapot/1.0"
        best = (await editor.command("dowse.docs", library="teapot", query=QUESTION))["results"][0]
        assert best["uri"] == (environment / SITE / "teapot/__init__.py").as_uri()
        with pytest.raises(JsonRpcInvalidParams, match="The library is blank"):
            await editor.command("dowse.docs", library=" ", query=QUESTION)
