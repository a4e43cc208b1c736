"""The `index` part of a reply, and the notes that go with it."""

from pathlib import Path

from dowse.core import limits
from dowse.core.operations import Json
from dowse.core.text import counted
from dowse.engine.embedder import Embedder
from dowse.engine.workspace import Workspace
from dowse.index.shelf import Record

# Parsing takes this much of the progress bar, and embedding the rest.
_PARSING_SHARE = 0.1
# An edit's few missing vectors do not make the layer count as unfinished.
_NEGLIGIBLE_VECTORS = 32


def at_rest(root: Path, record: Record | None, embedder: Embedder) -> Json:
    """For a workspace that is not loaded."""
    known = record or Record(root=str(root))
    has_vectors = known.complete and known.has_vectors
    index = {
        "root": str(root),
        "state": "not_found" if record is None else "indexed" if known.complete else "indexfailed",
        "progress": 100 if known.complete else 0,
        "keyword": "ready" if known.complete else "building",
        "semantic": "unavailable" if embedder.problem else "ready" if has_vectors else "building",
        "files": known.files,
        "chunks": known.chunks,
        "skipped": known.skipped,
        "pending_files": 0,
        "embedded": 0,
        "paused": embedder.paused,
        "updated_at": known.updated_at,
    }
    if index["state"] == "indexfailed":
        index["error"] = "The build was interrupted. The next search or index request resumes it."
    return index


def lacking_vectors(workspace: Workspace, embedder: Embedder) -> int | None:
    """None while there is no model to tell by."""
    model = embedder.models.model
    return workspace.catalog.snapshot.count_lacking(model.fingerprint) if model else None


def is_caught_up(workspace: Workspace, embedder: Embedder) -> bool:
    """Whether every layer is as complete as it can get."""
    if not (workspace.keyword_ready and workspace.is_level):
        return False
    return embedder.paused or bool(embedder.problem) or lacking_vectors(workspace, embedder) == 0


def note_completion(workspace: Workspace, embedder: Embedder) -> None:
    if is_caught_up(workspace, embedder):
        record, lacking = workspace.record, lacking_vectors(workspace, embedder)
        has_vectors = record.has_vectors if lacking is None else lacking == 0
        if (record.complete, record.has_vectors) != (True, has_vectors):
            record.complete, record.has_vectors = True, has_vectors
            workspace.save(now=True)


def live(workspace: Workspace, embedder: Embedder) -> Json:
    note_completion(workspace, embedder)
    record, lacking = workspace.record, lacking_vectors(workspace, embedder)
    is_whole = record.complete and not workspace.is_rebuilding
    has_vectors = lacking is not None and lacking <= (_NEGLIGIBLE_VECTORS if record.has_vectors else 0)
    semantic = "unavailable" if embedder.problem else "ready" if has_vectors and workspace.keyword_ready else "building"
    is_embedding = semantic == "building" and not embedder.paused and not (lacking is None and is_whole)
    phase = workspace.phase or ("embedding" if is_embedding else "scanning" if not is_whole else None)
    if workspace.error:
        phase = None
    files, chunks, skipped = workspace.counts() if workspace.phase != "scanning" else _last_counts(record)
    index = at_rest(workspace.root, None, embedder) | {
        "state": "indexfailed" if workspace.error else "indexed" if is_whole else "indexing",
        "progress": _progress(workspace, phase, lacking),
        "keyword": "ready" if workspace.keyword_ready else "building",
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
    if download := embedder.models.download:
        index["download"] = {"done": download[0], "total": download[1]}
    return index


def _last_counts(record: Record) -> tuple[int, int, int]:
    return record.files, record.chunks, record.skipped


def _progress(workspace: Workspace, phase: str | None, lacking: int | None) -> int:
    if phase is None:
        reached, workspace.progress = workspace.progress, 0
        return reached if workspace.error else 100
    share = 0.0
    if phase == "parsing":
        share = _PARSING_SHARE * workspace.parsed / max(1, workspace.to_parse)
    elif phase == "embedding":
        done = 0 if lacking is None else 1 - lacking / max(1, workspace.catalog.snapshot.count_embeddable())
        share = _PARSING_SHARE + (1 - _PARSING_SHARE) * done
    workspace.progress = max(workspace.progress, min(99, int(100 * share)))
    return workspace.progress


def notes(workspace: Workspace, embedder: Embedder, index: Json) -> list[str]:
    """Notices of damage are given once; the rest for as long as they hold."""
    said = [workspace.error, workspace.save_problem, workspace.watcher.note, embedder.problem, embedder.vault.problem]
    said += workspace.survey.gate.notes
    for notices in (workspace.notices, embedder.vault.notices):
        said += notices
        notices.clear()
    if workspace.is_full:
        said.append(f"Indexing stopped at the limit of {limits.WORKSPACE_CHUNKS:,} chunks: some files are missing.")
    if index["keyword"] == "building" and not workspace.error:
        said.append(f"The index is partial: {counted(index['files'], 'file')} so far.")
    elif index["pending_files"]:
        said.append(f"Changes to {counted(index['pending_files'], 'file')} are still being taken in.")
    elif index["semantic"] == "building":
        if embedder.paused:
            cause = "until `dowse resume`" if embedder.paused_by_user else "while on battery"
            said.append(f"Embedding is paused {cause}, so some code is ranked by keywords alone.")
        elif embedder.models.model is None:
            said.append("The model is still loading, so ranking is by keywords for now.")
        else:
            said.append(f"Vectors are still building ({index['progress']}%), so ranking leans on keywords for now.")
    return [note for note in said if note]
