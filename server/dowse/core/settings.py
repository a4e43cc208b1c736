"""The user's `config.toml`. Nothing in a workspace can change what is set here."""

import os
import re
import threading
import tomllib
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec

from dowse.core import places
from dowse.core.decoding import decode
from dowse.core.validation import in_plain_words

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

Pooling = Literal["mean", "cls", "last_token"]


def _check_endpoint(address: str) -> None:
    # It is shown in replies, so it must have no room for a key.
    if address and not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(/[^\s?#]*)?", address):
        raise ValueError("endpoint must be an http or https address with no user, password or query")


class Embedding(msgspec.Struct, frozen=True):
    model: str = DEFAULT_MODEL
    # None stands for what is known of the model.
    query_prefix: str | None = None
    document_prefix: str | None = None
    pooling: Pooling | None = None
    endpoint: str = ""
    workspaces: tuple[str, ...] = ()
    key_file: str = ""
    batch_size: Annotated[int, msgspec.Meta(ge=1, le=48)] = 48
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=600)] = 30
    tokens_per_day: Annotated[int, msgspec.Meta(ge=0)] = 20_000_000

    def __post_init__(self) -> None:
        _check_endpoint(self.endpoint)
        if not all(os.path.isabs(os.path.expanduser(name)) and "\0" not in name for name in self.workspaces):
            raise ValueError("workspaces must be absolute paths")

    @property
    def sends_text(self) -> bool:
        """Even to a loopback address, which may be a tunnel or a relay."""
        return bool(self.endpoint and self.workspaces)

    @property
    def local(self) -> "Embedding":
        """Just what decides the model that runs on this machine. With an endpoint, `model` names the endpoint's."""
        if self.endpoint:
            return Embedding()
        return Embedding(self.model, self.query_prefix, self.document_prefix, self.pooling)

    @property
    def host(self) -> str:
        return urlsplit(self.endpoint).netloc


class Team(msgspec.Struct, frozen=True):
    store: str = ""
    endpoint: str = ""
    region: str = ""

    def __post_init__(self) -> None:
        _check_endpoint(self.endpoint)
        is_bucket = re.fullmatch(r"s3://[\w.-]+(/[^?#]*)?", self.store)
        if self.store and not is_bucket and not os.path.isabs(os.path.expanduser(self.store)):
            raise ValueError("store must be s3://BUCKET/PREFIX or an absolute folder")


class Indexing(msgspec.Struct, frozen=True):
    threads: Annotated[int, msgspec.Meta(ge=1, le=64)] = min(4, os.cpu_count() or 1)
    on_battery: Literal["all", "open-files"] = "all"


class Log(msgspec.Struct, frozen=True):
    debug: bool = False


class Daemon(msgspec.Struct, frozen=True):
    idle_minutes: Annotated[float, msgspec.Meta(gt=0)] = 30


class Libraries(msgspec.Struct, frozen=True):
    environments: tuple[str, ...] = ()
    linked_folders: tuple[str, ...] = ()


class Settings(msgspec.Struct, frozen=True):
    embedding: Embedding = Embedding()
    team: Team = Team()
    indexing: Indexing = Indexing()
    libraries: Libraries = Libraries()
    log: Log = Log()
    daemon: Daemon = Daemon()


_DEFAULTS = Settings()


def _unknown_keys(given: dict[str, Any], known: msgspec.Struct, prefix: str = "") -> list[str]:
    unknown = []
    for key, value in given.items():
        if key not in known.__struct_fields__:
            unknown.append(prefix + key)
        elif isinstance(section := getattr(known, key), msgspec.Struct):
            unknown += _unknown_keys(value, section, f"{prefix}{key}.")
    return unknown


class SettingsFile:
    """Reads the file again whenever it changes. A broken file leaves the last good settings in force."""

    def __init__(self) -> None:
        self._file = places.config_file()
        self._lock = threading.Lock()
        self._stamp: tuple[int, int] | None = None
        self._settings = _DEFAULTS
        self.problem: str | None = None

    def locate(self) -> None:
        """Follows a change of the variables that name the file."""
        with self._lock:
            if (file := places.config_file()) != self._file:
                self._file, self._stamp = file, None

    def current(self) -> Settings:
        with self._lock:
            try:
                status = self._file.stat()
                if self._stamp != (stamp := (status.st_mtime_ns, status.st_size)):
                    self._read()
                    self._stamp = stamp
            except FileNotFoundError:
                self._stamp, self._settings, self.problem = None, _DEFAULTS, None
            except OSError as error:
                self._stamp, self.problem = None, f"{self._file} cannot be read: {error.strerror}."
            return self._settings

    def _read(self) -> None:
        try:
            if (text := decode(self._file.read_bytes())) is None:
                raise ValueError("it is not text")
            given = tomllib.loads(text)
            self._settings = msgspec.convert(given, Settings)
        except (ValueError, msgspec.ValidationError) as error:
            key, problem = in_plain_words(error)
            self.problem = f"{self._file} is ignored until it is mended: {problem}{f' (at {key})' if key else ''}."
        else:
            unknown = _unknown_keys(given, self._settings)
            self.problem = f"{self._file} has unknown keys: {', '.join(unknown)}." if unknown else None
