"""What a front end tells the daemon of its environment. docs/architecture.md says how the daemon uses it."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

_PYTHON = ("VIRTUAL_ENV", "CONDA_PREFIX")
# These count for a client's own requests, and for nobody else's.
_OWN = ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "CARGO_HOME", "GOENV", "GOMODCACHE", "GOPATH")
_OFFLINE = ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_AWS = (
    *("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN", "PROFILE", "CONFIG_FILE", "SHARED_CREDENTIALS_FILE"),
    *("REGION", "DEFAULT_REGION", "ENDPOINT", "ENDPOINT_URL", "ENDPOINT_URL_S3", "ALLOW_HTTP"),
    *("ROLE_ARN", "ROLE_SESSION_NAME", "WEB_IDENTITY_TOKEN_FILE", "EC2_METADATA_DISABLED"),
    *("CONTAINER_CREDENTIALS_RELATIVE_URI", "CONTAINER_CREDENTIALS_FULL_URI"),
    *("CONTAINER_AUTHORIZATION_TOKEN", "CONTAINER_AUTHORIZATION_TOKEN_FILE"),
)
# These serve what all clients share: the settings, git's ignore file, the model, the keyring and the team store. The
# variables of a group only make sense together, so they are never taken from two clients.
SHARED = (
    ("XDG_CONFIG_HOME",),
    ("XDG_DATA_HOME",),
    ("GIT_CONFIG_GLOBAL",),
    ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME"),
    ("HF_ENDPOINT", "HF_HUB_DISABLE_XET", "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"),
    (*_PROXIES, *map(str.lower, _PROXIES)),
    ("SSL_CERT_FILE", "SSL_CERT_DIR"),
    ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP"),
    ("PYTHON_KEYRING_BACKEND",),
    tuple(f"AWS_{name}" for name in _AWS),
)
_ADOPTED = (*_OFFLINE, *(name for group in SHARED for name in group))
_SENT = (*_OWN, *_ADOPTED)
# The daemon keeps its own HOME, and has its newest client's under this name.
SHARED_HOME = "DOWSE_CLIENT_HOME"
HOME = "USERPROFILE" if sys.platform == "win32" else "HOME"
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")
# Every variable that bears on an answer. An agent that strips the environment must pass these on to `dowse mcp`.
VARIABLES = tuple(dict.fromkeys(("DOWSE_HOME", *_PYTHON, *_SENT)))


def variables(among: Mapping[str, str] = os.environ) -> dict[str, str]:
    """The values that a greeting holds. Some are secrets, so they are never logged or stored."""
    return {name: value for name in _SENT if (value := among.get(name)) and not _UNSENDABLE.search(value)}


def adopt(given: Mapping[str, str]) -> None:
    """Makes the shared variables this process's own, since libraries look nowhere else. Those not given are unset."""
    # Setting comes first, so that no other thread finds the offline switch off in between.
    os.environ.update({name: given[name] for name in (*_ADOPTED, SHARED_HOME) if name in given})
    for name in set(_ADOPTED) - given.keys():
        # Windows has one variable for both cases of a name.
        if sys.platform != "win32" or name.swapcase() not in given:
            os.environ.pop(name, None)


def is_offline(given: Mapping[str, str]) -> bool:
    """Reads the switch as huggingface_hub does."""
    return next(filter(None, map(given.get, _OFFLINE)), "").upper() in ("1", "ON", "YES", "TRUE")


def home(given: Mapping[str, str]) -> Path:
    named = given.get(HOME, "")
    return Path(named) if os.path.isabs(named) else Path.home()


def shared_home() -> Path:
    return home({HOME: os.environ.get(SHARED_HOME, "")})


def activated() -> list[str]:
    return usable(map(os.environ.get, _PYTHON))


def usable(folders: Iterable[object]) -> list[str]:
    """A relative path is dropped, since it would let the workspace pick the place."""
    expanded = (os.path.expanduser(folder) for folder in folders if isinstance(folder, str) and folder.isprintable())
    return [folder for folder in expanded if os.path.isabs(folder)]
