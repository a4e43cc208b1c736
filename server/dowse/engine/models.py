"""Loading the model in the background, so that nothing else waits for it."""

import logging
import threading
from typing import TYPE_CHECKING

from dowse.core.errors import DowseError
from dowse.core.settings import SettingsFile
from dowse.engine.activity import Activity
from dowse.index.vectors import Probe

if TYPE_CHECKING:
    from dowse.embedding.model import Model

log = logging.getLogger(__name__)


class ModelHost:
    def __init__(self, settings: SettingsFile, activity: Activity) -> None:
        self._settings, self._activity = settings, activity
        self._lock = threading.Lock()
        # Slow imports happen under it, one thread at a time.
        self._loading = threading.Lock()
        self._name: str | None = None
        self.model: Model | None = None
        self.problem: str | None = None
        self.download: tuple[int, int] | None = None

    def want(self, retry: bool = False) -> None:
        """Start loading the model that the settings name, unless that is under way, done, or known to fail."""
        name = self._settings.current().embedding.model
        with self._lock:
            if name != self._name or (retry and self.problem):
                self._name, self.model, self.problem = name, None, None
                threading.Thread(target=self._load, args=[name], daemon=True, name="model").start()

    def probe(self, query: str) -> Probe | None:
        model = self.model
        return Probe.of(model.fingerprint, model.embed_query(query)) if model else None

    def _load(self, name: str) -> None:
        model = problem = None
        with self._loading:
            try:
                from dowse.embedding.files import locate
                from dowse.embedding.model import Model

                model = Model(locate(name, self._on_download))
            except Exception as error:
                log.warning("The model did not load (%s).", type(error.__cause__ or error).__name__)
                cause = error if isinstance(error, DowseError) else f"it does not run ({type(error).__name__})"
                problem = (
                    f"Search is by keywords only, since the model {name} is unavailable: {cause}. "
                    "Check the network and [embedding] model in config.toml, then run `dowse index`."
                )
        with self._lock:
            self.download = None
            if name == self._name:
                self.model, self.problem = model, problem
        self._activity.announce()

    def _on_download(self, done: int, total: int) -> None:
        self.download = done, total
        self._activity.announce()
