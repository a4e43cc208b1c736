"""Commands about installed libraries and their docs."""

from argparse import Namespace
from functools import partial

from dowse.api import limits
from dowse.api.operations import ADD_LIBRARY, LIBRARIES, QUERY_DOCS, REMOVE_LIBRARY, RESOLVE_LIBRARY_ID
from dowse.api.replies import Reply
from dowse.api.results import LibraryInfo
from dowse.cli import paths
from dowse.cli.command import FULL, NOTHING_FOUND, PATH, SUCCESS, argument, command, flag, number
from dowse.cli.hits import hit_places, render_hits
from dowse.cli.lines import format_argument, or_lines
from dowse.cli.output import Output, Parts, Span
from dowse.cli.requests import KEYWORDS, VECTORS, ask, present
from dowse.client.wording import dependency_kind, none_found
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
            reply = ask(ADD_LIBRARY, name=name, folder=paths.absolute(folder), version=arguments.version)
            return present(arguments, reply, partial(_render_changed, "Added"))
        case ["remove", name]:
            reply = ask(REMOVE_LIBRARY, name=name, version=arguments.version)
            return present(arguments, reply, partial(_render_changed, "Removed"))
        case words if len(words) > 2 or words[:1] in (["add"], ["remove"]) or arguments.version is not None:
            raise DowseError(f"`dowse libraries` takes {_FORMS}.")
    reply = _find(*arguments.words)
    present(arguments, reply, _render_libraries)
    return SUCCESS if reply.results else NOTHING_FOUND


def _find(name: str | None = None, folder: str | None = None) -> Reply[LibraryInfo]:
    if name is None or (folder is None and paths.is_spelled_as_folder(name)):
        return ask(LIBRARIES, path=paths.absolute(name))
    return ask(RESOLVE_LIBRARY_ID, libraryName=name, path=paths.absolute(folder))


def _render_changed(verb: str, out: Output, reply: Reply[LibraryInfo]) -> None:
    for library in reply.results:
        out.line(f"{verb} {library.id}")


def _render_libraries(out: Output, reply: Reply[LibraryInfo]) -> None:
    rows = [*map(_row, reply.results)]
    out.listing(("ID", "DEPENDENCY", "USED BY", "SUMMARY"), rows, "No installed library was found.")


def _row(library: LibraryInfo) -> Parts:
    users, summary = library.used_by, library.summary
    return [
        Span(library.id, "bold"),
        dependency_kind(library),
        ", ".join(users[:2]) + (f" +{len(users) - 2}" if len(users) > 2 else "") or "-",
        summary if len(summary) <= _SUMMARY_WIDTH else f"{summary[: _SUMMARY_WIDTH - 3]}...",
    ]


@command(
    "docs",
    "answer a question from the installed version of a library",
    argument("library", "a name, or an id from `dowse libraries`", metavar="LIBRARY"),
    argument("query", "a how-to question or a name, in quotes if several words", metavar="QUERY"),
    PATH,
    number("--max-tokens", f"the answer's size (default: {limits.DEFAULT_REPLY_TOKENS}, up to {limits.REPLY_TOKENS})"),
    FULL,
    format_argument(),
    flag("--wait", "wait for the library's vectors too, not only for names and words"),
)
def docs(arguments: Namespace) -> int:
    query, folder = arguments.query, paths.absolute(arguments.path)
    options = VECTORS if arguments.wait else KEYWORDS
    reply = ask(
        QUERY_DOCS, options, libraryId=arguments.library, query=query, path=folder, maxTokens=arguments.max_tokens
    )
    render = or_lines(arguments, partial(render_hits, full=arguments.full or bool(arguments.max_tokens)), hit_places)
    return present(arguments, reply, render, none_found(reply, "results", "Nothing found.", by_meaning=True))
