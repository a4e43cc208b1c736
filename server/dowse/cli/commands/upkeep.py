"""Commands about all workspaces, and the daemon that holds them."""

from argparse import Namespace

from dowse.api.arguments import Json
from dowse.api.operations import LIST, PAUSE, PRUNE, RESUME
from dowse.api.replies import PauseReply, PruneReply, Reply
from dowse.api.results import WorkspaceInfo
from dowse.cli.command import SUCCESS, argument, command
from dowse.cli.commands.indexing import STATES
from dowse.cli.output import Output, Parts, Span, size
from dowse.cli.requests import TERMINAL_USER, ask, present
from dowse.client import launch
from dowse.client.watchdog import UnresponsiveError
from dowse.core.text import counted

_NOT_RUNNING: Json = {"running": False, "pid": None}


@command("list", "list the indexed workspaces and their sizes")
def list_workspaces(arguments: Namespace) -> int:
    return present(arguments, ask(LIST), _render_workspaces)


def _render_workspaces(out: Output, reply: Reply[WorkspaceInfo]) -> None:
    titles = ("STATE", "FILES", "CHUNKS", "SIZE", "UPDATED", "ID", "WORKSPACE")
    out.listing(titles, [*map(_workspace_row, reply.results)], "No workspace is indexed.")


def _workspace_row(workspace: WorkspaceInfo) -> Parts:
    return [
        STATES[workspace.state] if workspace.exists else Span("vanished", "red"),
        f"{workspace.files:,}",
        f"{workspace.chunks:,}",
        size(workspace.bytes),
        workspace.updated_at or "-",
        workspace.id,
        workspace.root,
    ]


@command("prune", "drop vanished workspaces, and unused libraries and vectors")
def prune(arguments: Namespace) -> int:
    return present(arguments, ask(PRUNE), _render_pruned)


def _render_pruned(out: Output, reply: PruneReply) -> None:
    for workspace in reply.results:
        out.line(f"Dropped {workspace.root}")
    for library in (libraries := reply.dropped_libraries):
        out.line(f"Dropped {library}")
    workspaces, vectors = counted(len(reply.results), "workspace"), counted(reply.dropped_vectors, "vector")
    dropped = f"{workspaces}, {counted(len(libraries), 'library version')} and {vectors}"
    out.line(f"Pruned {dropped}, freeing {size(reply.freed_bytes)}.")


@command("pause", "stop embedding until `dowse resume`; search keeps working")
def pause(arguments: Namespace) -> int:
    return present(arguments, ask(PAUSE), _render_paused)


@command("resume", "carry on embedding")
def resume(arguments: Namespace) -> int:
    return present(arguments, ask(RESUME), _render_paused)


def _render_paused(out: Output, reply: PauseReply) -> None:
    out.line("Embedding is paused; names and words stay up to date." if reply.paused else "Embedding is on.")


@command(
    "daemon",
    "show or stop the background process",
    argument("action", "status starts nothing; stop returns once it has exited", choices=["status", "stop"]),
)
def daemon(arguments: Namespace) -> int:
    try:
        state, sentence = _ask_daemon(arguments.action)
    except UnresponsiveError as error:
        if arguments.action == "status":
            pid = error.process.pid if error.process else None
            state, sentence = {"running": True, "pid": pid, "responding": False}, str(error)
        else:
            pid = launch.stop_unresponsive(error)
            state, sentence = _NOT_RUNNING, f"Stopped the daemon (pid {pid}), which did not answer."
    present(arguments, state, lambda out, _: out.line(sentence))
    return SUCCESS


def _ask_daemon(action: str) -> tuple[Json, str]:
    if (link := launch.find(TERMINAL_USER)) is None:
        return _NOT_RUNNING, "The daemon is not running."
    pid, version = link.daemon.pid, link.daemon.version
    if action == "stop":
        launch.stop(link)
        return _NOT_RUNNING, f"Stopped the daemon (pid {pid})."
    link.channel.close()
    state = {"running": True, "pid": pid, "version": version, "responding": True}
    return state, f"The daemon is running (pid {pid}, version {version})."
