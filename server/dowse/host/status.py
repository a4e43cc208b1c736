"""The `index` part of a reply, and the notes that go with it."""

from pathlib import Path

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.core.text import counted
from dowse.host.embedder import Embedder
from dowse.host.endpoint_host import EndpointHost
from dowse.host.models import ModelHost
from dowse.host.plan import lacking_in
from dowse.host.workspace import Workspace
from dowse.index.folder import Manifest

# Parsing takes this much of the progress bar, and embedding the rest.
_PARSING_SHARE = 0.1
# An edit's few missing vectors do not make the layer count as unfinished.
_NEGLIGIBLE_VECTORS = 32


def at_rest(root: Path, record: Manifest | None, embedder: Embedder) -> Json:
    """For a workspace that is not loaded."""
    return _as_recorded(root, record, embedder, embedder.models.at(root))


def _as_recorded(root: Path, record: Manifest | None, embedder: Embedder, host: ModelHost | EndpointHost) -> Json:
    known = record or Manifest(root=str(root))
    has_vectors = known.complete and known.has_vectors
    index = {
        "root": str(root),
        "state": "not_found" if record is None else "indexed" if known.complete else "indexfailed",
        "progress": 100 if known.complete else 0,
        "keyword": "ready" if known.complete else "building",
        "semantic": "unavailable" if embedder.problem_of(host) else "ready" if has_vectors else "building",
        "files": known.files,
        "chunks": known.chunks,
        "skipped": known.skipped,
        "pending_files": 0,
        "embedded": 0,
        "paused": embedder.paused,
        "updated_at": known.updated_at,
    }
    if isinstance(host, EndpointHost):
        index["endpoint"] = host.settings.endpoint
    if index["state"] == "indexfailed":
        index["error"] = "The build was interrupted. The next search or index request resumes it."
    return index


def _has_vectors(workspace: Workspace, embedder: Embedder, since: int) -> bool | None:
    """Restless files aside. None while there is no model to tell by."""
    if (model := embedder.models.of(workspace).model) is None:
        return None
    snapshot = workspace.catalog.snapshot
    lacking = snapshot.count_lacking(model.fingerprint)
    if lacking and (restless := workspace.restless(since)):
        lacking -= sum(len(lacking_in(view, restless, model.fingerprint)) for view in snapshot.views)
    return lacking <= 0


def is_caught_up(workspace: Workspace, embedder: Embedder, since: int) -> bool:
    """Whether every layer is as complete as it can get, as of a hint's number."""
    if not workspace.keyword_ready or workspace.finished < since or workspace.closed:
        return False
    problem = embedder.problem_of(embedder.models.of(workspace))
    return embedder.paused or bool(problem or _has_vectors(workspace, embedder, since))


def note_completion(workspace: Workspace, embedder: Embedder) -> None:
    record, since = workspace.record, workspace.last_scan
    is_settled = record.complete and record.has_vectors and not embedder.paused and not embedder.failure
    if not is_settled and is_caught_up(workspace, embedder, since):
        has_vectors = _has_vectors(workspace, embedder, since)
        state = True, record.has_vectors if has_vectors is None else has_vectors
        if (record.complete, record.has_vectors) != state:
            record.complete, record.has_vectors = state
            workspace.save(now=True)


