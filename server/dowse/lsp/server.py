"""The language server: its life cycle, and which handler takes which message."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import cattrs
import psutil
from lsprotocol import types
from lsprotocol.types import ErrorCodes
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from dowse import __version__
from dowse.api.arguments import Json
from dowse.lsp import commands, navigation
from dowse.lsp.session import Session
from dowse.lsp.stdio import Stdio
from dowse.lsp.tolerance import tolerant_converter, with_known_capabilities

_EDITOR_CHECK_SECONDS = 2.0
_WITHOUT_PARAMS = (types.SHUTDOWN, types.EXIT)


class DowseServer(LanguageServer):
    def __init__(self, stdio: Stdio) -> None:
        self._converter = tolerant_converter()
        super().__init__("dowse", __version__, converter_factory=lambda: self._converter)
        self._stdio = stdio
        self._session: Session | None = None
        self._is_shut_down = False
        self.exit_status = 0
        self.protocol.set_writer(stdio)
        # pygls's own handlers keep a second copy of each document, and do not pass a cancellation on to a command.
        self._handlers: dict[str, Callable[..., Any]] = self.protocol.fm.builtin_features
        self._handlers.clear()
        self._handlers |= {types.INITIALIZE: self._initialize, types.EXIT: self._exit}

    async def run(self) -> None:
        self._stdio.start(self._receive)
        try:
            await self._stdio.ended.wait()
        finally:
            if self._session:
                self._session.close()

    def _initialize(self, params: types.InitializeParams) -> types.InitializeResult:
        self._session = session = Session(self, params)

        def change(params: types.DidChangeTextDocumentParams) -> None:
            session.documents.change(params)
            session.want_daemon()

        # Notifications are synchronous, so a request sees every edit before it; requests are not, so they cancel.
        self._handlers |= {
            types.INITIALIZED: lambda _: session.want_daemon(),
            types.SHUTDOWN: self._shut_down,
            types.TEXT_DOCUMENT_DID_OPEN: session.documents.open,
            types.TEXT_DOCUMENT_DID_CHANGE: change,
            types.TEXT_DOCUMENT_DID_SAVE: session.documents.save,
            types.TEXT_DOCUMENT_DID_CLOSE: session.documents.close,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: session.change_folders,
            types.WORKSPACE_SYMBOL: partial(commands.workspace_symbols, session),
            types.WORKSPACE_EXECUTE_COMMAND: partial(commands.execute, session),
        }
        if session.navigates:
            self._handlers |= navigation.Navigation(session, params).handlers()
        # The handshake forgives; after it, null must not turn into the text "None".
        self._converter.register_structure_hook(str, _require_text)
        # An id that names no process from the start belongs to another machine or container.
        if params.process_id and psutil.pid_exists(params.process_id):
            self._watch_editor(params.process_id)
        return types.InitializeResult(_capabilities(session), types.ServerInfo(self.name, self.version))

    def _watch_editor(self, process_id: int) -> None:
        if psutil.pid_exists(process_id):
            asyncio.get_running_loop().call_later(_EDITOR_CHECK_SECONDS, self._watch_editor, process_id)
        else:
            self._stdio.close()

    def _shut_down(self, _params: None) -> None:
        self._is_shut_down = True
        if self._session:
            self._session.close()

    def _exit(self, _params: None) -> None:
        self.exit_status = 0 if self._is_shut_down else 1
        self._stdio.close()

    def _receive(self, message: Any) -> None:
        match message:
            case {"jsonrpc": "2.0", "method": str(method)} if "id" not in message or _id_of(message) is not None:
                self._dispatch(method, message)
            case {"jsonrpc": "2.0", "id": _} if "method" not in message and {"result", "error"} & set(message):
                if _id_of(message) is not None:
                    self._deliver(message)
            case _:
                self._stdio.refuse(_id_of(message), ErrorCodes.InvalidRequest, "The message is not valid JSON-RPC 2.0.")

    def _dispatch(self, method: str, message: Json) -> None:
        if refusal := self._refusal(method):
            if "id" in message:
                self._stdio.refuse(message["id"], *refusal)
            return
        message["params"] = None if method in _WITHOUT_PARAMS else message.get("params") or {}
        if method == types.INITIALIZE:
            message["params"] = with_known_capabilities(message["params"])
        self._deliver(message)

    def _refusal(self, method: str) -> tuple[int, str] | None:
        if method == types.EXIT:
            return None
        if self._is_shut_down:
            return ErrorCodes.InvalidRequest, "The server has been shut down."
        if method == types.INITIALIZE:
            return (ErrorCodes.InvalidRequest, "The server is already initialized.") if self._session else None
        if self._session is None:
            return ErrorCodes.ServerNotInitialized, "The server is not initialized yet."
        if method in self._handlers or method == types.CANCEL_REQUEST:
            return None
        return ErrorCodes.MethodNotFound, f"Dowse does not offer {method[:100]}."

    def _deliver(self, message: Json) -> None:
        method = message.get("method")
        try:
            structured = self.protocol.structure_message(message)
        except JsonRpcException as error:
            causes = cattrs.transform_error(error.__cause__) if error.__cause__ else [error.message]
            problem = f"Malformed {method or 'response'}: {causes[0][:200]}."
            if method and "id" in message:
                self._stdio.refuse(message["id"], ErrorCodes.InvalidParams, problem)
            else:
                self.window_log_message(types.LogMessageParams(types.MessageType.Error, problem))
            return
        if method and "id" in message and not hasattr(structured, "id"):
            self._stdio.refuse(message["id"], ErrorCodes.InvalidRequest, f"{method} is a notification.")
        else:
            self.protocol.handle_message(structured)


def _id_of(message: object) -> int | str | None:
    given = message.get("id") if isinstance(message, dict) else None
    return given if isinstance(given, int | str) and not isinstance(given, bool) else None


def _require_text(value: object, _type: type) -> str:
    if not isinstance(value, str):
        raise TypeError("expected a string")
    return value


def _capabilities(session: Session) -> types.ServerCapabilities:
    capabilities = types.ServerCapabilities(
        position_encoding=session.documents.encoding,
        text_document_sync=types.TextDocumentSyncOptions(
            open_close=True, change=types.TextDocumentSyncKind.Incremental, save=True
        ),
        workspace_symbol_provider=True,
        execute_command_provider=types.ExecuteCommandOptions(commands=list(commands.COMMANDS)),
        workspace=types.WorkspaceOptions(
            workspace_folders=types.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True)
        ),
    )
    if session.navigates:
        capabilities.document_symbol_provider = capabilities.definition_provider = True
        capabilities.references_provider = capabilities.call_hierarchy_provider = True
        capabilities.implementation_provider = capabilities.type_hierarchy_provider = True
    return capabilities


def serve() -> None:
    """Serves until the editor has gone. As the protocol asks, `exit` with no `shutdown` before it gives status 1."""
    # pygls logs whole messages, source text included, and editors keep a server's stderr on disk.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = DowseServer(Stdio())
    asyncio.run(server.run())
    if server.exit_status:
        raise SystemExit(server.exit_status)
