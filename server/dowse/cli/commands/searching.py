"""Commands that find code."""

from argparse import ArgumentTypeError, Namespace
from functools import partial

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.cli import paths
from dowse.cli.command import NOTHING_FOUND, PATH, SUCCESS, argument, command, counting_number, flag
from dowse.cli.hits import PREVIEW_LINES, render_hits
from dowse.cli.requests import ask, present, workspace_of
from dowse.client.protocol import Options

_LIMIT = argument(
    "--limit", f"most results (default: 10, up to {limits.SEARCH_RESULTS})", type=counting_number, metavar="N"
)
_FULL = flag("--full", f"show whole snippets, not only {PREVIEW_LINES} lines of each")
_WAIT = flag("--wait", "wait for the vectors too, not only for names and words")


@command(
    "search",
    "find code by what it does, or by name",
    argument("query", "plain words or a name, in quotes if several", metavar="QUERY"),
    PATH,
    _LIMIT,
    _FULL,
    argument("--ext", "only files with this ending, such as .py; may be repeated", action="append"),
    _WAIT,
    flag("--explain", "show the parts of each score"),
)
def search(arguments: Namespace) -> int:
    request = {
        "query": arguments.query,
        "path": paths.absolute(arguments.path),
        "limit": arguments.limit,
        "extensionFilter": arguments.ext,
    }
    options = Options(wait="semantic" if arguments.wait else "keyword", explain=arguments.explain)
    return _present_hits(arguments, ask("search_code", request, options), arguments.query)


@command(
    "symbol",
    "find definitions by name",
    argument("name", "an exact, qualified (Cart.total) or approximate name", metavar="NAME"),
    PATH,
    _LIMIT,
    _FULL,
)
def symbol(arguments: Namespace) -> int:
    request = {"name": arguments.name, "path": paths.absolute(arguments.path), "limit": arguments.limit}
    return _present_hits(arguments, ask("find_symbol", request, Options(wait="keyword")))


def _file_and_line(text: str) -> tuple[str, int]:
    file, _, line = text.rpartition(":")
    if not file or not line.isdecimal():
        raise ArgumentTypeError(f"'{text}' is not a file and a line, such as src/cart.py:10")
    return file, counting_number(line)


@command(
    "similar",
    "find code like the function at a line",
    argument("place", "any line of the code to compare", type=_file_and_line, metavar="FILE:LINE"),
    PATH,
    _LIMIT,
    _FULL,
    _WAIT,
)
def similar(arguments: Namespace) -> int:
    named_file, line = arguments.place
    file, folder = paths.locate(named_file, arguments.path)
    request = {"file": file, "line": line, "path": folder or workspace_of(file), "limit": arguments.limit}
    options = Options(wait="semantic" if arguments.wait else "keyword")
    return _present_hits(arguments, ask("find_similar", request, options))


def _present_hits(arguments: Namespace, reply: Json, query: str = "") -> int:
    present(arguments, reply, partial(render_hits, query=query, full=arguments.full))
    return SUCCESS if reply["results"] else NOTHING_FOUND
