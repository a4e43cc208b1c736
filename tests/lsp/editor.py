"""pytest-lsp's client on a real `dowse lsp`, with an editor's verbs."""

import asyncio
import contextlib

import pytest_lsp
from lsprotocol import types

from support import DOWSE


class Editor:
    def __init__(self, client):
        self.client = client
        self.statuses = []
        client.feature("dowse/status")(lambda params: self.statuses.append(params))

    def open(self, uri, text):
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "", 1, text)))

    def insert(self, uri, line, character, text):
        at = types.Position(line, character)
        change = types.TextDocumentContentChangePartial(types.Range(at, at), text)
        document = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, uri):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def close(self, uri):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def change_folders(self, added=(), removed=()):
        event = types.WorkspaceFoldersChangeEvent(_folders(added), _folders(removed))
        self.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    async def symbols(self, query):
        return await self.client.workspace_symbol_async(types.WorkspaceSymbolParams(query))

    async def homes(self, name):
        """The URIs of the files that define exactly `name`."""
        return [symbol.location.uri for symbol in await self.symbols(name) if symbol.name == name]

    async def command(self, command, /, **argument):
        return await self.client.workspace_execute_command_async(types.ExecuteCommandParams(command, [argument]))


def _folders(paths):
    return [types.WorkspaceFolder(path.as_uri(), path.name) for path in paths]


@contextlib.asynccontextmanager
async def start(dowse, *folders, kind="visual-studio-code", **params):
    client = await pytest_lsp.ClientServerConfig([DOWSE, "lsp"], server_env=dowse.env).start()
    editor = Editor(client)
    try:
        params = {"capabilities": pytest_lsp.client_capabilities(kind)} | params
        greeting = types.InitializeParams(workspace_folders=_folders(folders) or None, **params)
        editor.capabilities = (await client.initialize_session(greeting)).capabilities
        yield editor
    finally:
        await asyncio.wait_for(client.shutdown_session(), 10)
        await client.stop()
