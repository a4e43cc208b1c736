"""Files from Hugging Face, fetched once into its standard cache."""

import importlib
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from huggingface_hub import _CACHED_NO_EXIST, close_session, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import tqdm

from dowse.core.errors import DowseError

OnDownload = Callable[[int, int], None]


def _follow_environment() -> None:
    """The library reads its variables on import, and the proxy's when it first connects. The daemon's can change."""
    for name, value in list(os.environ.items()):
        # GNOME and many proxy tools write SOCKS 5 this way, which the library rejects.
        if name.lower().endswith("_proxy") and value.startswith("socks://"):
            os.environ[name] = value.replace("socks", "socks5", 1)
    importlib.reload(constants)
    if any(proxy.startswith("socks") for proxy in _proxies().values()):
        # Xet, the hub's faster transfer, has a client of its own. Without it, only one must get through the proxy.
        constants.HF_HUB_DISABLE_XET = True
    close_session()


def _proxies() -> dict[str, str]:
    return {scheme: proxy for scheme, proxy in getproxies().items() if scheme in ("http", "https", "all")}


def _failure() -> str:
    """A proxy's address may hold a password, so only its kind is named."""
    if any(proxy.startswith("socks4") for proxy in _proxies().values()):
        return "its files could not be downloaded, since the proxy is SOCKS 4, and only SOCKS 5 and HTTP are supported"
    return f"its files could not be downloaded from Hugging Face{', with a proxy set' if _proxies() else ''}"


def fetch(repository: str, name: str, revision: str | None, on_download: OnDownload) -> Path:
    _follow_environment()
    cached = try_to_load_from_cache(repository, name, revision=revision)
    return Path(cached) if isinstance(cached, str) else download(repository, name, revision, on_download)


def fetch_if_there(repository: str, name: str, on_download: OnDownload) -> Path | None:
    """The cache remembers that a file is missing, so a later start asks the hub nothing."""
    if try_to_load_from_cache(repository, name) is _CACHED_NO_EXIST:
        return None
    try:
        return fetch(repository, name, None, on_download)
    except DowseError:
        if try_to_load_from_cache(repository, name) is _CACHED_NO_EXIST:
            return None
        raise


def download(repository: str, name: str, revision: str | None, on_download: OnDownload) -> Path:
    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            on_download(int(self.n), int(self.total or 0))

    if constants.is_offline_mode():
        raise DowseError("its files could not be downloaded, since a client of Dowse has set HF_HUB_OFFLINE")
    on_download(0, 0)
    try:
        return Path(hf_hub_download(repository, name, revision=revision, force_download=True, tqdm_class=Reporter))
    except Exception as error:
        raise DowseError(_failure()) from error
