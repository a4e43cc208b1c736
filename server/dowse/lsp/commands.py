"""What an editor can ask: `workspace/symbol` and the `dowse.*` commands."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from dowse.api import limits, operations
from dowse.api.arguments import Arguments, AtPosition, FindSimilar, Json, SearchText
from dowse.api.operations import Answer, Operation
from dowse.api.overview import OverviewReply, left_out_note
from dowse.api.replies import Reply, TextReply, next_page_note
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options
from dowse.client.wording import index_of
from dowse.core.advice import for_editor
from dowse.core.errors import DowseError
from dowse.core.text import visible_line
from dowse.lsp.results import Locator
from dowse.lsp.session import Session
from dowse.lsp.uris import Folder, path_of, resolved
from dowse.lsp.wording import as_json_for_editor

NAMES_ONLY = Options(snippets="none")
_RESTART = "dowse.restart"


class Command(NamedTuple):
    """A `dowse.*` command, as the operation that it stands for."""

    operation: Operation[Any, Any]
    # The command's arguments, and what the operation calls them. All also take `folder`.
    arguments: dict[str, str]
    required: tuple[str, ...] = ()
    # Arguments of the operation that hold unless the command is given others.
    defaults: tuple[tuple[str, object], ...] = ()
    # The operation to use when none of the arguments is given.
    when_bare: Operation[Any, Any] | None = None


COMMANDS = {
    "dowse.search": Command(
        operations.SEARCH_CODE, {"query": "query", "limit": "limit", "extensions": "extensionFilter"}, ("query",)
    ),
    "dowse.symbol": Command(operations.FIND_SYMBOL, {"name": "name", "limit": "limit"}, ("name",)),
    "dowse.grep": Command(
        operations.SEARCH_TEXT,
        {name: name for name in ("pattern", "literal", "ignoreCase", "wholeWord", "limit", "offset")}
        | {"extensions": "extensionFilter", "uri": "path"},
        ("pattern",),
    ),
    "dowse.overview": Command(operations.GET_OVERVIEW, {"uri": "path", "maxTokens": "maxTokens"}),
    "dowse.similar": Command(
        operations.FIND_SIMILAR, {"uri": "file", "line": "line", "limit": "limit"}, ("uri", "line")
    ),
    "dowse.callers": Command(
        operations.CALLS_AT,
        {"uri": "file", "line": "line", "character": "column", "limit": "limit"},
        ("uri", "line"),
        defaults=(("orAround", True),),
    ),
    "dowse.references": Command(
        operations.REFERENCES_AT,
        {"uri": "file", "line": "line", "character": "column", "roles": "roles", "limit": "limit"},
        ("uri", "line"),
        defaults=(("orAround", True), ("limit", limits.EDITOR_REFERENCES)),
    ),
    "dowse.impact": Command(operations.ANALYZE_IMPACT, {"since": "since", "depth": "depth"}),
    "dowse.libraries": Command(operations.RESOLVE_LIBRARY_ID, {"name": "libraryName"}, when_bare=operations.LIBRARIES),
    "dowse.docs": Command(operations.QUERY_DOCS, {"library": "libraryId", "query": "query"}, ("library", "query")),
    "dowse.why": Command(operations.FILES, {"uri": "why"}, ("uri",)),
    "dowse.status": Command(operations.GET_INDEXING_STATUS, {}),
    "dowse.reindex": Command(operations.INDEX, {}, defaults=(("force", True),)),
    "dowse.clear": Command(operations.CLEAR_INDEX, {}),
    "dowse.pause": Command(operations.PAUSE, {}),
    "dowse.resume": Command(operations.RESUME, {}),
    # The daemon is stopped first, so asking for the status starts another.
    _RESTART: Command(operations.GET_INDEXING_STATUS, {}),
}


async def workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[Json]:
    query = params.query.strip()
    if not (query and session.folders):
        return []
    operation: Operation[Any, Any] = operations.SEARCH_CODE if len(query.split()) > 1 else operations.FIND_SYMBOL
    key = "query" if operation is operations.SEARCH_CODE else "name"
    reply = await ask(session.client, operation, {key: query, "limit": limits.SEARCH_RESULTS}, NAMES_ONLY)
    return [*map(Locator(reply, session.folders, session.documents).symbol_information, reply.results)]


async def execute(session: Session, params: types.ExecuteCommandParams) -> Json:
    if (command := COMMANDS.get(params.command)) is None:
        raise JsonRpcInvalidParams(f"Dowse has no command {params.command[:100]!r}.")
    given = _given(params, command)
    if params.command == _RESTART:
        with _as_failure():
            await session.stop_daemon()
        if not session.folders:
            return as_json_for_editor(Reply())
    operation = (given.keys().isdisjoint(command.arguments) and command.when_bare) or command.operation
    arguments = dict(command.defaults) | {own: given[name] for name, own in command.arguments.items() if name in given}
    folders = session.folders
    # For some commands, `uri` narrows the question to a file or a folder, as `folder` does.
    scope = "uri" if "uri" in given and command.arguments["uri"] == "path" else "folder"
    if "uri" in given and scope != "uri":
        file = _file(given["uri"])
        arguments[command.arguments["uri"]] = str(file)
        folders.sort(key=lambda folder: not file.is_relative_to(folder.real))
    if "path" in operation.arguments.__struct_fields__:
        if not folders:
            raise JsonRpcInvalidParams(f"{params.command} needs an open workspace folder.")
        if scope in given:
            path = _path(given[scope], scope)
            folders.sort(key=lambda folder: not path.is_relative_to(folder.path))
            arguments["path"] = str(_within(folders, path, scope))
        elif operation.writes and len(folders) > 1:
            raise JsonRpcInvalidParams(f"{params.command} needs `folder`, since several are open.")
        elif operation.writes or "uri" in given:
            arguments["path"] = str(folders[0].real)
    try:
        checked = operation.check(arguments)
    except DowseError as error:
        raise JsonRpcInvalidParams(_in_command_terms(str(error), command)) from None
    if isinstance(checked, AtPosition) and checked.column:
        position = types.Position(checked.line - 1, checked.column)
        arguments["column"] = session.documents.column_at(resolved(Path(checked.file)), position)
    if operation.writes:
        # Unlike an agent, the user may rebuild or clear a workspace of which only a subfolder is open.
        with contextlib.closing(Client(Identity(session.editor_name))) as owner:
            reply = await ask(owner, operation, arguments, Options())
    else:
        reply = await ask(session.client, operation, arguments, Options())
    reply.notes = _notes_for_people(reply, checked)
    if isinstance(checked, FindSimilar | AtPosition):
        # Uses are followed through a whole workspace, which may hold several of the open folders.
        searched = Path(checked.path if isinstance(checked, FindSimilar) else index_of(reply).root)
        if others := [folder.path.name for folder in folders if not folder.real.is_relative_to(searched)]:
            reply.notes.append(f"Other open folders were not looked in: {visible_line(', '.join(others))}.")
    return Locator(reply, folders, session.documents).located_reply()


def _notes_for_people(reply: Reply[Any], arguments: Arguments) -> list[str]:
    """The notes, less advice about offsets and token budgets. An editor has its own way to lengthen a cut list."""
    if isinstance(reply, TextReply) and isinstance(arguments, SearchText):
        paging = next_page_note(len(reply.results), reply.total, arguments.offset)
        return [note for note in reply.notes if note != paging]
    if isinstance(reply, OverviewReply) and reply.left_out:
        cut = left_out_note(reply.left_out)
        return [note.partition(". ")[0] + "." if note == cut else note for note in reply.notes]
    return reply.notes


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


def _within(folders: list[Folder], path: Path, argument: str) -> Path:
    real = resolved(path)
    if not any(real.is_relative_to(folder.real) for folder in folders):
        raise JsonRpcInvalidParams(f"Bad {argument}: it is not in an open workspace folder.")
    return real


def _in_command_terms(message: str, command: Command) -> str:
    for name, own in command.arguments.items():
        message = message.replace(f"Bad {own}", f"Bad {name}").replace(f"The {own} ", f"The {name} ")
    return message


async def ask(client: Client, operation: Operation[Any, Answer], arguments: Json, options: Options) -> Answer:
    with _as_failure():
        return await client.ask(operation, arguments, options)


@contextlib.contextmanager
def _as_failure() -> Iterator[None]:
    """Turns Dowse's errors into the protocol's, in an editor's words."""
    try:
        yield
    except DowseError as error:
        [message], cures = for_editor(str(error))
        data = {"cures": cures} if cures else None
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value, data) from None