def live(workspace: Workspace, embedder: Embedder) -> Json:
    note_completion(workspace, embedder)
    # Flags are read before counts, so that a build that ends meanwhile is not taken for an empty, finished one.
    record, has_keywords = workspace.record, workspace.keyword_ready
    is_whole, phase = record.complete and not workspace.is_rebuilding, workspace.phase
    host = embedder.models.of(workspace)
    lacking = workspace.catalog.snapshot.count_lacking(model.fingerprint) if (model := host.model) else None
    negligible = min(_NEGLIGIBLE_VECTORS, workspace.catalog.snapshot.count_embeddable() - 1) if is_whole else 0
    has_vectors = lacking is not None and lacking <= (max(0, negligible) if record.has_vectors else 0)
    semantic = "unavailable" if embedder.problem_of(host) else "ready" if has_vectors and has_keywords else "building"
    is_embedding = semantic == "building" and not embedder.paused and not (lacking is None and is_whole)
    if phase is None and (is_embedding or not is_whole):
        phase = "scanning" if workspace.is_rebuilding else "embedding"
    if workspace.error:
        phase = None
    files, chunks, skipped = workspace.counts() if workspace.phase != "scanning" else _last_counts(record)
    index = _as_recorded(workspace.root, None, embedder, host) | {
        "state": "indexfailed" if workspace.error else "indexed" if is_whole else "indexing",
        "progress": _progress(workspace, phase, lacking),
        "keyword": "ready" if has_keywords else "building",
        "semantic": semantic,
        "files": files,
        "chunks": chunks,
        "skipped": skipped,
        "pending_files": workspace.pending_files,
        "embedded": workspace.embedded,
        "updated_at": record.updated_at,
    }
    if phase:
        index["phase"] = phase
    if workspace.error:
        index["error"] = workspace.error
    if download := host.download:
        index["download"] = {"done": download[0], "total": download[1]}
    return index


def _last_counts(record: Manifest) -> tuple[int, int, int]:
    return record.files, record.chunks, record.skipped


def _progress(workspace: Workspace, phase: str | None, lacking: int | None) -> int:
    if workspace.error:
        return workspace.progress
    if phase is None:
        workspace.progress = 0
        return 100
    share = 0.0
    if phase == "parsing":
        share = _PARSING_SHARE * workspace.parsed / max(1, workspace.to_parse)
    elif phase == "embedding":
        done = 0 if lacking is None else 1 - lacking / max(1, workspace.catalog.snapshot.count_embeddable())
        share = _PARSING_SHARE + (1 - _PARSING_SHARE) * done
    workspace.progress = max(workspace.progress, min(99, int(100 * share)))
    return workspace.progress


def _limit_note() -> str:
    return f"Indexing stopped at the limit of {limits.WORKSPACE_CHUNKS:,} chunks: some files are missing."


def notes_at_rest(record: Manifest | None, embedder: Embedder) -> list[str]:
    if record is None:
        return []
    said = [embedder.problem_of(embedder.models.at(Path(record.root))), _limit_note() if record.is_full else None]
    return [note for note in said if note]


def notes(workspace: Workspace, embedder: Embedder, index: Json) -> list[str]:
    """Notices of damage are given once; the rest for as long as they hold."""
    problem = embedder.problem_of(embedder.models.of(workspace))
    said = [workspace.error, workspace.save_problem, workspace.watcher.note, problem, embedder.vault.problem]
    said += [None if workspace.fixed else embedder.team.problem, *workspace.survey.gate.notes]
    for notices in (workspace.notices, embedder.vault.notices):
        said += notices
        notices.clear()
    if workspace.is_full:
        said.append(_limit_note())
    if index["keyword"] == "building" and not workspace.error:
        said.append(f"The index is partial: {counted(index['files'], 'file')} so far.")
    elif index["pending_files"]:
        said.append(f"Changes to {counted(index['pending_files'], 'file')} are still being taken in.")
    elif index["semantic"] == "building":
        if embedder.paused:
            cause = "until `dowse resume`" if embedder.paused_by_user else "while on battery"
            said.append(f"Embedding is paused {cause}, so some code is ranked by keywords alone.")
        elif embedder.quotas.of(workspace.root):
            said.append("Only `dowse team` has used this workspace. A search or `dowse index` makes its other vectors.")
        elif embedder.models.of(workspace).model is None:
            said.append("The model is still loading, so ranking is by keywords for now.")
        else:
            said.append(f"Vectors are still building ({index['progress']}%), so ranking leans on keywords for now.")
    return [note for note in said if note]
