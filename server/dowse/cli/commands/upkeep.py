"""Commands about all workspaces, and the daemon that holds them."""

from argparse import Namespace

from dowse.api.arguments import Json
from dowse.cli.calls import TERMINAL_USER, ask, present
from dowse.cli.command import SUCCESS, argument, command
from dowse.cli.commands.indexing import state_in_words
from dowse.cli.output import Output, Span, remark, size
from dowse.client import launch
from dowse.client.watchdog import UnresponsiveError
from dowse.core import audit
from dowse.core.errors import DowseError
from dowse.core.text import counted

_NOT_RUNNING: Json = {"running": False, "pid": None}


@command("list", "list the indexed workspaces and their sizes")
def list_workspaces(arguments: Namespace) -> int:
    present(arguments, ask("list", {}), _render_workspaces)
    return SUCCESS


def _render_workspaces(out: Output, reply: Json) -> None:
    if not reply["results"]:
        remark("No workspace is indexed.")
        return
    titles = [Span(title, "dim") for title in ("STATE", "FILES", "CHUNKS", "SIZE", "UPDATED", "ID", "WORKSPACE")]
    out.table([titles, *map(_workspace_row, reply["results"])])


def _workspace_row(workspace: Json) -> list[str | Span]:
    return [
        state_in_words(workspace["state"]) if workspace["exists"] else Span("vanished", "red"),
        f"{workspace['files']:,}",
        f"{workspace['chunks']:,}",
        size(workspace["bytes"]),
        workspace.get("updated_at") or "-",
        workspace["id"],
        workspace["root"],
    ]


@command("prune", "drop vanished workspaces, and unused libraries and vectors")
def prune(arguments: Namespace) -> int:
    present(arguments, ask("prune", {}), _render_pruned)
    return SUCCESS


def _render_pruned(out: Output, reply: Json) -> None:
    for workspace in reply["results"]:
        out.line(f"Dropped {workspace['root']}")
    for library in (libraries := reply["dropped_libraries"]):
        out.line(f"Dropped {library}")
    workspaces, vectors = counted(len(reply["results"]), "workspace"), counted(reply["dropped_vectors"], "vector")
    dropped = f"{workspaces}, {counted(len(libraries), 'library version')} and {vectors}"
    out.line(f"Pruned {dropped}, freeing {size(reply['freed_bytes'])}.")


@command("pause", "stop embedding until `dowse resume`; search keeps working")
def pause(arguments: Namespace) -> int:
    present(arguments, ask("pause", {}), _render_paused)
    return SUCCESS


@command("resume", "carry on embedding")
def resume(arguments: Namespace) -> int:
    present(arguments, ask("resume", {}), _render_paused)
    return SUCCESS


def _render_paused(out: Output, reply: Json) -> None:
    out.line("Embedding is paused; names and words stay up to date." if reply["paused"] else "Embedding is on.")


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
        elif error.process:
            launch.terminate(error.process)
            audit.record_command("stop")
            state, sentence = _NOT_RUNNING, f"Stopped the daemon (pid {error.process.pid}), which did not answer."
        else:
            raise DowseError("The daemon does not answer, and its process cannot be seen from here.") from error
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
