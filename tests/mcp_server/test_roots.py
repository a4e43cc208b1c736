import pytest
from mcp import types

from mcp_server.agent import call, connect, text_of
from support import function, paths, write


@pytest.mark.filterwarnings("ignore:The roots capability is deprecated")
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_clients_roots_are_followed(dowse, library, tmp_path, mode):
    annex = write(tmp_path / "the annex é", {"stacks.py": function("overdue_shelf")})
    listed = [library]

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in listed])

    async with connect(dowse, cwd=annex, mode=mode, list_roots_callback=list_roots) as agent:

        async def change_to(*folders):
            listed[:] = folders
            if mode == "legacy":
                await agent.send_roots_list_changed()

        assert paths(await call(agent, "find_symbol", name="overdue_fee")) == ["lending/fines.py"]
        assert (await agent.call_tool("get_indexing_status", {"path": str(annex)})).is_error

        await change_to(library, annex)
        text = text_of(await agent.call_tool("search_code", {"query": "overdue"}))
        assert f"{library}/lending/fines.py:1" in text and f"{annex}/stacks.py:1" in text
        status = text_of(await agent.call_tool("get_indexing_status"))
        assert f"Folder 1: {library}" in status and f"Folder 2: {annex}" in status

        await change_to()
        assert (await call(agent, "get_indexing_status"))["index"]["root"] == str(annex)
        assert (await agent.call_tool("get_indexing_status", {"path": str(library)})).is_error


async def test_a_client_that_fails_to_list_its_roots_gets_no_others(dowse, library):
    async def list_roots(_context):
        return types.ErrorData(code=types.INTERNAL_ERROR, message="broken")

    async with connect(dowse, cwd=library, mode="legacy", list_roots_callback=list_roots) as agent:
        refused = await agent.call_tool("get_indexing_status")
        assert refused.is_error and "--root" in text_of(refused)
