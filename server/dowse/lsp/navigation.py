"""Document symbols, definition, references and call hierarchy, for a language that has no server of its own."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.client.protocol import Options
from dowse.lsp import results
from dowse.lsp.commands import ask
from dowse.lsp.session import Session
from dowse.lsp.texts import Texts
from dowse.lsp.uris import path_of, resolved

_CALLERS = {"direction": "callers", "limit": limits.EDITOR_CALL_SITES}
_CALLEES = {"direction": "callees", "limit": limits.EDITOR_CALL_SITES}


def is_wanted(params: types.InitializeParams) -> bool:
    options = params.initialization_options
    return isinstance(options, dict) and options.get("navigation") is True


def offer(capabilities: types.ServerCapabilities) -> None:
    capabilities.document_symbol_provider = capabilities.definition_provider = True
    capabilities.references_provider = capabilities.call_hierarchy_provider = True


class Navigation:
    def __init__(self, server: LanguageServer, session: Session, params: types.InitializeParams) -> None:
        self._server, self._session = server, session
        text_document = params.capabilities.text_document
        symbols = text_document and text_document.document_symbol
        self._nests_symbols = bool(symbols and symbols.hierarchical_document_symbol_support)

    def handlers(self) -> dict[str, Callable[..., Any]]:
        return {
            types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: self._symbols,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
            types.TEXT_DOCUMENT_REFERENCES: self._references,
            types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: self._prepare,
            types.CALL_HIERARCHY_INCOMING_CALLS: self._incoming,
            types.CALL_HIERARCHY_OUTGOING_CALLS: self._outgoing,
        }

    async def _symbols(self, params: types.DocumentSymbolParams) -> list[Json]:
        hits = (await self._ask("outline", params.text_document.uri))["results"]
        return _nested(hits) if self._nests_symbols else [results.symbol_information(hit) for hit in hits]

    async def _definition(self, params: types.DefinitionParams) -> list[Json]:
        reply = await self._ask("definitions_at", params.text_document.uri, params.position)
        return [results.location(hit) for hit in reply["results"]]

    async def _references(self, params: types.ReferenceParams) -> list[Json]:
        reply = await self._ask("calls_at", params.text_document.uri, params.position, _CALLERS)
        declared = [reply["subject"]] if reply.get("subject") else reply.get("candidates", [])
        # A location cannot be marked as doubtful, so ambiguous calls are left to the call hierarchy.
        sites = [site for site in reply["results"] if site["resolution"] != "ambiguous"]
        return [results.location(hit) for hit in [*(declared if params.context.include_declaration else ()), *sites]]

    async def _prepare(self, params: types.CallHierarchyPrepareParams) -> list[Json] | None:
        reply = await self._ask("definitions_at", params.text_document.uri, params.position)
        # An editor starts from the first, and a type, which comes after its constructors, has all their callers.
        return [_item(hit) for hit in reversed(reply["results"])] or None

    async def _incoming(self, params: types.CallHierarchyIncomingCallsParams) -> list[Json]:
        return await self._calls(params.item, "from", _CALLERS)

    async def _outgoing(self, params: types.CallHierarchyOutgoingCallsParams) -> list[Json]:
        return await self._calls(params.item, "to", _CALLEES)

    async def _calls(self, item: types.CallHierarchyItem, end: str, direction: Json) -> list[Json]:
        if item.kind == types.SymbolKind.File:
            return []
        calls: dict[tuple[object, ...], Json] = {}
        for site in (await self._ask("calls_at", item.uri, item.selection_range.start, direction))["results"]:
            peer, is_doubtful = site.get("peer") or _top_of_file(site), site["resolution"] == "ambiguous"
            key = peer["uri"], peer.get("name_line"), peer.get("name_column"), is_doubtful
            call = calls.setdefault(key, {end: _item(peer, is_doubtful), "fromRanges": []})
            call["fromRanges"].append(results.location(site)["range"])
        return list(calls.values())

    async def _ask(self, operation: str, uri: str, at: types.Position | None = None, more: Json | None = None) -> Json:
        """Editors ask unprompted about every document, so one outside the folders gets an empty answer."""
        if (path := path_of(uri)) is None:
            return {"results": []}
        session, file = self._session, resolved(path)
        holders = [folder for folder in session.folders if file.is_relative_to(folder.real)]
        if not holders:
            return {"results": []}
        holders.sort(key=lambda folder: (not path.is_relative_to(folder.path), -len(folder.real.parts)))
        # The outline is asked for after each edit, and an edit must not rebuild an index that was cleared.
        if operation == "outline" and session.is_cleared(holders[0]):
            return {"results": []}
        arguments: Json = {"path": str(holders[0].real), "file": str(file), **(more or {})}
        if at is not None:
            column = Texts(session.documents).code_points(file, at.line, at.character)
            arguments |= {"line": at.line + 1, "column": column}
        reply = await ask(session.client, operation, arguments, Options(snippets="none"))
        if reply.get("truncated"):
            text = f"Dowse: only the first {limits.EDITOR_CALL_SITES:,} call sites are shown."
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Info, text))
        return results.locate(reply, holders + session.folders, session.documents, tight=True)


def _nested(hits: list[Json]) -> list[Json]:
    """Definitions come in the file's order, each before those inside it."""
    top: list[Json] = []
    holders: list[tuple[Json, Json]] = []
    for hit in hits:
        while holders and not _holds(holders[-1][0], hit):
            holders.pop()
        name = hit["symbol"].removeprefix(f"{holders[-1][0]['symbol']}.") if holders else hit["symbol"]
        symbol: Json = _symbol(hit) | {"name": name.strip() or "?", "children": []}
        (holders[-1][1]["children"] if holders else top).append(symbol)
        holders.append((hit, symbol))
    return top


def _holds(outer: Json, inner: Json) -> bool:
    # Lines alone cannot tell, where several definitions share one.
    is_named_within = inner["symbol"].startswith(f"{outer['symbol']}.") or inner["start_line"] < outer["end_line"]
    return bool(inner["end_line"] <= outer["end_line"] and is_named_within)


def _symbol(hit: Json) -> Json:
    """Editors refuse a symbol whose name lies outside its range, as one that is not spelled as in the text may."""
    whole, name = hit["range"], results.location(hit)["range"]
    start = min(whole["start"], name["start"], key=_order)
    end = max(whole["end"], name["end"], key=_order)
    return {"kind": results.kind_of(hit), "range": {"start": start, "end": end}, "selectionRange": name}


def _order(position: Json) -> tuple[int, int]:
    return position["line"], position["character"]


def _item(hit: Json, is_doubtful: bool = False) -> Json:
    name = hit.get("symbol") or hit["path"].rpartition("/")[2]
    detail = f"ambiguous · {hit['path']}" if is_doubtful else hit["path"]
    return _symbol(hit) | {"name": name, "detail": detail, "uri": hit["uri"]}


def _top_of_file(site: Json) -> Json:
    return {"path": site["path"], "uri": site["uri"], "range": results.span(0, 0, 0, 0)}
