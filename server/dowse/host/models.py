"""Which model a workspace uses, and loading the local one in the background, so that nothing else waits for it."""

import logging
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from dowse.core.errors import DowseError
from dowse.core.settings import Embedding, SettingsFile
from dowse.host.activity import Activity
from dowse.host.endpoint_host import EndpointHost
from dowse.host.workspace import Workspace
from dowse.index.vectors import QueryVector
from dowse.vectors.consent import may_send

if TYPE_CHECKING:
    from dowse.vectors.model import Model

log = logging.getLogger(__name__)


class ModelHost:
    def __init__(self, settings: SettingsFile, activity: Activity) -> None:
        self._settings, self._activity = settings, activity
        self._lock = threading.Lock()
        # Slow imports happen under it, one thread at a time.
        self._loading = threading.Lock()
        self._wanted: Embedding | None = None
        self._endpoint: EndpointHost | None = None
        self.model: Model | None = None
        self.problem: str | None = None
        self.download: tuple[int, int] | None = None

    @property
    def is_slow(self) -> bool:
        return self.download is not None

    def endpoint(self) -> EndpointHost | None:
        """As the settings stand now, so that leave to send text ends as soon as it is withdrawn."""
        with self._lock:
            settings = self._settings.current().embedding
            if self._endpoint and self._endpoint.settings != settings:
                self._endpoint.close()
                self._endpoint = None
            if self._endpoint is None and settings.sends_text:
                self._endpoint = EndpointHost(settings, self._activity, self._loading)
            return self._endpoint

    def at(self, root: Path) -> "ModelHost | EndpointHost":
        endpoint = self.endpoint()
        return endpoint if endpoint and may_send(endpoint.settings, root) else self

    def of(self, workspace: Workspace) -> "ModelHost | EndpointHost":
        return self if workspace.fixed else self.at(workspace.root)

    def want(self, retry: bool = False) -> None:
        """Start loading the model that the settings name, unless that is under way, done, or known to fail."""
        wanted = self._settings.current().embedding.local
        with self._lock:
            if wanted != self._wanted or (retry and self.problem):
                self._wanted, self.model, self.problem = wanted, None, None
                threading.Thread(target=self._load, args=[wanted], daemon=True, name="model").start()

    def probe(self, query: str) -> QueryVector | None:
        """By the local model."""
        model = self.model
        return QueryVector.of(model.fingerprint, model.embed_query(query)) if model else None

    def _load(self, wanted: Embedding) -> None:
        model = problem = None
        with self._loading:
            try:
                from dowse.vectors.files import locate
                from dowse.vectors.model import Model

                model = Model(locate(wanted, self._on_download))
            except Exception as error:
                log.warning("The model did not load (%s).", type(error.__cause__ or error).__name__)
                cause = error if isinstance(error, DowseError) else f"it does not run ({type(error).__name__})"
                problem = (
                    f"Search is by keywords only, since the model {wanted.model} is unavailable: {cause}. "
                    "Check the network and [embedding] model in config.toml, then run `dowse index`."
                )
        with self._lock:
            self.download = None
            if wanted == self._wanted:
                self.model, self.problem = model, problem
        self._activity.announce()

    def _on_download(self, done: int, total: int) -> None:
        self.download = done, total
        self._activity.announce()
