"""Commands about one workspace's index."""

from argparse import Namespace

from dowse.api.arguments import Json
from dowse.cli import paths
from dowse.cli.command import NOTHING_FOUND, PATH, SUCCESS, argument, command, flag
from dowse.cli.output import Output, Span, remark, size
from dowse.cli.requests import ask, present, workspace_of
from dowse.client.protocol import Options
from dowse.core.errors import DowseError
from dowse.core.text import counted

_STATES = {
    "not_found": Span("not indexed", "yellow"),
    "indexing": Span("indexing", "yellow"),
    "indexed": Span("indexed", "green"),
    "indexfailed": Span("failed", "red"),
}


def state_in_words(state: str) -> Span:
    return _STATES.get(state, Span(state))


@command(
    "index",
    "bring the index up to date, and wait for it",
    PATH,
    flag("--force", "rebuild from scratch; the old index answers meanwhile"),
)
def index(arguments: Namespace) -> int:
    request = {"path": paths.absolute(arguments.path), "force": arguments.force}
    reply = ask("index", request, Options(wait="semantic"))
    present(arguments, reply, _render_outcome)
    if reply["index"]["state"] == "indexfailed":
        raise DowseError(f"Indexing failed: {reply['index'].get('error')}")
    return SUCCESS


def _render_outcome(out: Output, reply: Json) -> None:
    status = reply["index"]
    if status["state"] == "indexfailed":
        return
    counts = f"{counted(status['files'], 'file')}, {counted(status['chunks'], 'chunk')}, {status['skipped']:,} skipped"
    out.line(Span(status["root"], "bold"), " is ", state_in_words(status["state"]), f": {counts}.")


@command("status", "show the state of the index; starts no indexing", PATH)
def status(arguments: Namespace) -> int:
    present(arguments, ask("get_indexing_status", {"path": paths.absolute(arguments.path)}), _render_status)
    return SUCCESS


def _render_status(out: Output, reply: Json) -> None:
    status = reply["index"]
    rows: dict[str, str | Span | None] = {"Workspace": status["root"], "State": state_in_words(status["state"])}
    if status["state"] != "not_found":
        download = status.get("download")
        rows |= {
            "Error": status.get("error"),
            "Progress": f"{status['progress']:.0f}%, {status['phase']}" if status.get("phase") else None,
            "Model": download and f"downloading, {size(download['done'])} so far",
            "Keyword": status["keyword"],
            "Semantic": status["semantic"] + (", paused" if status["paused"] else ""),
            "Files": f"{status['files']:,} indexed, {status['skipped']:,} skipped, {status['pending_files']:,} pending",
            "Chunks": f"{status['chunks']:,}",
            "Updated": status.get("updated_at"),
        }
    if endpoint := status.get("endpoint"):
        rows["Endpoint"] = f"{endpoint} (code and queries can leave this machine)"
    out.table([[Span(label, "dim"), value] for label, value in rows.items() if value])


@command(
    "files",
    "list indexed files, and skipped ones with the reason",
    PATH,
    argument("--why", "say only why this file is, or is not, indexed", metavar="FILE"),
)
def files(arguments: Namespace) -> int:
    if arguments.why:
        file, folder = paths.locate(arguments.why, arguments.path)
        folder = folder or workspace_of(file)
    else:
        file, folder = None, paths.absolute(arguments.path)
    reply = ask("files", {"path": folder, "why": file}, Options(wait="keyword"))
    present(arguments, reply, _render_files)
    return SUCCESS if reply["results"] else NOTHING_FOUND


def _render_files(out: Output, reply: Json) -> None:
    if not reply["results"]:
        remark("No files.")
    for file in reply["results"]:
        verdict = Span(file["status"], "green" if file["status"] == "indexed" else "yellow")
        reason = Span(f"  ({file['reason']})" if file.get("reason") else "", "dim")
        out.line(verdict, "  ", paths.from_here(reply["index"]["root"], file["path"]), reason)


@command("clear", "delete a workspace's index; its files are untouched", PATH)
def clear(arguments: Namespace) -> int:
    reply = ask("clear_index", {"path": paths.absolute(arguments.path)})
    present(arguments, reply, lambda out, reply: out.line(f"Cleared the index of {reply['index']['root']}."))
    return SUCCESS
