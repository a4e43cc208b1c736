"""The daemon's side of the team store: every call is bounded, and a store that fails is left alone for a while."""

import logging
import threading
import time
from typing import Any, NamedTuple

import numpy as np

from dowse.client import environments
from dowse.core import places
from dowse.core.errors import DowseError
from dowse.core.settings import SettingsFile, Team
from dowse.index.container import Array
from dowse.vectors.protocols import EmbeddingModel
from dowse.workers.pool import Pool, WorkError

# Each includes starting the worker.
_SECONDS = {"find": 30, "lacking": 120, "add": 120, "compact": 3_600}
_REST_SECONDS = 600

log = logging.getLogger(__name__)


class StoreError(DowseError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The team store cannot be used: {cause}.")


class _Failure(NamedTuple):
    team: Team
    message: str
    until: float


class TeamStore:
    """The `VectorStore` that a team shares."""

    def __init__(self, settings: SettingsFile, readers: Pool) -> None:
        """`readers` is the local store's pool, whose worker has LanceDB loaded anyway."""
        self._settings = settings
        # A look-up never waits behind a push or a compaction.
        self._readers = readers
        self._writers = Pool(lambda: 2, background=True)
        self._looking = threading.Lock()
        self._failure: _Failure | None = None

    @property
    def problem(self) -> str | None:
        failure = self._failure
        if failure and failure.team == self._settings.current().team and time.monotonic() < failure.until:
            return f"{failure.message} Code is embedded on this machine meanwhile."
        return None

    def retry(self) -> None:
        self._failure = None

    def configured(self) -> Team:
        team = self._settings.current().team
        if not team.store:
            raise DowseError(self._settings.problem or f"Set `store` under `[team]` in {places.config_file()} first.")
        return team

    def find(self, model: EmbeddingModel, keys: Array) -> dict[int, Array]:
        with self._looking:
            team = self._settings.current().team
            if not team.store or not len(keys) or self.problem:
                return {}
            try:
                found, vectors = self._run(self._readers, "find", model, keys)
            except DowseError as error:
                self._failure = _Failure(team, str(error), time.monotonic() + _REST_SECONDS)
                return {}
        return dict(zip(found.tolist(), vectors.astype(np.float32), strict=True))

    def lacking(self, model: EmbeddingModel, keys: Array) -> Array:
        return np.asarray(self._run(self._writers, "lacking", model, keys))

    def add(self, model: EmbeddingModel, keys: Array, vectors: Array) -> None:
        self._run(self._writers, "add", model, keys, vectors)

    def compact(self, model: EmbeddingModel) -> tuple[int, int]:
        kept, dropped = self._run(self._writers, "compact", model)
        return kept, dropped

    def rest(self, idle_seconds: float = 0) -> None:
        self._writers.rest(idle_seconds)

    def close(self) -> None:
        self._writers.close()

    def _run(self, pool: Pool, function: str, model: EmbeddingModel, *rest: Any) -> Any:
        team, arguments = self.configured(), (model.fingerprint, model.width, *rest)
        try:
            result, cause = pool.run(
                "dowse.vectors.team_table.attempt",
                environments.variables(),
                function,
                team,
                *arguments,
                seconds=_SECONDS[function],
            )
        except WorkError as error:
            result, cause = None, str(error)[:200]
        if cause:
            log.warning("The team store failed in %s.", function)
            raise StoreError(cause)
        self._failure = None
        return result
