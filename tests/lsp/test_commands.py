import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from lsp.editor import start
from mcp_server.agent import eventually
from support import function, paths, write


async def test_an_editor_indexes_with_progress_and_searches(dowse, library):
    fines = (library / "lending/fines.py").as_uri()
    write(library, {f"shelves/s{number}.py": function(f"shelf_{number}") for number in range(40)})
    async with start(dowse, library, initialization_options={"statusNotifications": True}) as editor:
        reports = editor.client.progress_reports
        await eventually(lambda: any(steps and steps[-1].kind == "end" for steps in reports.values()), 90)
        [steps] = reports.values()
        percentages = [step.percentage for step in steps[:-1]]
        assert (steps[0].kind, steps[-1].message) == ("begin", "44 files indexed")
        assert percentages == sorted(percentages)
        assert (editor.statuses[-1].folder, editor.statuses[-1].index.state) == (library.as_uri(), "indexed")

        best = (await editor.symbols("Loan.settle"))[0]
        assert (best.name, best.container_name, best.kind) == ("settle", "Loan", types.SymbolKind.Method)
        assert (await editor.symbols("spin a picture"))[0].name == "turnCover"
        assert not await editor.symbols("  ")

        best = (await editor.command("dowse.search", query="overdue_fee", extensions=[".py"], limit=None))["results"][0]
        assert (best["uri"], best["range"]["start"]["line"], best["range"]["end"]["line"]) == (fines, 0, 3)
        assert paths(await editor.command("dowse.search", query="- " * 1500 + "turnCover"))[0] == "web/covers.ts"
        assert paths(await editor.command("dowse.symbol", name="turnCover", limit=1)) == ["web/covers.ts"]
        alike = await editor.command("dowse.similar", uri=(library / "shelves/s0.py").as_uri(), line=1)
        assert paths(alike)[0].startswith("shelves/")
        assert (await editor.command("dowse.why", uri=fines))["results"][0]["status"] == "indexed"

        editor.open(fines, "")
        editor.insert(fines, 0, 0, function("small_edit"))
        assert await editor.homes("small_edit")
        assert len(reports) == 1

        try:
            await editor.command("dowse.pause")
            assert (await editor.command("dowse.status"))["index"]["paused"]
        finally:
            await editor.command("dowse.resume")
        await editor.command("dowse.clear")
        assert (await editor.command("dowse.status"))["index"]["state"] == "not_found"

        for command, arguments, cause in [
            ("dowse.search", {}, "needs `query`"),
            ("dowse.search", {"query": " "}, "query is blank"),
            ("dowse.search", {"query": "fee", "extensions": ".py"}, "Bad extensions"),
            ("dowse.search", {"query": "fee", "path": "/"}, "not `path`"),
            ("dowse.similar", {"uri": "untitled:1", "line": 1}, "Bad uri"),
            ("dowse.similar", {"uri": fines, "line": 0}, "Bad line"),
            ("dowse.clear", {"folder": library.parent.as_uri()}, "Bad folder"),
            ("dowse.unheard", {}, "no command"),
        ]:
            with pytest.raises(JsonRpcInvalidParams, match=cause):
                await editor.command(command, **arguments)
        with pytest.raises(JsonRpcException, match="missing"):
            await editor.command("dowse.status", folder=(library / "missing").as_uri())


async def test_folders_come_and_go(dowse, library, tmp_path):
    annex = write(tmp_path / "annex", {"stacks.py": function("reshelve")})
    stacks = (annex / "stacks.py").as_uri()
    async with start(dowse, library, tmp_path / "vanished") as editor:
        editor.open(stacks, function("reshelve_quietly"))
        await eventually(lambda: editor.client.messages)
        assert "vanished" in editor.client.messages[0].message
        assert await editor.homes("reshelve_quietly") == []
        assert await editor.homes("overdue_fee")

        editor.change_folders(added=[annex], removed=[tmp_path / "vanished"])
        assert await editor.homes("reshelve_quietly") == [stacks]
        assert await editor.homes("overdue_fee")
        with pytest.raises(JsonRpcInvalidParams, match="needs `folder`"):
            await editor.command("dowse.reindex")
        assert (await editor.command("dowse.reindex", folder=annex.as_uri()))["index"]["root"] == str(annex)

        editor.change_folders(removed=[library])
        assert await editor.homes("overdue_fee") == []
        assert not editor.statuses


async def test_a_stray_file_starts_nothing(own_dowse, library):
    async with start(own_dowse, kind="emacs") as editor:
        editor.open(uri := (library / "lending/fines.py").as_uri(), "")
        editor.insert(uri, 0, 0, function("stray"))
        assert not await editor.symbols("stray")
        with pytest.raises(JsonRpcInvalidParams, match="workspace folder"):
            await editor.command("dowse.status")
    assert not own_dowse.json("daemon", "status")["running"]
