"""The two servers on stdio."""

import contextlib
import os
import threading
from argparse import SUPPRESS, Namespace

from dowse.cli import paths
from dowse.cli.command import SUCCESS, argument, command, flag
from dowse.client.connection import Client
from dowse.client.protocol import Identity
from dowse.core.errors import DowseError


@command(
    "lsp",
    "serve an editor over the Language Server Protocol",
    flag("--stdio", "accepted for editors that pass it; stdio is the only transport"),
    # VS Code's client library adds this one by itself.
    argument("--clientProcessId", SUPPRESS),
)
def lsp(_: Namespace) -> int:
    from dowse.lsp.server import serve

    serve()
    return SUCCESS


@command(
    "mcp",
    "serve an agent over the Model Context Protocol",
    argument(
        "--root",
        "a folder that the agent may search; may be repeated (default: its own roots, else the current folder)",
        action="append",
        default=[],
        metavar="DIR",
    ),
    flag("--read-only", "hide the tools that rebuild or clear an index"),
)
def mcp(arguments: Namespace) -> int:
    roots = [paths.absolute(root) for root in arguments.root]
    for root in roots:
        if not os.path.isdir(root):
            raise DowseError(f"The root {root} {'is not a folder' if os.path.exists(root) else 'does not exist'}.")
    client = Client(Identity("mcp", roots or [paths.absolute(None)], arguments.read_only))
    # The daemon starts while the SDK, which is slow, is imported.
    threading.Thread(target=_connect_early, args=[client], daemon=True).start()
    from dowse.mcp.server import serve

    serve(client, roots, arguments.read_only)
    return SUCCESS


def _connect_early(client: Client) -> None:
    with contextlib.suppress(DowseError):  # The first tool call tries again, and reports it.
        client.connect()
