"""What an editor can ask: `workspace/symbol` and the `dowse.*` commands."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from dowse.api import limits
from dowse.api.arguments import AtPosition, Json
from dowse.api.operations import OPERATIONS
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options
from dowse.core.errors import DowseError
from dowse.lsp import results
from dowse.lsp.session import Session
from dowse.lsp.texts import Texts
from dowse.lsp.uris import Folder, path_of, resolved

_NAMES_ONLY = Options(snippets="none")


class Command(NamedTuple):
    operation: str
    # The command's arguments, and what the operation calls them. All also take `folder`.
    arguments: dict[str, str]
    required: tuple[str, ...] = ()
    fixed: tuple[tuple[str, object], ...] = ()
    # The operation to use when none of the arguments is given.
    when_bare: str = ""


COMMANDS = {
    "dowse.search": Command(
        "search_code", {"query": "query", "limit": "limit", "extensions": "extensionFilter"}, ("query",)
    ),
    "dowse.symbol": Command("find_symbol", {"name": "name", "limit": "limit"}, ("name",)),
    "dowse.similar": Command("find_similar", {"uri": "file", "line": "line", "limit": "limit"}, ("uri", "line")),
    "dowse.callers": Command(
        "calls_at",
        {"uri": "file", "line": "line", "character": "column", "limit": "limit"},
        ("uri", "line"),
        fixed=(("orAround", True),),
    ),
    "dowse.impact": Command("analyze_impact", {"depth": "depth"}),
    "dowse.libraries": Command("resolve-library-id", {"name": "libraryName"}, when_bare="libraries"),
    "dowse.docs": Command("query-docs", {"library": "libraryId", "query": "query"}, ("library", "query")),
    "dowse.why": Command("files", {"uri": "why"}, ("uri",)),
    "dowse.status": Command("get_indexing_status", {}),
    "dowse.reindex": Command("index", {}, fixed=(("force", True),)),
    "dowse.clear": Command("clear_index", {}),
    "dowse.pause": Command("pause", {}),
    "dowse.resume": Command("resume", {}),
}


async def workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[Json]:
    query = params.query.strip()
    if not (query and session.folders):
        return []
    operation, key = ("search_code", "query") if len(query.split()) > 1 else ("find_symbol", "name")
    reply = await ask(session.client, operation, {key: query, "limit": limits.SEARCH_RESULTS}, _NAMES_ONLY)
    located = results.locate(reply, session.folders, session.documents)
    return [results.symbol_information(hit) for hit in located["results"]]


async def execute(session: Session, params: types.ExecuteCommandParams) -> Json:
    if (command := COMMANDS.get(params.command)) is None:
        raise JsonRpcInvalidParams(f"Dowse has no command {params.command[:100]!r}.")
    given = _given(params, command)
    is_bare = command.when_bare and given.keys().isdisjoint(command.arguments)
    operation = OPERATIONS[command.when_bare if is_bare else command.operation]
    arguments = {own: given[name] for name, own in command.arguments.items() if name in given} | dict(command.fixed)
    folders = session.folders
    if "uri" in given:
        file = _file(given["uri"])
        arguments[command.arguments["uri"]] = str(file)
        folders.sort(key=lambda folder: not file.is_relative_to(folder.real))
    if "path" in operation.arguments.__struct_fields__:
        if not folders:
            raise JsonRpcInvalidParams(f"{params.command} needs an open workspace folder.")
        if "folder" in given:
            path = _path(given["folder"], "folder")
            folders.sort(key=lambda folder: not path.is_relative_to(folder.path))
            arguments["path"] = str(_within(folders, path))
        elif operation.writes and len(folders) > 1:
            raise JsonRpcInvalidParams(f"{params.command} needs `folder`, since several are open.")
        elif operation.writes or "uri" in given:
            arguments["path"] = str(folders[0].real)
    try:
        checked = operation.check(arguments)
    except DowseError as error:
        raise JsonRpcInvalidParams(_in_command_terms(str(error), command)) from None
    if isinstance(checked, AtPosition) and checked.column:
        texts = Texts(session.documents)
        arguments["column"] = texts.code_points(resolved(Path(checked.file)), checked.line - 1, checked.column)
    if operation.writes:
        return await _ask_as_owner(session, operation.name, arguments)
    return results.locate(await ask(session.client, operation.name, arguments, Options()), folders, session.documents)


def _given(params: types.ExecuteCommandParams, command: Command) -> Json:
    match params.arguments:
        case None | [] | [None] | [[]]:  # Lua sends an empty table as an array.
            given = {}
        case [dict() as argument]:
            given = {name: value for name, value in argument.items() if value is not None}
        case _:
            raise JsonRpcInvalidParams(f"{params.command} takes one object as its argument.")
    known = [*command.arguments, "folder"]
    if unknown := [name for name in given if name not in known]:
        raise JsonRpcInvalidParams(f"{params.command} takes {', '.join(known)}, but not `{unknown[0][:100]}`.")
    if missing := [name for name in command.required if name not in given]:
        raise JsonRpcInvalidParams(f"{params.command} needs `{missing[0]}`.")
    return given


def _path(uri: object, argument: str) -> Path:
    if not isinstance(uri, str) or (path := path_of(uri)) is None:
        raise JsonRpcInvalidParams(f"Bad {argument}: expected the URI of a local file.")
    return path


def _file(uri: object) -> Path:
    # The last part stays as it is, so that `dowse.why` can say that it is a link.
    path = _path(uri, "uri")
    return resolved(path.parent) / path.name


def _within(folders: list[Folder], path: Path) -> Path:
    real = resolved(path)
    if not any(real.is_relative_to(folder.real) for folder in folders):
        raise JsonRpcInvalidParams("Bad folder: it is not in an open workspace folder.")
    return real


def _in_command_terms(message: str, command: Command) -> str:
    for name, own in command.arguments.items():
        message = message.replace(f"Bad {own}", f"Bad {name}").replace(f"The {own} ", f"The {name} ")
    return message


async def ask(client: Client, operation: str, arguments: Json, options: Options) -> Json:
    try:
        return msgspec.to_builtins(await client.ask(OPERATIONS[operation], arguments, options))
    except DowseError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None


async def _ask_as_owner(session: Session, operation: str, arguments: Json) -> Json:
    """Unlike an agent, the user may rebuild or clear a workspace of which only a subfolder is open."""
    client = Client(Identity(session.editor_name))
    try:
        return await ask(client, operation, arguments, Options())
    finally:
        client.close()
