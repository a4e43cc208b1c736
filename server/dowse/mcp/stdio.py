"""MCP on stdin and stdout.

The SDK's own transport crosses threads three times a call and ignores a line that is not JSON; this one crosses once
and answers such a line with an error.
"""

import asyncio
import contextlib
import json
import math
import sys
import threading
from typing import Self

import anyio
from mcp import types
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from dowse.api import limits
from dowse.client.parent import Parent
from dowse.mcp.opening import REPLAYED_ID, Pipes
from dowse.mcp.roots import keep_as_listed

_PARENT_CHECK_SECONDS = 2.0
_TOO_LONG = f"The message is over the limit of {limits.FRAME_BYTES:,} bytes."


class Stdio:
    """The SDK's write stream. Its read stream is `incoming`, which ends when the client goes."""

    def __init__(self, pipes: Pipes) -> None:
        self._pipes = pipes
        self._arrivals, self.incoming = anyio.create_memory_object_stream[SessionMessage | Exception](math.inf)

    def start(self) -> None:
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=[loop], daemon=True).start()
        self._watch_parent(self._pipes.parent)

    async def send(self, item: SessionMessage, /) -> None:
        if getattr(item.message, "id", None) != REPLAYED_ID:
            self._write(item.message.model_dump_json(by_alias=True, exclude_unset=True))
        elif isinstance(item.message, types.JSONRPCError):
            print(f"dowse: The client's first request is not valid: {item.message.error.message}", file=sys.stderr)

    async def aclose(self) -> None:
        with contextlib.suppress(OSError):
            self._pipes.output.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _watch_parent(self, parent: Parent) -> None:
        # A killed client's other children can hold the pipe open, so the end of input is not the only sign.
        if not parent.is_gone():
            asyncio.get_running_loop().call_later(_PARENT_CHECK_SECONDS, self._watch_parent, parent)
        else:
            self._arrivals.close()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            with contextlib.suppress(OSError):
                for line in (lines := self._pipes.lines()):
                    if len(line) == limits.FRAME_BYTES:
                        loop.call_soon_threadsafe(self._write, _error(None, types.INVALID_REQUEST, _TOO_LONG))
                        while line and not line.endswith(b"\n"):
                            line = next(lines, b"")
                    elif line.strip():
                        loop.call_soon_threadsafe(self._take, line)
            loop.call_soon_threadsafe(self._arrivals.close)

    def _take(self, line: bytes) -> None:
        try:
            message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
            # A request with an unusable id passes for a notification, and its sender would wait for ever.
            if isinstance(message, types.JSONRPCNotification) and not message.method.startswith("notifications/"):
                types.JSONRPCRequest.model_validate_json(line)
        except ValidationError as error:
            self._write(_refusal(line, error))
            return
        keep_as_listed(message)
        with contextlib.suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
            self._arrivals.send_nowait(SessionMessage(message))

    def _write(self, text: str) -> None:
        try:
            self._pipes.write(text.encode())
        except (OSError, ValueError):
            self._arrivals.close()


def _refusal(line: bytes, error: ValidationError) -> str:
    request_id = None
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(line.decode(errors="replace")):
            case {"id": int() | str() as given, "method": _} if not isinstance(given, bool):
                request_id = given
    if (first := error.errors()[0])["type"] == "json_invalid":
        return _error(request_id, types.PARSE_ERROR, f"{first['msg']}.")
    return _error(request_id, types.INVALID_REQUEST, "The message is not valid JSON-RPC 2.0.")


def _error(request_id: int | str | None, code: int, message: str) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}})
