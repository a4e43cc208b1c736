"""An endpoint's key, from an owner-only file or the system keyring. No message here may quote it."""

import contextlib
import os
import re
import stat
import sys
from pathlib import Path

import keyring
import keyring.backend
import keyring.core

from dowse.core.errors import DowseError
from dowse.core.settings import Embedding

_SERVICE = "dowse"


def find_key(settings: Embedding) -> str | None:
    key = (_from_file(settings.key_file) if settings.key_file else _from_keyring(settings.host)).strip()
    if (key or settings.key_file) and not re.fullmatch(r"[!-~]+", key):
        raise DowseError("its key is not one word of plain ASCII")
    return key or None


def _from_file(name: str) -> str:
    if not (file := Path(name).expanduser()).is_absolute():
        raise DowseError("key_file is not an absolute path")
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise DowseError("key_file is not a regular file")
        if sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & 0o077):
            raise DowseError("key_file must be yours and closed to other users (chmod 600)")
        return file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise DowseError(f"key_file cannot be read ({error.strerror})") from None


def _from_keyring(host: str) -> str:
    try:
        # The library chooses a backend once, which may have been before any client had named the session's bus.
        with contextlib.suppress(KeyError):  # It has not chosen yet.
            keyring.backend.get_all_keyring.reset()
        keyring.core.init_backend()
        return keyring.get_password(_SERVICE, host) or ""
    except Exception:  # Many machines have no keyring, and many servers need no key.
        return ""
