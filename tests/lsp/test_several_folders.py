"""An answer covers every open folder, or names those that it does not."""

import pytest
from pygls.exceptions import JsonRpcException

from lsp.editor import start
from repositories import commit, git
from support import function, write


def project(name):
    caller = f"from {name} import {name}\n\n\ndef test_{name}():\n    assert {name}()\n"
    return {f"{name}.py": function(name), "test_it.py": caller}


def rows(reply):
    return [(hit["relation"], hit["symbol"], hit["uri"]) for hit in reply["results"]]


async def test_an_impact_covers_every_folder_or_names_it(dowse, tmp_path):
    shop, depot, loose = tmp_path / "shop", tmp_path / "depot", write(tmp_path / "loose", project("sweep"))
    commit(shop, project("sell")), commit(depot, project("stack")), git(shop, "branch", "release")
    for folder in (shop, depot, loose):
        dowse.json("symbol", "test", cwd=folder)
    sell, stack = (shop / "sell.py").as_uri(), (depot / "stack.py").as_uri()
    shop_test = ("test", "test_sell", (shop / "test_it.py").as_uri())
    depot_test = ("test", "test_stack", (depot / "test_it.py").as_uri())
    async with start(dowse, shop, depot, loose) as editor:
        empty = await editor.command("dowse.impact")
        assert empty["results"] == [] and "There are no unsaved edits." in empty["notes"]

        for uri, name in ((sell, "sell"), (stack, "stack")):
            editor.open(uri, function(name))
            editor.insert(uri, 1, 11, "4")
        both = [("changed", "sell", sell), ("changed", "stack", stack), shop_test, depot_test]
        reply = await editor.command("dowse.impact")
        assert (rows(reply), reply["truncated"]) == (both, False)
        assert reply["test_files"] == [f"{shop}/test_it.py", f"{depot}/test_it.py"]
        assert rows(await editor.command("dowse.impact", folder=depot.as_uri())) == [both[1], depot_test]
        assert rows(await editor.command("dowse.impact", since="HEAD")) == both

        reply = await editor.command("dowse.impact", since="release")
        assert (rows(reply), reply["truncated"]) == ([both[0], shop_test], True)
        notes = " ".join(reply["notes"])
        assert "In depot: Nothing was looked at. The repository has no branch, tag or commit release." in notes
        assert "In loose: Nothing was looked at. The workspace is not in a git repository" in notes
        with pytest.raises(JsonRpcException, match=r"In shop: .* In depot: .* In loose: "):
            await editor.command("dowse.impact", since="nowhere")

        for command in ("dowse.callers", "dowse.references", "dowse.similar"):
            notes = (await editor.command(command, uri=stack, line=1))["notes"]
            assert "Other open folders were not looked in: shop, loose." in notes
        assert "only the first of the open folders" in " ".join((await editor.command("dowse.overview"))["notes"])
