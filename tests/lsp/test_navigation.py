import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcMethodNotFound

from lsp.editor import start
from mcp_server.agent import eventually
from support import write

NAVIGATION = {"navigation": True}
DESK = """from lending.fines import overdue_fee
from lending.loans import Loan


def close(thing):
    sign = "é😀"; Loan(overdue_fee(1)).settle()
    print(sign)
    thing.settle()


overdue_fee(2)
"""
TAB = "class Tab:\n    def settle(self):\n        return 0\n"


@pytest.fixture
def uris(library):
    write(library, {"lending/desk.py": DESK, "lending/tabs.py": TAB})
    return {file.stem: file.as_uri() for file in library.glob("lending/*.py")}


def at(uri, line, character):
    return {"text_document": types.TextDocumentIdentifier(uri), "position": types.Position(line, character)}


def starts(locations):
    return [(each.uri.rpartition("/")[2], each.range.start.line, each.range.start.character) for each in locations]


async def outline(editor, uri):
    params = types.DocumentSymbolParams(types.TextDocumentIdentifier(uri))
    return await editor.client.text_document_document_symbol_async(params)


async def definition(editor, *place):
    return starts(await editor.client.text_document_definition_async(types.DefinitionParams(**at(*place))))


async def test_navigation_is_not_offered_unasked(dowse, library, uris):
    async with start(dowse, library) as editor:
        offered = editor.capabilities
        assert not (offered.document_symbol_provider or offered.definition_provider)
        assert not (offered.references_provider or offered.call_hierarchy_provider)
        assert not (offered.implementation_provider or offered.type_hierarchy_provider)
        with pytest.raises(JsonRpcMethodNotFound):
            await definition(editor, uris["desk"], 10, 0)


async def test_document_symbols_nest_and_follow_edits(dowse, library, uris):
    async with start(dowse, library, initialization_options=NAVIGATION) as editor:
        editor.open(uris["tabs"], TAB)
        editor.insert(uris["tabs"], 3, 0, "    def split(self): ...\ndef tip(): ...\n")
        tab, tip = await outline(editor, uris["tabs"])
        assert (tab.name, [each.name for each in tab.children], tip.name) == ("Tab", ["settle", "split"], "tip")
        assert (str(tab.children[0].range), str(tab.children[0].selection_range)) == ("1:0-2:16", "1:8-1:14")
        for uri in ["untitled:1", (library / "missing.py").as_uri(), (library.parent / "outside.py").as_uri()]:
            assert not await outline(editor, uri)

    async with start(dowse, library, initialization_options=NAVIGATION, capabilities=types.ClientCapabilities()) as old:
        flat = [(each.container_name, each.name) for each in await outline(old, uris["tabs"])]
        assert flat == [(None, "Tab"), ("Tab", "settle")]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 26), ("utf-16", 23), ("utf-32", 22)])
async def test_definition_and_references_count_in_the_agreed_units(dowse, library, uris, encoding, column):
    capabilities = types.ClientCapabilities(general=types.GeneralClientCapabilities(position_encodings=[encoding]))
    async with start(dowse, library, initialization_options=NAVIGATION, capabilities=capabilities) as editor:
        assert await definition(editor, uris["desk"], 5, column) == [("fines.py", 0, 4)]
        assert ("loans.py", 3, 6) in await definition(editor, uris["desk"], 5, column - 1)
        for line, character, subject in [(6, column, "overdue_fee"), (6, column - 1, "Loan")]:
            reply = await editor.command("dowse.callers", uri=uris["desk"], line=line, character=character)
            assert reply["subject"]["symbol"] == subject

        imports = [("desk.py", 0, 26), ("loans.py", 0, 26)]
        sites = [*imports, ("desk.py", 5, column), ("desk.py", 10, 0), ("loans.py", 8, 15)]
        for declared in ([], [("fines.py", 0, 4)]):
            params = types.ReferenceParams(types.ReferenceContext(bool(declared)), **at(uris["fines"], 0, 6))
            assert sorted(starts(await editor.client.text_document_references_async(params))) == sorted(
                sites + declared
            )


