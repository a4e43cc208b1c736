"""Commands about one workspace's index."""

from argparse import Namespace

from dowse.api.operations import CLEAR_INDEX, FILES, GET_INDEXING_STATUS, INDEX
from dowse.api.replies import Reply
from dowse.api.results import FileStatus, Result
from dowse.cli import paths
from dowse.cli.command import PATH, SUCCESS, argument, command, flag
from dowse.cli.output import Output, Span, size
from dowse.cli.requests import KEYWORDS, VECTORS, ask, locate, present, require_sound_index
from dowse.client.wording import index_of, none_found
from dowse.core.text import counted

STATES = {
    "not_found": Span("not indexed", "yellow"),
    "indexing": Span("indexing", "yellow"),
    "indexed": Span("indexed", "green"),
    "indexfailed": Span("failed", "red"),
}


@command(
    "index",
    "bring the index up to date, and wait for it",
    PATH,
    flag("--force", "rebuild from scratch; the old index answers meanwhile"),
)
def index(arguments: Namespace) -> int:
    reply = ask(INDEX, VECTORS, path=paths.absolute(arguments.path), force=arguments.force)
    present(arguments, reply, _render_outcome)
    require_sound_index(reply)
    return SUCCESS


def _render_outcome(out: Output, reply: Reply[Result]) -> None:
    status = index_of(reply)
    if status.state == "indexfailed":
        return
    counts = f"{counted(status.files, 'file')}, {counted(status.chunks, 'chunk')}, {status.skipped:,} skipped"
    out.line(Span(status.root, "bold"), " is ", STATES[status.state], f": {counts}.")


@command("status", "show the state of the index; starts no indexing", PATH)
def status(arguments: Namespace) -> int:
    return present(arguments, ask(GET_INDEXING_STATUS, path=paths.absolute(arguments.path)), _render_status)


def _render_status(out: Output, reply: Reply[Result]) -> None:
    status = index_of(reply)
    rows: dict[str, str | Span | None] = {"Workspace": status.root, "State": STATES[status.state]}
    if status.state != "not_found":
        rows |= {
            "Error": status.error,
            "Progress": f"{status.progress:.0f}%, {status.phase}" if status.phase else None,
            "Model": f"downloading, {size(status.download.done)} so far" if status.download else None,
            "Keyword": status.keyword,
            "Semantic": status.semantic + (", paused" if status.paused else ""),
            "Occurrences": "building; references are slower meanwhile" if status.occurrences == "building" else None,
            "Files": f"{status.files:,} indexed, {status.skipped:,} skipped, {status.pending_files:,} pending",
            "Chunks": f"{status.chunks:,}",
            "Updated": status.updated_at,
        }
    if endpoint := status.endpoint:
        rows["Endpoint"] = f"{endpoint} (code and queries can leave this machine)"
    out.table([[Span(label, "dim"), value] for label, value in rows.items() if value])


@command(
    "files",
    "list indexed files, and skipped ones with the reason",
    PATH,
    argument("--why", "say only why this file is, or is not, indexed", metavar="FILE"),
)
def files(arguments: Namespace) -> int:
    file, folder = locate(arguments.why, arguments.path) if arguments.why else (None, paths.absolute(arguments.path))
    reply = ask(FILES, KEYWORDS, path=folder, why=file)
    return present(arguments, reply, _render_files, none_found(reply, "files", "No files."))


def _render_files(out: Output, reply: Reply[FileStatus]) -> None:
    for file in reply.results:
        verdict = Span(file.status, "green" if file.status == "indexed" else "yellow")
        reason = Span(f"  ({file.reason})" if file.reason else "", "dim")
        out.line(verdict, "  ", paths.from_here(index_of(reply).root, file.path), reason)
        if file.masked_lines:
            out.line(Span(f"Lines with a likely secret masked: {', '.join(map(str, file.masked_lines))}", "yellow"))


@command("clear", "delete a workspace's index; its files are untouched", PATH)
def clear(arguments: Namespace) -> int:
    reply = ask(CLEAR_INDEX, path=paths.absolute(arguments.path))
    return present(arguments, reply, lambda out, _: out.line(f"Cleared the index of {index_of(reply).root}."))
