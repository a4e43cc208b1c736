"""The model on this machine, which loads in the background so that nothing else waits for it."""

import logging
import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from dowse.api.replies import Download
from dowse.client import environments
from dowse.core.advice import Advice
from dowse.core.errors import DowseError
from dowse.core.settings import Embedding, SettingsFile
from dowse.index.vectors import QueryVector

if TYPE_CHECKING:
    from dowse.vectors.model import Model

log = logging.getLogger(__name__)


class LocalProvider:
    """The `ModelProvider` of whichever local model the settings name."""

    def __init__(self, settings: SettingsFile, on_change: Callable[[], None], importing: threading.Lock) -> None:
        self._settings, self._on_change, self._importing = settings, on_change, importing
        self._lock = threading.Lock()
        self._wanted: Embedding | None = None
        self._tried_with: dict[str, str] = {}
        self.model: Model | None = None
        self.problem: str | None = None
        self.download: Download | None = None
        self.endpoint: str | None = None

    @property
    def is_slow(self) -> bool:
        return self.download is not None

    def load(self, retry: bool = False) -> None:
        wanted = self._settings.current().embedding.local
        with self._lock:
            if wanted != self._wanted or (self.problem and (retry or environments.variables() != self._tried_with)):
                self._tried_with = environments.variables()
                self._wanted, self.model, self.problem = wanted, None, None
                threading.Thread(target=self._load, args=[wanted], daemon=True, name="model").start()

    def embed_query(self, text: str, gist: str) -> tuple[QueryVector | None, str | None]:
        model = self.model
        return (QueryVector.of(model.fingerprint, model.embed_query(gist)) if model else None), None

    def _load(self, wanted: Embedding) -> None:
        model = problem = None
        with self._importing:
            try:
                from dowse.vectors.files import locate
                from dowse.vectors.model import Model

                model = Model(locate(wanted, self._on_download))
            except Exception as error:
                log.warning("The model did not load (%s).", type(error.__cause__ or error).__name__)
                cause = error if isinstance(error, DowseError) else f"it does not run ({type(error).__name__})"
                cure = (
                    f"Unset the offline switch {Advice.AND_STOP}, or check [embedding] model in config.toml."
                    if environments.is_offline(os.environ)
                    else f"Check the network and [embedding] model in config.toml, {Advice.INDEX_AGAIN}."
                )
                problem = f"Search is by keywords only, since the model {wanted.model} is unavailable: {cause}. {cure}"
        with self._lock:
            self.download = None
            if wanted == self._wanted:
                self.model, self.problem = model, problem
        self._on_change()

    def _on_download(self, done: int, total: int) -> None:
        self.download = Download(done, total)
        self._on_change()
