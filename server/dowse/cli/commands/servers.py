"""The servers for editors and agents."""

import contextlib
import threading
from argparse import SUPPRESS, Namespace

from dowse.api import limits
from dowse.cli import paths
from dowse.cli.command import SUCCESS, argument, command, flag, number, repeatable
from dowse.cli.output import remark
from dowse.client.connection import Client
from dowse.client.protocol import Identity
from dowse.core.errors import DowseError

_HTTP_ONLY = ("allow_writes", "share_buffers", "allow_host", "allow_origin", "rate")
# A prompt client has its tool list before slower work competes for the interpreter.
_HEAD_START_SECONDS = 0.1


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
    repeatable(
        "--root",
        "a folder that the agent may search; may be repeated (default: its own roots, else the current folder)",
        "DIR",
    ),
    flag("--read-only", "hide the tools that rebuild or clear an index"),
    argument(
        "--replies",
        "whether results are text alone, or JSON too (default: text for Claude Code, Codex and VS Code, else both)",
        choices=["text", "both"],
    ),
    argument(
        "--http", "serve those who hold a `dowse token` over HTTP (default host: 127.0.0.1)", metavar="[HOST:]PORT"
    ),
    flag("--allow-writes", "with --http, offer the tools that rebuild or clear an index"),
    flag("--share-buffers", "with --http, show the unsaved text of your editors"),
    repeatable("--allow-host", "with --http, another Host to accept", "HOST"),
    repeatable("--allow-origin", "with --http, an Origin to accept", "ORIGIN"),
    number("--rate", f"with --http, requests a minute for each token (default: {limits.HTTP_REQUESTS_PER_MINUTE})"),
)
def mcp(arguments: Namespace) -> int:
    roots = [*map(paths.existing_root, arguments.root)]
    if arguments.http is not None:
        _serve_http(arguments, roots)
        return SUCCESS
    for option in _HTTP_ONLY:
        if getattr(arguments, option):
            raise DowseError(f"--{option.replace('_', '-')} needs --http.")
    from dowse.mcp import opening, tools

    client = Client(Identity("mcp", roots or [paths.absolute(None)], arguments.read_only))
    pipes = opening.Pipes(opening.Opening(tools.listing(arguments.read_only)))
    pipes.await_opening(_HEAD_START_SECONDS)
    # The daemon starts while the SDK, which is slow, is imported.
    threading.Thread(target=_connect_early, args=[client], daemon=True).start()
    from dowse.mcp.server import serve

    serve(pipes, client, roots, arguments.read_only, arguments.replies)
    return SUCCESS


def _serve_http(arguments: Namespace, roots: list[str]) -> None:
    from dowse.core import audit
    from dowse.mcp import addresses, bearer_tokens
    from dowse.mcp.grants import Grant

    if not roots:
        raise DowseError("--http needs --root DIR.")
    if arguments.read_only and arguments.allow_writes:
        raise DowseError("Give --read-only or --allow-writes, not both.")
    address, has_tokens = addresses.read_address(arguments.http), bool(bearer_tokens.load())
    hosts = addresses.allowed_hosts(address, arguments.allow_host)
    origins = addresses.allowed_origins(arguments.allow_origin)
    with addresses.listen(address) as listener:
        from dowse.mcp import auth, http

        remark(f"Serving MCP at http://{address.host}:{listener.getsockname()[1]}{auth.PATH}")
        if not addresses.is_loopback(listener):
            remark("Other machines can connect, and HTTP is not encrypted: put a TLS proxy or a tunnel in front.")
        if not has_tokens:
            remark("Nobody can get in yet: run `dowse token add NAME --root DIR`.")
        audit.record_command("serve_http")
        grant = Grant(roots, not arguments.allow_writes, arguments.share_buffers)
        per_minute = arguments.rate or limits.HTTP_REQUESTS_PER_MINUTE
        http.serve(listener, grant, hosts, origins, per_minute, arguments.replies)


def _connect_early(client: Client) -> None:
    with contextlib.suppress(DowseError):  # The first tool call tries again, and reports it.
        client.connect()