async def test_definition_of_what_is_not_a_sure_call(dowse, library, uris):
    async with start(dowse, library, initialization_options=NAVIGATION) as editor:
        assert await definition(editor, uris["desk"], 1, 27) == [("loans.py", 3, 6)]
        assert sorted(await definition(editor, uris["desk"], 7, 12)) == [("loans.py", 7, 8), ("tabs.py", 1, 8)]
        for line, character in [(6, 5), (6, 11), (2, 0), (900, 900)]:
            assert await definition(editor, uris["desk"], line, character) == []


async def test_call_hierarchy(dowse, library, uris):
    async with start(dowse, library, initialization_options=NAVIGATION) as editor:
        client = editor.client

        async def prepare(*place):
            params = types.CallHierarchyPrepareParams(**at(*place))
            return await client.text_document_prepare_call_hierarchy_async(params)

        async def incoming(item):
            calls = await client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(item))
            return [call.from_ for call in calls]

        [fee] = await prepare(uris["loans"], 8, 16)
        callers = {item.name: item for item in await incoming(fee)}
        assert set(callers) == {"close", "desk.py", "Loan.settle"}
        assert await incoming(callers["desk.py"]) == []
        assert [(item.name, item.detail) for item in await incoming(callers["Loan.settle"])] == [
            ("close", "lending/desk.py"),
            ("close", "ambiguous · lending/desk.py"),
        ]
        params = types.CallHierarchyOutgoingCallsParams(callers["Loan.settle"])
        [call] = await client.call_hierarchy_outgoing_calls_async(params)
        assert (call.to.name, call.to.uri, str(call.from_ranges[0])) == ("overdue_fee", uris["fines"], "8:15-8:26")
        assert await prepare(uris["desk"], 2, 0) is None


async def test_the_callers_command(dowse, library, uris):
    async with start(dowse, library) as editor:
        reply = await editor.command("dowse.callers", uri=uris["tabs"], line=3)
        [site] = reply["results"]
        assert (reply["subject"]["symbol"], site["uri"], site["resolution"]) == (
            "Tab.settle",
            uris["desk"],
            "ambiguous",
        )
        assert site["selectionRange"]["start"] == {"line": 7, "character": 10}

        on_print = await editor.command("dowse.callers", uri=uris["desk"], line=7, character=5)
        assert (on_print["subject"]["symbol"], on_print["results"]) == ("close", [])
        doubtful = await editor.command("dowse.callers", uri=uris["desk"], line=8, character=12)
        assert {each["uri"] for each in doubtful["candidates"]} == {uris["loans"], uris["tabs"]}
        assert (
            "Nothing of the workspace" in (await editor.command("dowse.callers", uri=uris["desk"], line=3))["notes"][-1]
        )
        assert (await editor.command("dowse.callers", uri=uris["fines"], line=1, limit=1))["truncated"]
        with pytest.raises(JsonRpcInvalidParams, match="Bad character"):
            await editor.command("dowse.callers", uri=uris["desk"], line=1, character=-1)


async def test_the_impact_command(dowse, library, uris):
    async with start(dowse, library) as editor:
        editor.open(uris["fines"], (library / "lending/fines.py").read_text())
        editor.insert(uris["fines"], 2, 0, "    days += 1\n")
        found = [
            (hit["relation"], hit["symbol"], hit["uri"]) for hit in (await editor.command("dowse.impact"))["results"]
        ]
        assert found[0] == ("changed", "overdue_fee", uris["fines"])
        assert ("caller", "Loan.settle", uris["loans"]) in found


async def test_an_outline_of_headings_and_of_one_line(dowse, library):
    write(library, {"guide.md": "# Loans v1.2\n\n## Late *fees*\n\nText.\n\n## Mail\n"})
    write(library, {"tiny.js": "/* 😀 */ class A { b() {} } function c() {}\n"})
    async with start(dowse, library, initialization_options=NAVIGATION) as editor:
        headings = await outline(editor, (library / "guide.md").as_uri())
        assert (headings[0].name, len(headings)) == ("Loans v1.2", 3)
        a, c = await outline(editor, (library / "tiny.js").as_uri())
        assert ([each.name for each in a.children], c.name, str(a.selection_range)) == (["b"], "c", "0:15-0:16")
        assert (await editor.symbols("A.b"))[0].location.range == a.children[0].selection_range


