"""Commands about installed libraries and their docs."""

from argparse import Namespace
from functools import partial

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.cli import paths
from dowse.cli.command import NOTHING_FOUND, PATH, SUCCESS, argument, command, counting_number, flag
from dowse.cli.hits import render_hits
from dowse.cli.output import Output, Span, remark
from dowse.cli.requests import ask, present
from dowse.client.protocol import Options
from dowse.core.errors import DowseError

_FORMS = "[NAME] [PATH], add NAME FOLDER [--version V], or remove NAME [--version V]"
_SUMMARY_WIDTH = 70


@command(
    "libraries",
    "list the project's installed libraries; add or remove other docs",
    argument("words", _FORMS, nargs="*", metavar="ARGUMENT"),
    argument("--version", "the version of the docs to add or remove", metavar="V"),
)
def libraries(arguments: Namespace) -> int:
    match arguments.words:
        case ["add", name, folder]:
            request = {"name": name, "folder": paths.absolute(folder), "version": arguments.version}
            present(arguments, ask("add_library", request), partial(_render_changed, "Added"))
        case ["remove", name]:
            request = {"name": name, "version": arguments.version}
            present(arguments, ask("remove_library", request), partial(_render_changed, "Removed"))
        case words if len(words) > 2 or words[:1] in (["add"], ["remove"]) or arguments.version is not None:
            raise DowseError(f"`dowse libraries` takes {_FORMS}.")
        case words:
            reply = _find(*words)
            present(arguments, reply, _render_libraries)
            return SUCCESS if reply["results"] else NOTHING_FOUND
    return SUCCESS


def _find(name: str | None = None, folder: str | None = None) -> Json:
    if name is None or (folder is None and paths.is_spelled_as_folder(name)):
        return ask("libraries", {"path": paths.absolute(name)})
    return ask("resolve-library-id", {"libraryName": name, "path": paths.absolute(folder)})


def _render_changed(verb: str, out: Output, reply: Json) -> None:
    for library in reply["results"]:
        out.line(f"{verb} {library['id']}")


def _render_libraries(out: Output, reply: Json) -> None:
    if not reply["results"]:
        remark("No installed library was found.")
        return
    titles = [Span(title, "dim") for title in ("ID", "DEPENDENCY", "USED BY", "SUMMARY")]
    out.table([titles, *map(_row, reply["results"])])


def _row(library: Json) -> list[str | Span]:
    users, summary = library["used_by"], library["summary"]
    return [
        Span(library["id"], "bold"),
        "added" if library["ecosystem"] == "docs" else "direct" if library["direct"] else "indirect",
        ", ".join(users[:2]) + (f" +{len(users) - 2}" if len(users) > 2 else "") or "-",
        summary if len(summary) <= _SUMMARY_WIDTH else f"{summary[: _SUMMARY_WIDTH - 3]}...",
    ]


@command(
    "docs",
    "answer a question from the installed version of a library",
    argument("library", "a name, or an id from `dowse libraries`", metavar="LIBRARY"),
    argument("query", "a how-to question or a name, in quotes if several words", metavar="QUERY"),
    PATH,
    argument(
        "--max-tokens",
        f"the answer's size (default: {limits.DEFAULT_REPLY_TOKENS}, up to {limits.REPLY_TOKENS})",
        type=counting_number,
        metavar="N",
    ),
    flag("--wait", "wait for the library's vectors too, not only for names and words"),
)
def docs(arguments: Namespace) -> int:
    request = {
        "libraryId": arguments.library,
        "query": arguments.query,
        "path": paths.absolute(arguments.path),
        "maxTokens": arguments.max_tokens,
    }
    reply = ask("query-docs", request, Options(wait="semantic" if arguments.wait else "keyword"))
    # The daemon has already cut each passage to the lines that matter.
    present(arguments, reply, partial(_render_docs, query=arguments.query))
    return SUCCESS if reply["results"] else NOTHING_FOUND


def _render_docs(out: Output, reply: Json, query: str) -> None:
    render_hits(out, reply, query=query, full=True)
    if related := reply.get("related"):
        out.line(Span("Related public names: ", "dim"), ", ".join(related))
