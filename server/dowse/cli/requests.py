"""The two steps of most commands: ask the daemon, then present its reply."""

import contextlib
import os
import sys
from argparse import Namespace
from collections.abc import Callable

import msgspec

from dowse.api.arguments import Json
from dowse.api.operations import OPERATIONS
from dowse.cli.output import Output, output_to, print_json, remark
from dowse.cli.progress import ProgressDisplay
from dowse.client import environments
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options

TERMINAL_USER = Identity("cli", environments=environments.activated())
_DEFAULTS = Options()


def ask(operation: str, arguments: Json, options: Options = _DEFAULTS) -> Json:
    given = {name: value for name, value in arguments.items() if value is not None}
    with contextlib.closing(Client(TERMINAL_USER)) as client, ProgressDisplay() as waiting:
        return msgspec.to_builtins(
            client.call(OPERATIONS[operation], given, options, lambda index: waiting.update(msgspec.to_builtins(index)))
        )


def workspace_of(file: str) -> str:
    """Only the daemon knows where a workspace begins. Asking starts no indexing."""
    root: str = ask("get_indexing_status", {"path": os.path.dirname(file)})["index"]["root"]
    return root


def present(arguments: Namespace, reply: Json, render: Callable[[Output, Json], None]) -> None:
    if arguments.json:
        print_json(reply)
        return
    render(output_to(sys.stdout), reply)
    for note in reply.get("notes", []):
        remark(f"note: {note}")
