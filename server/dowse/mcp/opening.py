"""The first messages of a session on stdio, answered while the SDK is still loading.

Importing the SDK takes a second, and Codex waits no longer than that for the tool list. The opening ends with that
list, or at the first message that is at all unusual. The SDK then takes the session over.
"""

import contextlib
import threading
from collections.abc import Iterator
from functools import partial
from typing import Literal

import msgspec

from dowse import __version__
from dowse.api import limits
from dowse.api.arguments import Json
from dowse.client.parent import Parent
from dowse.client.streams import take_for_protocol
from dowse.mcp import tools

# The SDK learns the revision and the client from the first request, so it gets that one too, under this id.
REPLAYED_ID = "dowse/replayed"

_HANDSHAKE_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
# It has no `initialize`: each request names the revision and the client.
_STATELESS_REVISION = "2026-07-28"
_RESERVED = "io.modelcontextprotocol/"
_SERVER = {"name": "dowse", "version": __version__}
_ABOUT = {"capabilities": {"tools": {"listChanged": False}}, "instructions": tools.INSTRUCTIONS}
_STATELESS = {
    "resultType": "complete",
    "cacheScope": "private",
    "ttlMs": 0,
    "_meta": {f"{_RESERVED}serverInfo": _SERVER},
}


class _Message(msgspec.Struct, forbid_unknown_fields=True):
    jsonrpc: Literal["2.0"]
    method: str
    id: int | str | msgspec.UnsetType = msgspec.UNSET
    params: Json | None = None


class Opening:
    """Answers as the SDK would, and keeps the lines that the SDK must still see."""

    def __init__(self, listing: list[Json]) -> None:
        self.backlog: list[bytes] = []
        self.is_over = False
        self._listing = listing
        self._era: Literal["handshake", "stateless"] | None = None

    def take(self, line: bytes) -> bytes | None:
        """The answer to a line, unless it needs none or is left to the SDK."""
        try:
            message = msgspec.json.decode(line, type=_Message)
        except (ValueError, RecursionError):
            message = None
        is_first = self._era is None
        if not message or message.id is msgspec.UNSET or (result := self._result(message)) is None:
            self.backlog.append(line)
            self.is_over = not (
                message and message.id is msgspec.UNSET and message.method == "notifications/initialized"
            )
            return None
        if is_first:
            self.backlog.append(msgspec.json.encode(msgspec.structs.replace(message, id=REPLAYED_ID)))
        self.is_over = message.method == "tools/list"
        return msgspec.json.encode({"jsonrpc": "2.0", "id": message.id, "result": result})

    def _result(self, request: _Message) -> Json | None:
        params = request.params or {}
        if not isinstance(meta := params.get("_meta", {}), dict):
            return None
        revision = meta.get(f"{_RESERVED}protocolVersion", msgspec.UNSET)
        is_plain = params.keys() <= {"_meta"}
        if self._era == "handshake":
            answers: dict[str, Json] = {"tools/list": {"tools": self._listing}, "ping": {}}
            return answers.get(request.method) if is_plain and revision is msgspec.UNSET else None
        if (
            is_plain
            and revision == _STATELESS_REVISION
            and isinstance(meta.get(f"{_RESERVED}clientCapabilities"), dict)
        ):
            self._era = "stateless"
            answers = {
                "tools/list": _STATELESS | {"tools": self._listing},
                "server/discover": _STATELESS | _ABOUT | {"supportedVersions": [revision]},
            }
            return answers.get(request.method)
        match params if request.method == "initialize" and self._era is None else None:
            case {"protocolVersion": str(asked), "capabilities": {}, "clientInfo": {"name": str(), "version": str()}}:
                self._era = "handshake"
                agreed = asked if asked in _HANDSHAKE_REVISIONS else _HANDSHAKE_REVISIONS[-1]
                return _ABOUT | {"protocolVersion": agreed, "serverInfo": _SERVER}
        return None


class Pipes:
    """Stdin and stdout, with a thread that answers the opening on them."""

    def __init__(self, opening: Opening) -> None:
        self.parent = Parent()
        incoming, self.output = take_for_protocol()
        self._lines = iter(partial(incoming.readline, limits.FRAME_BYTES), b"")
        self._opening = opening
        self._thread = threading.Thread(target=self._open, daemon=True)
        self._thread.start()

    def await_opening(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def lines(self) -> Iterator[bytes]:
        """All that is for the SDK. A line over the limit comes in pieces."""
        self.await_opening()
        yield from self._opening.backlog
        yield from self._lines

    def write(self, message: bytes) -> None:
        self.output.write(message + b"\n")
        self.output.flush()

    def _open(self) -> None:
        with contextlib.suppress(OSError, ValueError):  # The client has gone, which the SDK will find too.
            while not self._opening.is_over and (line := next(self._lines, None)):
                if answer := self._opening.take(line):
                    self.write(answer)
