"""Filling in vectors for every workspace, on one shared budget of low-priority workers."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import psutil

from dowse.core import places
from dowse.core.settings import SettingsFile
from dowse.extract.digests import Passage
from dowse.extract.passages import passage_at
from dowse.host.activity import Activity
from dowse.host.buffers import Buffers
from dowse.host.endpoint_host import EndpointHost
from dowse.host.models import ModelHost
from dowse.host.plan import Job, next_job, vectors_of
from dowse.host.quotas import Quotas
from dowse.host.workspace import Workspace
from dowse.index.container import Array
from dowse.index.segment import IndexedFile, Segment
from dowse.index.snapshot import Snapshot, View
from dowse.index.vectors import Vectors
from dowse.vectors.local_store import LocalStore
from dowse.vectors.protocol import EndpointError
from dowse.vectors.team_store import TeamStore
from dowse.workers.pool import Pool, WorkError

if TYPE_CHECKING:
    from dowse.vectors.model import Model
    from dowse.vectors.remote import RemoteModel

    AnyModel = Model | RemoteModel

# Up to this many texts take less time than starting a worker.
_FEW = 96
_JOB_SECONDS = 120
_MOST_FAILURES = 3

log = logging.getLogger(__name__)


class Embedder:
    def __init__(
        self,
        workspaces: Callable[[], list[Workspace]],
        settings: SettingsFile,
        activity: Activity,
        buffers: Buffers,
        pool: Pool,
    ) -> None:
        self._workspaces, self._settings, self._activity = workspaces, settings, activity
        self._buffers, self._pool = buffers, pool
        self.models = ModelHost(settings, activity)
        self.vault = LocalStore()
        self.team = TeamStore(settings, self.vault.pool)
        self.quotas = Quotas()
        self._pause_mark = places.cache_folder() / "paused"
        self.paused_by_user = self._pause_mark.exists()
        self.saving_battery = False
        self.failure: str | None = None
        self._failures = 0
        self._lock = threading.Lock()
        self._lanes = 0
        self._current: Path | None = None
        self._used_workers = False
        self.check_power()

    @property
    def paused(self) -> bool:
        return self.paused_by_user or self.saving_battery

    def problem_of(self, host: ModelHost | EndpointHost) -> str | None:
        return host.problem or self.failure

    @property
    def is_resting(self) -> bool:
        return self._lanes == 0

    def is_busy_elsewhere(self, workspace: Workspace) -> bool:
        return self._current not in (None, workspace.root)

    def pause(self, paused: bool) -> None:
        if paused:
            self._pause_mark.touch()
        else:
            self._pause_mark.unlink(missing_ok=True)
        self.paused_by_user = paused
        self._activity.announce()

    def retry(self) -> None:
        self.failure, self._failures = None, 0
        self.team.retry()
        if self.models.problem:
            self.models.want(retry=True)
        if (endpoint := self.models.endpoint()) and endpoint.is_wanted:
            endpoint.want(retry=True)

    def check_power(self) -> None:
        wanted = self._settings.current().indexing.on_battery == "open-files"
        battery = psutil.sensors_battery() if wanted and hasattr(psutil, "sensors_battery") else None
        self.saving_battery = battery is not None and battery.power_plugged is False

    def advance(self) -> None:
        """Start as many lanes as there is work and budget for. Called whenever anything has changed."""
        workspaces = self._workspaces()
        if any(workspace.keyword_ready for workspace in workspaces):
            self.models.want()
        for workspace in workspaces:
            if (host := self.models.of(workspace)) is not self.models:
                host.want()
        with self._lock:
            while self._lanes < self._pool.size() and (work := self._claim()):
                self._lanes += 1
                threading.Thread(target=self._lane, args=work, daemon=True, name="embedder").start()

    def _claim(self) -> "tuple[Workspace, AnyModel, Job] | None":
        workspaces = self._workspaces()
        # Names and words come first, for every workspace.
        if self.paused_by_user or self.failure or any(each.is_parsing_many for each in workspaces):
            return None
        for workspace in sorted(workspaces, key=lambda workspace: -workspace.used_at):
            model = self.models.of(workspace).model
            # A save that is due merges segments, and vectors filled in meanwhile would miss the merged one.
            if model and workspace.keyword_ready and workspace.is_saved and not workspace.closed:
                urgent = [*self._buffers.open_paths(workspace.root), *workspace.recently_edited()]
                snapshot, quota = workspace.catalog.snapshot, self.quotas.of(workspace.root)
                if job := next_job(snapshot, urgent, self.saving_battery, quota, model.fingerprint, model.width):
                    self._current = workspace.root
                    return workspace, model, job
        return None

    def _lane(self, workspace: Workspace, model: "AnyModel", job: Job) -> None:
        work: tuple[Workspace, AnyModel, Job] | None = workspace, model, job
        try:
            while work:
                self._attempt(*work)
                self._activity.announce()
                with self._lock:
                    work = self._claim() if self._lanes <= self._pool.size() else None
        finally:
            self._leave_lane()
            self._activity.announce()

    def _leave_lane(self) -> None:
        """The last lane to go stores what all have made, even those that came and went while it was storing."""
        has_cleared_up = False
        while True:
            with self._lock:
                if self._lanes > 1 or (has_cleared_up and self.vault.is_flushed):
                    self._lanes -= 1
                    return
            self.vault.flush()
            if self._used_workers and not any(each.is_parsing_many for each in self._workspaces()):
                self._used_workers = False
                self._pool.rest()
                self.vault.pool.rest()
            has_cleared_up = True

    def _attempt(self, workspace: Workspace, model: "AnyModel", job: Job) -> None:
        rows = job.rows
        try:
            if job.is_lookup:
                self._look_up(workspace, model, job)
            else:
                rows = self._embed(workspace, model, job)
            self._failures = 0
        except EndpointError as error:
            if endpoint := self.models.endpoint():
                endpoint.fail(model, error)
        except Exception as error:
            log.exception("Embedding failed in workspace %s.", workspace.id)
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                cause = str(error)[:200] if isinstance(error, WorkError) else type(error).__name__
                self.failure = f"Embedding has stopped: {cause}. `dowse index` does the rest."
        job.vectors.claimed[rows] = False
        workspace.save()

    def _look_up(self, workspace: Workspace, model: "AnyModel", job: Job) -> None:
        keys = job.segment.vector_keys[job.rows]
        found = self.vault.find(model.fingerprint, keys)
        if not workspace.fixed:
            lacking = np.array([key for key in keys.tolist() if key not in found], np.uint64)
            if shared := self.team.find(model.fingerprint, model.width, lacking):
                self.vault.add(model.fingerprint, np.array(list(shared), np.uint64), np.array(list(shared.values())))
                found |= shared
        if known := [position for position, key in enumerate(keys.tolist()) if key in found]:
            job.vectors.fill(job.rows[known], np.array([found[key] for key in keys[known].tolist()]))
        job.vectors.looked_up[job.rows] = True

    def _embed(self, workspace: Workspace, model: "AnyModel", job: Job) -> Array:
        """Returns the rows that are done. Those of a file that has moved on stay claimed until it is parsed again."""
        snapshot = workspace.catalog.snapshot
        rows, passages, stale = _passages(snapshot, job.segment, job.rows)
        if stale:
            workspace.notice(stale)
            threading.Timer(1, self._release, [job.vectors, np.setdiff1d(job.rows, rows)]).start()
        if passages:
            is_little = snapshot.count_lacking(model.fingerprint) <= _FEW and not self._used_workers
            if model.files is None or is_little:
                vectors = model.embed(passages)
            else:
                self._used_workers = True
                vectors = self._pool.run("dowse.vectors.model.embed", model.files, passages, seconds=_JOB_SECONDS)
            self.vault.add(model.fingerprint, job.segment.vector_keys[rows], vectors)
            job.vectors.fill(rows, vectors)
            workspace.embedded += len(rows)
        return rows

    def _release(self, vectors: Vectors, rows: Array) -> None:
        vectors.claimed[rows] = False
        self._activity.announce()

    def embed_buffers(self, workspace: Workspace, snapshot: Snapshot, most: int, *, in_part: bool = True) -> int:
        """In this process and never stored, so that nothing of a buffer reaches the disk. Returns how many.

        Unless `in_part`, a buffer that lacks more than can be done now is left alone. An endpoint never gets one.
        """
        done = 0
        if (model := self.models.model) is None or self.paused_by_user or self.models.of(workspace) is not self.models:
            return done
        for segment in snapshot.buffers:
            lacking = np.flatnonzero(View.whole(segment).lacking_vectors(model.fingerprint))
            if not in_part:  # A search waits for this, and the file's own vector is the longest to make.
                lacking = lacking[lacking < len(segment.chunks)]
            if len(chosen := lacking[: most - done]) and (in_part or len(chosen) == len(lacking)):
                rows, passages, _ = _passages(snapshot, segment, chosen)
                vectors_of(segment, model.fingerprint, model.width).fill(rows, model.embed(passages))
                done += len(rows)
        workspace.embedded += done
        return done


def _passages(snapshot: Snapshot, segment: Segment, rows: Array) -> tuple[Array, list[Passage], set[str]]:
    """The rows whose text can still be read, their passages, and the files that have moved on."""
    files = segment.vector_files[rows].tolist()
    texts = {file: snapshot.text(IndexedFile(segment, file)) for file in set(files)}
    readable = [(row, text) for row, file in zip(rows.tolist(), files, strict=True) if (text := texts[file])]
    stale = {segment.paths[file] for file, text in texts.items() if not text}
    return np.array([row for row, _ in readable], np.int64), [passage_at(segment, *pair) for pair in readable], stale
