"""Filling, measuring and tidying the team store. Only saved files are read, and a withheld chunk has no key."""

import time
from typing import NamedTuple

import numpy as np

from dowse.api.arguments import InFolder, Json, TeamPush
from dowse.core.errors import DowseError
from dowse.daemon.call import Call
from dowse.host.quotas import Quota
from dowse.host.workspace import Workspace
from dowse.index.container import Array
from dowse.vectors.team_store import StoreError

# Uploads double in size, so that a push that is killed early has left something, and a long one makes few commits.
_FIRST_UPLOAD = 256
_LARGEST_UPLOAD = 16_384
_POLL_SECONDS = 0.2
_ROUNDS = 3


class _Subject(NamedTuple):
    workspace: Workspace
    fingerprint: str
    width: int

    def keys(self, call: Call) -> Array:
        views, scope = self.workspace.catalog.snapshot.views, call.targets[0].scope
        keys = [view.segment.vector_keys[view.embeddable & view.vector_rows_in(scope)] for view in views]
        return np.unique(np.concatenate([np.zeros(0, np.uint64), *keys]))


def _subject(call: Call, path: str) -> _Subject:
    """Parses the workspace and loads its model, but starts no embedding."""
    embedder = call.engine.embedder
    embedder.team.configured()
    embedder.retry()
    workspace = call.engine.open(call.aim_at_one(path).root, embeds=False)
    workspace.reindex(False, None)
    scan, models = workspace.last_scan, embedder.models.of(workspace)
    models.want()
    call.wait(workspace, lambda: workspace.keyword_ready and workspace.finished >= scan)
    call.wait(workspace, lambda: models.model or models.problem)
    _require_alive(workspace)
    if (model := models.model) is None:
        raise DowseError(models.problem or "The model has changed. Try again.")
    return _Subject(workspace, model.fingerprint, model.width)


def _require_alive(workspace: Workspace) -> None:
    if workspace.error or workspace.closed:
        raise DowseError(workspace.error or "The index was cleared meanwhile.")


def _reply(call: Call, subject: _Subject, **counts: int) -> Json:
    team = {"store": call.engine.embedder.team.configured().store, "model": subject.fingerprint, **counts}
    # Notes on the index would speak of vectors that nothing is building.
    return call.reply(about=call.engine.index_of(subject.workspace.root), team=team)


def status(call: Call, arguments: InFolder) -> Json:
    subject = _subject(call, arguments.path)
    keys = subject.keys(call)
    lacking = call.engine.embedder.team.lacking(subject.fingerprint, subject.width, keys)
    return _reply(call, subject, vectors=len(keys), covered=len(keys) - len(lacking))


def compact(call: Call, arguments: InFolder) -> Json:
    subject = _subject(call, arguments.path)
    kept, dropped = call.engine.embedder.team.compact(subject.fingerprint, subject.width)
    return _reply(call, subject, stored=kept, dropped=dropped)


def push(call: Call, arguments: TeamPush) -> Json:
    subject, store = _subject(call, arguments.path), call.engine.embedder.team
    keys = subject.keys(call)
    share = keys[(keys >> 8) % arguments.shards == arguments.shard - 1]
    lacking = wanted = store.lacking(subject.fingerprint, subject.width, share)
    # The store is asked again, since one whose conditional writes are not atomic can lose a commit.
    for _ in range(_ROUNDS):
        if len(due := np.intersect1d(lacking, subject.keys(call))):
            _upload(call, subject, due)
            lacking = store.lacking(subject.fingerprint, subject.width, lacking)
    if len(np.intersect1d(lacking, subject.keys(call))):
        raise StoreError("it does not keep what is written to it")
    if len(lacking):
        call.notes.append("Some files changed during the push. Push again for their new text.")
    return _reply(
        call, subject, vectors=len(share), covered=len(share) - len(lacking), pushed=len(wanted) - len(lacking)
    )


def _upload(call: Call, subject: _Subject, keys: Array) -> None:
    embedder, workspace = call.engine.embedder, subject.workspace
    embedder.quotas.widen(workspace.root, keys)
    call.engine.activity.announce()
    due, size = Quota(keys), _FIRST_UPLOAD
    while True:
        _require_alive(workspace)
        ready, vectors, is_all = due.collect(workspace.catalog.snapshot, subject.fingerprint, size)
        if len(ready):
            embedder.team.add(subject.fingerprint, ready, vectors)
            due, size = Quota(np.setdiff1d(due.keys, ready)), min(2 * size, _LARGEST_UPLOAD)
        elif is_all:
            return
        else:
            _require_embedding(call, subject)
            time.sleep(_POLL_SECONDS)
        call.ticket.check()
        call.send_progress(call.engine.index_of(workspace.root) | {"progress": 100 - 100 * len(due.keys) // len(keys)})


def _require_embedding(call: Call, subject: _Subject) -> None:
    embedder = call.engine.embedder
    if embedder.paused:
        raise DowseError("Embedding is paused, by `dowse pause` or on battery, so the push cannot finish.")
    models = embedder.models.of(subject.workspace)
    if problem := embedder.problem_of(models):
        raise DowseError(problem)
    if (model := models.model) is None or model.fingerprint != subject.fingerprint:
        raise DowseError("The model changed during the push. Push again.")
