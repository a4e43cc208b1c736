"""Where Dowse keeps its state. Nothing here is ever inside a workspace."""

import contextlib
import os
from pathlib import Path

import platformdirs

from dowse.core import sharing
from dowse.core.errors import DowseError


def _home() -> Path | None:
    value = os.environ.get("DOWSE_HOME")
    return Path(value).expanduser().absolute() if value else None


def cache_folder() -> Path:
    """Indexes and the daemon's address."""
    return _home() or platformdirs.user_cache_path("dowse", appauthor=False)


def data_folder() -> Path:
    """What cannot be rebuilt."""
    return _home() or platformdirs.user_data_path("dowse", appauthor=False)


def config_file() -> Path:
    return (_home() or platformdirs.user_config_path("dowse", appauthor=False)) / "config.toml"


def log_folder() -> Path:
    return data_folder() / "logs"


def daemon_log() -> Path:
    return log_folder() / "daemon.log"


def make_private(folder: Path) -> Path:
    """Create the folder if need be, and close it to other users."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise DowseError(
            f"Dowse cannot use its state folder {folder} ({error.strerror}). "
            "Allow writing there, or set DOWSE_HOME to another folder."
        ) from error
    return folder


def open_private(path: str, flags: int) -> int:
    """An `opener` whose new files are closed to other users."""
    return os.open(path, flags, 0o600)


def write_whole(file: Path, content: bytes | memoryview, *, sync: bool = False) -> None:
    """Replace a file so that a reader, or a crash, sees all of the old or the new; with `sync`, a power cut too."""
    partial = file.with_name(f"{file.name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb", opener=open_private) as stream:
            stream.write(content)
            if sync:
                stream.flush()
                os.fsync(stream.fileno())
        sharing.patiently(lambda: partial.replace(file))
    finally:
        with contextlib.suppress(OSError):
            sharing.remove(partial)
