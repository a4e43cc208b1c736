import pytest
from lsprotocol import types

from lsp.editor import start
from mcp_server.agent import call, connect, eventually
from platforms import HAS_LINKS
from support import function, write


async def test_an_agent_finds_what_is_typed_but_not_saved(dowse, library):
    file = library / "lending/fines.py"
    uri = file.as_uri()
    async with start(dowse, library) as editor, connect(dowse, cwd=library) as agent:

        async def source_of(name):
            hits = (await call(agent, "search_code", query=name))["results"]
            return next((hit["source"] for hit in hits if hit["symbol"] == name), None)

        async def becomes(name, source):
            async def matches():
                return await source_of(name) == source

            await eventually(matches)

        editor.open(uri, file.read_text())
        editor.insert(uri, 0, 0, function("waive_penalty"))
        assert await editor.homes("waive_penalty") == [uri]
        assert await source_of("waive_penalty") == "buffer"

        file.write_text(function("waive_penalty") + file.read_text())
        editor.save(uri)
        await becomes("waive_penalty", "disk")

        editor.insert(uri, 0, 0, function("second_thought"))
        await becomes("second_thought", "buffer")
        editor.close(uri)
        await becomes("second_thought", None)


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 20), ("utf-16", 18), ("utf-32", 17)])
async def test_columns_follow_the_clients_encoding(dowse, tmp_path, encoding, column):
    text = "// page\x0cbreak\u2028\n/* 😀 */ function tail() {}\n"
    root = write(tmp_path / "w", {"open.js": "\n", "closed.js": text})
    capabilities = types.ClientCapabilities(general=types.GeneralClientCapabilities(position_encodings=[encoding]))
    async with start(dowse, root, capabilities=capabilities) as editor:
        assert editor.capabilities.position_encoding == encoding
        editor.open(uri := (root / "open.js").as_uri(), text)
        editor.insert(uri, 1, column, "pony")
        for name in ("ponytail", "tail"):
            best = (await editor.symbols(name))[0]
            assert (best.name, str(best.location.range)) == (name, f"1:{column}-1:{column + len(name)}")
        assert not editor.client.progress_reports


async def test_every_spelling_of_a_uri_is_one_file(dowse, tmp_path):
    root = write(tmp_path / "real", {".dowse.toml": "", "sub é/a+b #1.py": "\n", "beside.py": function("outsider")})
    link = tmp_path / "link" if HAS_LINKS else root
    if HAS_LINKS:
        link.symlink_to(root)
    folder = f"{link.as_uri()}/sub%20%c3%a9"
    async with start(dowse, root_uri=folder, kind="neovim") as editor:
        for uri in ("untitled:Untitled-1", "git:/a.py?ref=1", "file:///nul%00.py"):
            editor.open(uri, function("stray"))
            editor.insert(uri, 0, 0, "\n")
            editor.close(uri)
        editor.open(f"{folder}/a%2bb%20%231.py", "")
        editor.insert(
            f"FILE://localhost/{link.as_posix().lstrip('/')}/sub é/./a+b%20%231.py", 0, 0, function("spelled")
        )
        assert await editor.homes("spelled") == [f"{folder}/a%2Bb%20%231.py"]
        assert await editor.homes("stray") == await editor.homes("outsider") == []
        assert (await editor.command("dowse.reindex"))["index"]["root"] == str(root)
        assert not editor.client.messages


async def test_an_edit_brings_back_a_killed_daemon_and_its_buffers(own_dowse, library):
    dowse, uri = own_dowse.without_model(), (library / "draft.py").as_uri()
    async with start(dowse, library, initialization_options={"statusNotifications": True}) as editor:
        editor.open(uri, function("first_draft"))
        assert await editor.homes("first_draft") == [uri]
        await eventually(lambda: editor.statuses and editor.statuses[-1].index.state == "indexed")
        dowse.kill_daemon()
        await editor.symbols("")  # A round trip, so that the dead daemon's last status has arrived.
        editor.statuses.clear()
        editor.insert(uri, 0, 0, function("second_draft"))
        await eventually(lambda: editor.statuses)
        assert await editor.homes("first_draft") == await editor.homes("second_draft") == [uri]
