"""The cures that an editor is offered, and that each works."""

import pytest
from pygls.exceptions import JsonRpcException

from lsp.editor import start
from support import has_ended, paths, write


async def test_faults_come_with_cures_and_a_restart_ends_a_frozen_daemon(own_dowse, library):
    write(library, {".gitignore": "draft.py\n", "draft.py": "pages = 1\n"})
    draft = (library / "draft.py").as_uri()
    own_dowse.json("pause")
    own_dowse.json("symbol", "overdue_fee", cwd=library)
    async with start(own_dowse, library) as editor:
        reply = await editor.command("dowse.search", query="overdue_fee")
        assert "Embedding is paused until you resume it, so some code is ranked by keywords alone." in reply["notes"]
        assert reply["cures"] == ["resume"]

        reply = await editor.command("dowse.callers", uri=draft, line=1)
        assert "why" in reply["cures"] and "The file is not indexed." in reply["notes"]
        with pytest.raises(JsonRpcException, match=r"draft\.py has no indexed code\.") as raised:
            await editor.command("dowse.similar", uri=draft, line=1)
        assert raised.value.data == {"cures": ["why"]}

        (frozen := own_dowse.daemon()).suspend()
        assert (await editor.command("dowse.restart"))["index"]["root"] == str(library)
        assert has_ended(frozen)
        assert paths(await editor.command("dowse.symbol", name="overdue_fee")) == ["lending/fines.py"]
