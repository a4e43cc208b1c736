"""The settings for Helix and Emacs, without those editors: the command that each names must answer a search."""

import re
import tomllib
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from support import DOWSE

EDITORS = Path(__file__).parents[2] / "editors"
HELIX = tomllib.loads((EDITORS / "helix/languages.toml").read_text())


def helix_command():
    server = HELIX["language-server"]["dowse"]
    return [server["command"], *server["args"]]


def emacs_command():
    entry = re.search(r"eglot-server-programs.*", (EDITORS / "emacs/dowse.el").read_text())[0]
    return re.findall(r'"(.*?)"', entry)


@pytest.mark.parametrize("command", [helix_command, emacs_command])
async def test_the_configured_command_searches_through_workspace_symbols(dowse, library, command):
    program, *arguments = command()
    dowse.json("index", library)
    editor = LanguageClient("editor", "1")
    await editor.start_io(str(Path(DOWSE).with_name(program)), *arguments, env=dowse.env)
    try:
        await editor.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=library.as_uri()))
        editor.initialized(types.InitializedParams())
        symbols = await editor.workspace_symbol_async(types.WorkspaceSymbolParams("send an email"))
        assert symbols[0].name == "notify_member"
    finally:
        editor.exit(None)
        await editor.stop()


def test_helix_asks_a_languages_own_servers_first():
    assert all(language["language-servers"][-1] == "dowse" for language in HELIX["language"])
