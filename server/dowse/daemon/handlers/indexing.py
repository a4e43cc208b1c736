"""Starting, watching, listing and dropping indexes."""

import os
import time
from functools import partial

from dowse.api.arguments import Arguments, Files, Index, IndexCodebase, InFolder, Json
from dowse.core import places
from dowse.core.errors import DowseError
from dowse.daemon.call import Call
from dowse.daemon.handlers.libraries import is_used
from dowse.host import status
from dowse.host.workspace import Workspace
from dowse.index.folder import IndexFolder, folder_bytes, workspace_id
from dowse.index.segment import IndexedFile
from dowse.sources.access import Target

_FOLLOW_SECONDS = 0.1
_CATCH_UP_SECONDS = 0.5


def _require_whole(target: Target, action: str) -> None:
    if not target.is_whole:
        raise DowseError(f"The allowed path is only a part of its workspace, so {action} the index is refused.")


def _start(call: Call, arguments: Index, ignore_patterns: list[str] | None = None) -> Workspace:
    target = call.aim_at_one(arguments.path)
    if arguments.force:
        _require_whole(target, "rebuilding")
    if ignore_patterns:
        _require_whole(target, "narrowing")
    call.engine.embedder.retry()
    workspace = call.engine.open(target.root)
    workspace.reindex(arguments.force, ignore_patterns if target.is_whole else None)
    return workspace


def index(call: Call, arguments: Index) -> Json:
    workspace, embedder = _start(call, arguments), call.engine.embedder
    if call.options.wait == "semantic":
        since = workspace.last_scan
        call.wait(workspace, lambda: status.is_caught_up(workspace, embedder, since))
        call.catch_up(workspace)
        if not embedder.paused:
            # The store is written once the embedder rests, which it may never do if a file keeps changing.
            call.wait(
                workspace,
                lambda: embedder.is_resting or embedder.is_busy_elsewhere(workspace) or workspace.restless(since),
            )
        status.note_completion(workspace, embedder)
        workspace.save(now=True)
        call.wait(workspace, lambda: workspace.is_saved)
        call.engine.settle()
    return call.reply()


def index_codebase(call: Call, arguments: IndexCodebase) -> Json:
    _start(call, arguments, arguments.ignore_patterns)
    if arguments.splitter != "ast":
        call.notes.append("splitter has no effect: code is split by its syntax, and other text by lines.")
    if arguments.custom_extensions:
        call.notes.append("customExtensions has no effect: every text file is indexed, and no secret file ever is.")
    return call.reply()


def get_status(call: Call, arguments: InFolder) -> Json:
    for target in call.aim(arguments.path):
        workspace = call.engine.loaded(target.root)
        if workspace and workspace.keyword_ready and not workspace.is_rebuilding:
            call.catch_up(workspace, _CATCH_UP_SECONDS)
    return call.reply()


def clear_index(call: Call, arguments: InFolder) -> Json:
    _require_whole(target := call.aim_at_one(arguments.path), "clearing")
    call.engine.clear(target.root)
    return call.reply()


def follow(call: Call, arguments: InFolder) -> Json:
    """Ends only when it is cancelled."""
    engine, root = call.engine, call.aim_at_one(arguments.path).root
    engine.open(root)
    sent = None

    def has_changed() -> bool:
        call.ticket.check()
        return engine.index_of(root) != sent

    while True:
        engine.activity.wait(has_changed)
        call.send_progress(sent := engine.index_of(root))
        time.sleep(_FOLLOW_SECONDS)


def files(call: Call, arguments: Files) -> Json:
    if arguments.why and not arguments.path and call.access.is_confined:
        call.targets = [call.access.file_in(call.aim(""), arguments.why)[0]]
    else:
        call.aim_at_one(arguments.path)
    (target,), (workspace,) = call.targets, call.prepare(call.targets)
    if arguments.why:
        return call.reply([_explain(call, workspace, arguments.why)])
    snapshot = call.snapshot(workspace)
    listed = [_file(place.path, _reason(place)) for view in snapshot.views for place in view.places(target.scope)]
    listed += [_file(path, reason) for path, reason in workspace.survey.skipped.items() if target.scope.holds(path)]
    return call.reply(sorted(listed, key=lambda file: file["path"]))


def _file(path: str, reason: str | None) -> Json:
    return {"path": path, "status": "skipped" if reason else "indexed", "reason": reason}


def _reason(place: IndexedFile) -> str | None:
    return place.segment.reasons[place.file] or None


def _explain(call: Call, workspace: Workspace, file: str) -> Json:
    # The last part is not resolved, since being a link may be the reason.
    folder, name = os.path.split(os.path.normpath(file))
    _, folder = call.access.file_in(call.targets, folder or ".")
    path = f"{folder}/{name}" if folder else name
    if not call.targets[0].allowed.holds(path):
        raise DowseError(f"The file {file} is outside the allowed roots.")
    if place := call.snapshot(workspace).find(path):
        return _file(path, _reason(place))
    if not os.path.lexists(workspace.root / path):
        raise DowseError(f"The file {file} does not exist.")
    if verdict := workspace.survey.gate.check(path):
        return _file(path, verdict.reason)
    if (workspace.root / path).is_dir():
        return _file(path, None)
    return _file(path, "past the workspace's limit of chunks" if workspace.is_full else "not indexed yet")


def list_workspaces(call: Call, _: Arguments) -> Json:
    listed = []
    for root in call.engine.roots():
        index = call.engine.index_of(root)
        facts = {key: index[key] for key in ("root", "state", "files", "chunks", "updated_at")}
        listed.append(
            facts
            | {"id": workspace_id(root), "bytes": folder_bytes(IndexFolder.of(root).folder), "exists": root.is_dir()}
        )
    return call.reply(listed)


def prune(call: Call, _: Arguments) -> Json:
    before = folder_bytes(places.cache_folder())
    unused = call.engine.libraries.prune(partial(is_used, call))
    vanished, dropped = call.engine.prune()
    if dropped is None:
        call.notes.append("No vector was dropped, since an index is damaged or old: index or clear each workspace.")
    freed = max(0, before - folder_bytes(places.cache_folder()))
    return call.reply(
        [{"root": str(root)} for root in vanished],
        dropped_libraries=unused,
        dropped_vectors=dropped or 0,
        freed_bytes=freed,
    )


def pause(call: Call, _: Arguments) -> Json:
    call.engine.embedder.pause(True)
    return call.reply(paused=True)


def resume(call: Call, _: Arguments) -> Json:
    call.engine.embedder.pause(False)
    return call.reply(paused=call.engine.embedder.paused)