async def test_an_outline_does_not_rebuild_a_cleared_index(dowse, library, uris):
    async with start(dowse, library, initialization_options=NAVIGATION | {"statusNotifications": True}) as editor:
        assert await outline(editor, uris["tabs"])
        await eventually(lambda: editor.statuses)
        await editor.command("dowse.clear")
        await eventually(lambda: editor.statuses[-1].index.state == "not_found")
        assert not await outline(editor, uris["tabs"])
        assert (await editor.command("dowse.status"))["index"]["state"] == "not_found"


async def references(editor, *place):
    params = types.ReferenceParams(types.ReferenceContext(include_declaration=False), **at(*place))
    return starts(await editor.client.text_document_references_async(params))


async def test_references_say_what_they_leave_out(dowse, library, uris):
    async with start(dowse, library, initialization_options=NAVIGATION) as editor:

        def was_told(words):
            return eventually(lambda: any(words in each.message for each in editor.client.messages))

        assert await references(editor, uris["desk"], 6, 5) == []
        assert await references(editor, uris["tabs"], 1, 9) == []
        await was_told("Left out: 1 ambiguous use")
        assert await references(editor, uris["desk"], 7, 12) == []
        await was_told("may reach 2 definitions")


async def test_references_are_whole(dowse, tmp_path):
    write(tmp_path, {"a.py": "def levy(): ...\n" + "levy()\n" * 2100 + "hook = levy\n"})
    uri = (tmp_path / "a.py").as_uri()
    dowse.json("symbol", "levy", tmp_path)
    async with start(dowse, tmp_path, initialization_options=NAVIGATION) as editor:
        assert len(await references(editor, uri, 0, 5)) == 2101
        assert len((await editor.command("dowse.references", uri=uri, line=1))["results"]) == 2101
        [site] = (await editor.command("dowse.references", uri=uri, line=2, character=1, roles=["value"]))["results"]
        assert (site["role"], site["selectionRange"]["start"]) == ("value", {"line": 2101, "character": 7})
        cut = await editor.command("dowse.references", uri=uri, line=1, limit=1)
        assert (len(cut["results"]), cut["total"], cut["truncated"]) == (1, 2101, True)


async def test_implementations_and_the_type_hierarchy(dowse, tmp_path):
    shape = "export interface Shape {\n  area(): number;\n}\nexport enum Unit {\n  Metre,\n}\n"
    disc = 'import { Shape } from "./shape";\nclass Disc implements Shape {\n  radius = 1;\n  area() {}\n}\n'
    write(tmp_path, {"shape.ts": shape, "disc.ts": disc})
    shape, disc = (tmp_path / "shape.ts").as_uri(), (tmp_path / "disc.ts").as_uri()
    async with start(dowse, tmp_path, initialization_options=NAVIGATION) as editor:
        client = editor.client
        for place, expected in [((0, 18), ("disc.ts", 1, 6)), ((1, 3), ("disc.ts", 3, 2))]:
            found = await client.text_document_implementation_async(types.ImplementationParams(**at(shape, *place)))
            assert starts(found) == [expected]

        def prepare(*place):
            return client.text_document_prepare_type_hierarchy_async(types.TypeHierarchyPrepareParams(**at(*place)))

        [base] = await prepare(disc, 1, 24)
        [derived] = await client.type_hierarchy_subtypes_async(types.TypeHierarchySubtypesParams(base))
        assert (base.name, derived.name, derived.uri) == ("Shape", "Disc", disc)
        assert list(await client.type_hierarchy_supertypes_async(types.TypeHierarchySupertypesParams(derived))) == [
            base
        ]
        assert await prepare(disc, 3, 3) is None

        assert (await outline(editor, disc))[0].children[0].kind == types.SymbolKind.Field
        assert (await outline(editor, shape))[1].children[0].kind == types.SymbolKind.EnumMember
