"""LSP frames on stdin and stdout. Unlike pygls's loop, this one answers a malformed message with an error."""

import asyncio
import contextlib
import json
import re
import threading
from collections.abc import Callable

from lsprotocol.types import ErrorCodes

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.client.streams import take_for_protocol

# Not anchored: after a frame with a wrong length, the next header follows stray bytes on the same line.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,12})\s*$", re.IGNORECASE)


class Stdio:
    """The transport, which is also pygls's writer."""

    def __init__(self) -> None:
        self._input, self._output = take_for_protocol()
        self.ended = asyncio.Event()

    def start(self, on_message: Callable[[object], None]) -> None:
        """Hand each message to `on_message`, in order, on the running loop."""
        threading.Thread(target=self._read, args=[asyncio.get_running_loop(), on_message], daemon=True).start()

    def write(self, data: bytes) -> None:
        try:
            self._output.write(data)
            self._output.flush()
        except (OSError, ValueError):
            self.close()

    def close(self) -> None:
        self.ended.set()
        with contextlib.suppress(OSError):
            self._output.close()

    def refuse(self, request_id: int | str | None, code: int, message: str) -> None:
        reply: Json = {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
        body = json.dumps(reply).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _read(self, loop: asyncio.AbstractEventLoop, on_message: Callable[[object], None]) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            while True:
                try:
                    message = json.loads(self._frame())
                except (EOFError, OSError):
                    break
                except (ValueError, RecursionError) as error:
                    problem = f"The message cannot be parsed: {error}."
                    loop.call_soon_threadsafe(self.refuse, None, ErrorCodes.ParseError, problem)
                else:
                    loop.call_soon_threadsafe(on_message, message)
            loop.call_soon_threadsafe(self.ended.set)

    def _frame(self) -> bytes:
        length, has_headers = None, False
        while (line := self._input.readline(limits.FRAME_BYTES)).strip() or (line and not has_headers):
            has_headers = has_headers or bool(line.strip())
            if found := _LENGTH.search(line):
                length = int(found[1])
        if not line:
            raise EOFError
        if length is None:
            raise ValueError("it has no Content-Length")
        if length > limits.FRAME_BYTES:
            raise ValueError(f"it is over the limit of {limits.FRAME_BYTES:,} bytes")
        return self._input.read(length)
