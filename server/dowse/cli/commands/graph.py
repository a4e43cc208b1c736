"""Commands on the call graph: calls, impact, context and stack traces."""

import os
import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.api.operations import ANALYZE_IMPACT, DEBUG_CONTEXT, GET_CONTEXT, TRACE_CALLS
from dowse.api.replies import RelatedReply, TraceReply
from dowse.cli import paths
from dowse.cli.command import NOTHING_FOUND, PATH, Argument, argument, command, flag, number
from dowse.cli.hits import PREVIEW_LINES, render_frames, render_hits
from dowse.cli.inputs import read_input
from dowse.cli.output import Output
from dowse.cli.requests import KEYWORDS, ask, locate, present
from dowse.cli.trees import render_candidates, render_impact, render_mermaid, render_tree
from dowse.client.protocol import Options
from dowse.client.wording import none_found, none_traced
from dowse.core.errors import DowseError

GraphAnswer = TypeVar("GraphAnswer", TraceReply, RelatedReply)

_SYMBOL_HELP = "a name, a qualified name (Cart.total) or FILE:LINE"
_SYMBOL = argument("symbol", _SYMBOL_HELP, metavar="SYMBOL")
_LIMIT = number("--limit", f"most call sites (default: 25, up to {limits.CALL_SITES})")
_FORMAT = argument("--format", "a tree (the default) or a Mermaid diagram", choices=("tree", "mermaid"))


def _depth(default: int) -> Argument:
    return number("--depth", f"levels of calls (default: {default}, up to {limits.CALL_DEPTH})")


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


def _trace(arguments: Namespace, **way: str) -> int:
    symbol, folder = _locate(arguments.symbol, arguments.path)
    reply = ask(TRACE_CALLS, KEYWORDS, symbol=symbol, path=folder, depth=arguments.depth, limit=arguments.limit, **way)
    render = render_mermaid if arguments.format == "mermaid" else render_tree
    return _present(arguments, reply, render, none_traced(reply))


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
        request["targets"] = [
            {"path": paths.locate(file, folder)[0], "start_line": start, "end_line": end}
            for file, start, end in arguments.lines
        ]
        request["path"] = locate(arguments.lines[0][0], folder)[1]
    if symbol == "-":
        request["diff"] = read_input("-", "diff")
        # With no diff, the daemon would answer about unsaved edits instead.
        if not request["diff"].strip() and not arguments.lines:
            raise DowseError("The diff is empty.")
    elif symbol is not None:
        if not symbol.strip():
            raise DowseError("The symbol is blank.")
        request["symbol"], request["path"] = _locate(symbol, folder)
    reply = ask(ANALYZE_IMPACT, KEYWORDS, **request)
    return _present(arguments, reply, render_impact, none_found(reply, "changed definitions"))


@command(
    "context",
    "show a definition with its callers, callees, tests and similar code",
    _SYMBOL,
    PATH,
    number("--max-tokens", f"the budget (default: {limits.DEFAULT_REPLY_TOKENS})"),
    flag("--full", f"show whole snippets, not only {PREVIEW_LINES} lines of each neighbour"),
)
def context(arguments: Namespace) -> int:
    symbol, folder = _locate(arguments.symbol, arguments.path)
    options = Options(wait="keyword", snippets="budget")
    reply = ask(GET_CONTEXT, options, symbol=symbol, path=folder, maxTokens=arguments.max_tokens)
    render = partial(render_hits, query=arguments.symbol, full=arguments.full)
    return _present(arguments, reply, render, none_found(reply, "results", "Nothing found."))


@command(
    "debug",
    "map a stack trace or test log to the code",
    argument("file", "the trace or log; - for stdin (the default)", nargs="?", default="-", metavar="FILE"),
    PATH,
)
def debug(arguments: Namespace) -> int:
    file, folder = arguments.file, arguments.path
    if folder is None and file != "-" and os.path.isdir(paths.absolute(file)):
        file, folder = "-", file
    reply = ask(DEBUG_CONTEXT, KEYWORDS, input=read_input(file, "trace"), path=paths.absolute(folder))
    return present(arguments, reply, render_frames, none_found(reply, "frames", "No frame lies in the workspace."))


def _locate(symbol: str, folder: str | None) -> tuple[str, str]:
    """The symbol as the daemon needs it, and the folder to ask about."""
    named_file, _, line = symbol.rpartition(":")
    if not named_file or not line.isdecimal():
        return symbol, paths.absolute(folder)
    file, folder = locate(named_file, folder)
    return f"{file}:{line}", folder


def _present(
    arguments: Namespace, reply: GraphAnswer, render: Callable[[Output, GraphAnswer], None], nothing: str
) -> int:
    if not reply.candidates:
        return present(arguments, reply, render, nothing)
    present(arguments, reply, render_candidates)
    return NOTHING_FOUND
