"""Commands that follow the code: calls, impact, context and stack traces."""

import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.cli import paths
from dowse.cli.command import NOTHING_FOUND, PATH, SUCCESS, Argument, argument, command, counting_number, flag
from dowse.cli.hits import PREVIEW_LINES, render_frames, render_hits
from dowse.cli.inputs import read_input
from dowse.cli.mermaid import render_mermaid
from dowse.cli.output import Output, remark
from dowse.cli.requests import ask, present, workspace_of
from dowse.cli.trees import render_candidates, render_impact, render_trace
from dowse.client.protocol import Options
from dowse.core.errors import DowseError

_SYMBOL_HELP = "a name, a qualified name (Cart.total) or FILE:LINE"
_SYMBOL = argument("symbol", _SYMBOL_HELP, metavar="SYMBOL")
_LIMIT = argument(
    "--limit", f"most call sites (default: 25, up to {limits.CALL_SITES})", type=counting_number, metavar="N"
)
_FORMAT = argument("--format", "a tree (the default) or a Mermaid diagram", choices=("tree", "mermaid"))
_KEYWORD = Options(wait="keyword")


def _depth(default: int) -> Argument:
    description = f"levels of calls (default: {default}, up to {limits.CALL_DEPTH})"
    return argument("--depth", description, type=counting_number, metavar="N")


@command("callers", "show what calls a function", _SYMBOL, PATH, _depth(1), _LIMIT, _FORMAT)
def callers(arguments: Namespace) -> int:
    return _trace(arguments, direction="callers")


@command("callees", "show what a function calls", _SYMBOL, PATH, _depth(1), _LIMIT, _FORMAT)
def callees(arguments: Namespace) -> int:
    return _trace(arguments, direction="callees")


@command(
    "path",
    "show the calls that lead from one function to another",
    argument("symbol", _SYMBOL_HELP, metavar="FROM"),
    argument("to", "the same, for the function that is reached", metavar="TO"),
    PATH,
    _depth(limits.CALL_DEPTH),
    _LIMIT,
    _FORMAT,
)
def path(arguments: Namespace) -> int:
    if not arguments.to.strip():
        raise DowseError("The symbol to reach is blank.")
    return _trace(arguments, to=_locate(arguments.to, arguments.path)[0])


def _trace(arguments: Namespace, **request: object) -> int:
    symbol, folder = _locate(arguments.symbol, arguments.path)
    request |= {"symbol": symbol, "path": folder, "depth": arguments.depth, "limit": arguments.limit}
    render = render_mermaid if arguments.format == "mermaid" else render_trace
    return _present(arguments, ask("trace_calls", request, _KEYWORD), render)


def _file_and_range(text: str) -> tuple[str, int, int]:
    found = re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", text)
    if not found or not 0 < int(found[2]) <= int(found[3] or found[2]):
        raise ArgumentTypeError(f"'{text}' is not a file and its lines, such as src/cart.py:10-20")
    return found[1], int(found[2]), int(found[3] or found[2])


@command(
    "impact",
    "show the callers and tests that a change reaches",
    argument("symbol", f"{_SYMBOL_HELP}; - for a diff on stdin (default: unsaved edits)", nargs="?", metavar="SYMBOL"),
    PATH,
    argument("--lines", "changed lines; may be repeated", type=_file_and_range, action="append", metavar="FILE:A-B"),
    _depth(3),
)
def impact(arguments: Namespace) -> int:
    symbol, folder = arguments.symbol, arguments.path
    if folder is None and symbol and paths.is_spelled_as_folder(symbol):
        symbol, folder = None, symbol
    request: Json = {"path": paths.absolute(folder), "depth": arguments.depth}
    if arguments.lines:
        located = [(paths.locate(file, folder), start, end) for file, start, end in arguments.lines]
        request["targets"] = [{"path": at[0], "start_line": start, "end_line": end} for at, start, end in located]
        file, named_folder = located[0][0]
        request["path"] = named_folder or workspace_of(file)
    if symbol == "-":
        request["diff"] = _read("-", "diff")
        # With no diff, the daemon would answer about unsaved edits instead.
        if not request["diff"].strip() and not arguments.lines:
            raise DowseError("The diff is empty.")
    elif symbol is not None:
        if not symbol.strip():
            raise DowseError("The symbol is blank.")
        request["symbol"], request["path"] = _locate(symbol, folder)
    return _present(arguments, ask("analyze_impact", request, _KEYWORD), render_impact)


@command(
    "context",
    "show a definition with its callers, callees, tests and similar code",
    _SYMBOL,
    PATH,
    argument("--max-tokens", f"the budget (default: {limits.DEFAULT_REPLY_TOKENS})", type=counting_number, metavar="N"),
    flag("--full", f"show whole snippets, not only {PREVIEW_LINES} lines of each neighbour"),
)
def context(arguments: Namespace) -> int:
    symbol, folder = _locate(arguments.symbol, arguments.path)
    request = {"symbol": symbol, "path": folder, "maxTokens": arguments.max_tokens}
    reply = ask("get_context", request, Options(wait="keyword", snippets="budget"))
    return _present(arguments, reply, partial(render_hits, query=arguments.symbol, full=arguments.full))


@command(
    "debug",
    "map a stack trace or test log to the code",
    argument("file", "the trace or log; - for stdin (the default)", nargs="?", default="-", metavar="FILE"),
    PATH,
)
def debug(arguments: Namespace) -> int:
    file, folder = arguments.file, arguments.path
    if folder is None and file != "-" and paths.is_folder(file):
        file, folder = "-", file
    request = {"input": _read(file, "trace"), "path": paths.absolute(folder)}
    return _present(arguments, ask("debug_context", request, _KEYWORD), render_frames)


def _read(source: str, what: str) -> str:
    if source == "-" and sys.stdin and sys.stdin.isatty():
        remark(f"Paste the {what}, then press {'Ctrl-Z and Enter' if sys.platform == 'win32' else 'Ctrl-D'}.")
    return read_input(source, what)


def _locate(symbol: str, folder: str | None) -> tuple[str, str]:
    """The symbol as the daemon needs it, and the folder to ask about."""
    named_file, _, line = symbol.rpartition(":")
    if not named_file or not line.isdecimal():
        return symbol, paths.absolute(folder)
    file, folder = paths.locate(named_file, folder)
    return f"{file}:{line}", folder or workspace_of(file)


def _present(arguments: Namespace, reply: Json, render: Callable[[Output, Json], None]) -> int:
    present(arguments, reply, render_candidates if reply.get("candidates") else render)
    return SUCCESS if reply["results"] else NOTHING_FOUND
