"""Commands that find code, and how their hits look."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from dowse.cli import paths
from dowse.cli.calls import ask, present
from dowse.cli.command import NOTHING_FOUND, PATH, SUCCESS, argument, command, counting_number, flag
from dowse.cli.output import Output, Span, remark
from dowse.client.protocol import Options
from dowse.core import limits
from dowse.core.operations import Json

_LIMIT = argument(
    "--limit", f"most results (default: 10, up to {limits.SEARCH_RESULTS})", type=counting_number, metavar="N"
)
_WAIT = flag("--wait", "wait for the vectors too, not only for names and words")


@command(
    "search",
    "find code by what it does, or by name",
    argument("query", "plain words or a name, in quotes if several", metavar="QUERY"),
    PATH,
    _LIMIT,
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
    return _present_hits(arguments, ask("search_code", request, options))


@command(
    "symbol",
    "find definitions by name",
    argument("name", "an exact, qualified (Cart.total) or approximate name", metavar="NAME"),
    PATH,
    _LIMIT,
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
    _WAIT,
)
def similar(arguments: Namespace) -> int:
    named_file, line = arguments.place
    file, folder = paths.locate(named_file, arguments.path)
    request = {"file": file, "line": line, "path": folder, "limit": arguments.limit}
    options = Options(wait="semantic" if arguments.wait else "keyword")
    return _present_hits(arguments, ask("find_similar", request, options))


def _present_hits(arguments: Namespace, reply: Json) -> int:
    present(arguments, reply, _render_hits)
    return SUCCESS if reply["results"] else NOTHING_FOUND


def _render_hits(out: Output, reply: Json) -> None:
    if not reply["results"]:
        remark("Nothing found.")
    for position, hit in enumerate(reply["results"]):
        if position:
            out.line()
        out.line(*_heading(hit, hit.get("root") or reply["index"]["root"]))
        if parts := hit.get("explain"):
            out.line(Span(f"      score {hit['score']:.3f}", "bold"))
            strongest_first = sorted(parts.items(), key=lambda part: -abs(part[1]))
            for feature, contribution in strongest_first:
                out.line(Span(f"      {contribution:+7.3f}", "green" if contribution >= 0 else "red"), f"  {feature}")
        _render_code(out, hit)


def _heading(hit: Json, root: str) -> list[str | Span]:
    line = hit["start_line"]
    link = f"{Path(root, hit['path']).as_uri()}#{line}"
    heading: list[str | Span] = [Span(f"{paths.from_here(root, hit['path'])}:{line}", "bold magenta", link)]
    if hit.get("symbol"):
        heading += ["  ", Span(hit["symbol"], "bold")]
    facts = [
        hit.get("kind") if hit.get("symbol") else None,
        f"cell {hit['cell']}" if hit.get("cell") else None,
        f"lines {line}-{hit['end_line']}" if hit["end_line"] > line else None,
        "unsaved" if hit.get("source") == "buffer" else None,
    ]
    if any(facts):
        heading += ["  ", Span(f"({', '.join(filter(None, facts))})", "dim")]
    return heading


def _render_code(out: Output, hit: Json) -> None:
    if reason := hit.get("excluded_reason"):
        out.line(Span(f"      withheld: {'it holds a likely secret' if reason == 'secret' else reason}", "yellow"))
    elif snippet := hit.get("snippet"):
        out.snippet(snippet, hit.get("snippet_line") or hit["start_line"], hit.get("language"), hit["path"])
    elif signature := hit.get("signature"):
        out.snippet(signature, hit.get("name_line") or hit["start_line"], hit.get("language"), hit["path"])
