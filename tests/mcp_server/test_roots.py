import json
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from mcp import types

from bare_pipes import Pipe
from dowse.mcp.roots import folder_at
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


@pytest.mark.parametrize(
    ("address", "on_posix", "on_windows"),
    [
        ("file:///c%3A/my%20shop", "/c:/my shop", r"c:\my shop"),
        ("file://localhost/C:/shop", "/C:/shop", r"C:\shop"),
        ("file://server/share/shop", None, r"\\server\share\shop"),
        ("/srv/100%25 #1", "/srv/100%25 #1", None),
        (r"C:\shop", None, r"C:\shop"),
        ("shop", None, None),
        ("vscode-vfs://github/own/shop", None, None),
        ("file:///c:/a%00b", None, None),
        ("file://[", None, None),
    ],
)
def test_a_root_is_a_file_uri_or_an_absolute_path(address, on_posix, on_windows):
    assert (folder_at(address, PurePosixPath), folder_at(address, PureWindowsPath)) == (on_posix, on_windows)


def test_an_unusable_root_is_noted_and_neither_spoils_nor_widens_the_rest(dowse, library, tmp_path):
    envelope = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
        "io.modelcontextprotocol/clientInfo": {"name": "claude-code", "version": "1"},
    }
    with Pipe(dowse, tmp_path / "site", "mcp") as pipe:

        def status(*addresses):
            answers = {"roots": {"roots": [{"uri": address} for address in addresses]}}
            asked = {"name": "get_indexing_status", "inputResponses": answers, "_meta": envelope}
            return pipe.request("tools/call", asked)["result"]

        result = status("untitled:1", str(library), 7)
        text = result["content"][0]["text"]
        assert f"The folder: {library}" in text and "Not searched: 2 roots" in text
        assert "structuredContent" not in result
        refused = status("untitled:1")
        assert refused["isError"] and "--root" in json.dumps(refused)
