"""Which model a workspace uses."""

import threading
from collections.abc import Callable
from pathlib import Path

from dowse.core.settings import SettingsFile
from dowse.vectors.consent import may_send
from dowse.vectors.endpoint_provider import EndpointProvider
from dowse.vectors.local_provider import LocalProvider
from dowse.vectors.protocols import ModelProvider


class Providers:
    """The local model and the endpoint's. `on_change` is called, on any thread, when either has news."""

    def __init__(self, settings: SettingsFile, on_change: Callable[[], None]) -> None:
        self._settings, self._on_change = settings, on_change
        self._lock = threading.Lock()
        # Slow imports happen under it, one thread at a time.
        self._importing = threading.Lock()
        self._endpoint: EndpointProvider | None = None
        self.local = LocalProvider(settings, on_change, self._importing)

    def endpoint(self) -> EndpointProvider | None:
        """The endpoint as the settings stand now, so that leave to send text ends as soon as it is withdrawn."""
        with self._lock:
            settings = self._settings.current().embedding
            if self._endpoint and self._endpoint.settings != settings:
                self._endpoint.close()
                self._endpoint = None
            if self._endpoint is None and settings.sends_text:
                self._endpoint = EndpointProvider(settings, self._on_change, self._importing)
            return self._endpoint

    def of(self, root: Path, is_library: bool = False) -> ModelProvider:
        endpoint = None if is_library else self.endpoint()
        return endpoint if endpoint and may_send(endpoint.settings, root) else self.local

    def retry(self) -> None:
        """Tries again what has failed."""
        for provider in (self.local, self.endpoint()):
            if provider and (provider.problem or provider.model):
                provider.load(retry=True)
