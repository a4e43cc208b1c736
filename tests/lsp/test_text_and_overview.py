import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from lsp.editor import start
from support import LIBRARY, paths, write

LINE = 'sign = "é😀"; late😀fee = 1'


def span(hit):
    start, end = hit["selectionRange"]["start"], hit["selectionRange"]["end"]
    return start["line"], start["character"], end["character"]


async def test_text_search_and_overviews_in_two_folders(dowse, tmp_path):
    library = write(tmp_path / "library", LIBRARY)
    annex = write(tmp_path / "an annex", {"stacks.py": "def reshelve():\n    return overdue_fee\n"})
    stacks, lending = (annex / "stacks.py").as_uri(), (library / "lending").as_uri()
    in_bytes = types.ClientCapabilities(general=types.GeneralClientCapabilities(position_encodings=["utf-8"]))
    async with start(dowse, library, annex, capabilities=in_bytes) as editor:

        async def files(**scope):
            return {
                hit["uri"] for hit in (await editor.command("dowse.grep", pattern="overdue_fee", **scope))["results"]
            }

        lenders = {f"{lending}/fines.py", f"{lending}/loans.py"}
        assert await files() == lenders | {stacks}
        assert await files(uri=lending) == lenders
        assert await files(uri=stacks) == await files(folder=annex.as_uri()) == {stacks}

        page = await editor.command("dowse.grep", pattern="OVERDUE_FEE", ignoreCase=True, limit=2)
        assert (len(page["results"]), page["total"], page["truncated"]) == (2, 4, True)
        assert "offset" not in " ".join(page["notes"])

        editor.open(stacks, "")
        editor.insert(stacks, 0, 0, f"def reshelve():\r\n    {LINE}\r\n")
        [hit] = (await editor.command("dowse.grep", pattern="late.fee"))["results"]
        assert (hit["symbol"], hit["source"], span(hit)) == ("reshelve", "buffer", (1, 21, 32))

        outline = await editor.command("dowse.overview", uri=stacks)
        assert [(row["sectionTitle"], row["symbol"], row["uri"]) for row in outline["results"]] == [
            ("Outline", "reshelve", stacks)
        ]
        rows = (await editor.command("dowse.overview"))["results"]
        [part] = [row for row in rows if row["section"] == "parts" and row["path"] == "lending"]
        assert (part["folderUri"], part["uri"]) == (lending, f"{library.as_uri()}/{part['file']}")
        assert all(path.startswith("lending") for path in paths(await editor.command("dowse.overview", uri=lending)))
        cut = await editor.command("dowse.overview", uri=lending, maxTokens=60)
        assert cut["truncated"] and "Left out" in cut["notes"][-1] and "budget" not in cut["notes"][-1]

        with pytest.raises(JsonRpcException, match="Bad pattern"):
            await editor.command("dowse.grep", pattern="fee(")
        with pytest.raises(JsonRpcInvalidParams, match="Bad uri"):
            await editor.command("dowse.overview", uri=tmp_path.as_uri())
