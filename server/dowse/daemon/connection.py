"""One client's connection. Buffers are taken in as they arrive, so that a request sees every edit sent before it."""

import contextlib
import hmac
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from dowse import __version__
from dowse.api import limits
from dowse.api.arguments import Json
from dowse.api.operations import OPERATIONS
from dowse.client import builds, protocol
from dowse.client.protocol import Buffer, Cancel, Close, Failure, Hello, Identity, Progress, Request, Response, Stop
from dowse.client.transport import Channel, MalformedMessageError
from dowse.core import audit, places
from dowse.core.errors import CancelledError, DowseError
from dowse.daemon.call import Call
from dowse.daemon.handlers import HANDLERS
from dowse.host.activity import CancellationToken
from dowse.host.buffers import Draft
from dowse.host.engine import Engine
from dowse.index.folder import workspace_id
from dowse.sources.access import Access
from dowse.sources.reading import admit_text, read_text

_GREETING_SECONDS = 10
_REQUESTS_AT_ONCE = 8

log = logging.getLogger(__name__)


class Connection:
    def __init__(self, channel: Channel, engine: Engine, on_stop: Callable[[], None]) -> None:
        self._channel, self._engine, self._on_stop = channel, engine, on_stop
        self._access = Access(Identity("", roots=[]), engine.root_of)
        self._calls: dict[int, Call] = {}
        # The file behind each path that the client has open, which links and roots may no longer lead to.
        self._open_files: dict[str, Path] = {}
        self._executor = ThreadPoolExecutor(_REQUESTS_AT_ONCE, "request")

    def followed_roots(self) -> set[Path]:
        return {target.root for call in list(self._calls.values()) for target in call.targets}

    def hang_up(self) -> None:
        self._channel.hang_up()

    def serve(self, token: str, pid: int) -> None:
        try:
            if self._greet(token, pid):
                while message := self._channel.receive():
                    self._take(message)
        except DowseError as error:
            self._send(Failure(0, str(error)))
        finally:
            for call in list(self._calls.values()):
                call.ticket.cancelled = True
            self._engine.buffers.close(self)
            self._engine.activity.announce()
            self._executor.shutdown(wait=False)
            self._channel.close()

    def _greet(self, token: str, pid: int) -> bool:
        self._channel.socket.settimeout(_GREETING_SECONDS)
        if (hello := self._channel.receive()) is None:
            return False
        if not isinstance(hello, Hello) or not hmac.compare_digest(hello.token.encode(), token.encode()):
            raise MalformedMessageError("A connection must open with a greeting that holds the daemon's token.")
        self._channel.socket.settimeout(None)
        self._take(hello.identity)
        # A client of the same build has just looked at every file, which spares the daemon that.
        is_current = not builds.has_changed(quickly=hello.build == builds.LOADED)
        self._send(protocol.Welcome(protocol.PROTOCOL, __version__, pid, builds.LOADED if is_current else None))
        if not is_current:
            self._on_stop()
        elif hello.build:
            self._channel.start_heartbeat()
        return is_current

    def _take(self, message: protocol.Message) -> None:
        match message:
            case Request() | Buffer() if builds.has_changed(quickly=True):
                self._on_stop()  # The client sends it again, to the next daemon.
            case Request():
                self._accept(message)
            case Cancel() if call := self._calls.get(message.id):
                call.ticket.cancelled = True
                self._engine.activity.announce()
            case Buffer():
                # A stray file, outside the client's roots, starts nothing.
                with contextlib.suppress(DowseError):
                    self._set_buffer(message, self._access.locate(message.path))
            case Close():
                self._close_buffer(message.path)
            case Identity():
                self._access = Access(message, self._engine.root_of)
                for path in [path for path, file in self._open_files.items() if not self._access.holds(file)]:
                    self._close_buffer(path)
            case Stop():
                audit.record(audit.Entry(client=self._access.identity.name, tool="stop"))
                self._on_stop()

    def _set_buffer(self, message: Buffer, file: Path) -> None:
        if self._open_files.get(message.path, file) != file:
            self._close_buffer(message.path)
        self._open_files[message.path] = file
        draft = Draft(message.text, message.changed_ns, message.disk_ns)
        # A replay of a file that was only opened must not hide what has been written to it since.
        is_unsaved = message.edited or not (draft.is_overwritten(file) or _is_on_disk(file, message.text))
        self._engine.buffers.set(self, file, draft if is_unsaved else None)
        if not message.edited:
            self._look_at_disk(file)
        self._engine.buffers_changed()

    def _close_buffer(self, path: str) -> None:
        if file := self._open_files.pop(path, None):
            self._engine.buffers.close(self, file)
            self._look_at_disk(file)

    def _look_at_disk(self, file: Path) -> None:
        """The disk's text takes over, and the watcher may not have told of it yet."""
        for workspace in self._engine.workspaces():
            if workspace.root in file.parents:
                workspace.notice({file.relative_to(workspace.root).as_posix()})

    def _accept(self, request: Request) -> None:
        def send_progress(index: Json) -> None:
            self._send(Progress(request.id, index))

        call = Call(self._engine, self._access, self, request.options, CancellationToken(), send_progress)
        if len(self._calls) >= limits.WAITING_REQUESTS:
            self._record(request, call, "refused", 0, 0)
            self._send(Failure(request.id, f"Over {limits.WAITING_REQUESTS} requests of this client are waiting."))
            return
        self._calls[request.id] = call
        if request.operation == "follow":
            threading.Thread(target=self._answer, args=[request, call], daemon=True).start()
        else:
            self._executor.submit(self._answer, request, call)

    def _answer(self, request: Request, call: Call) -> None:
        started, count = time.perf_counter(), 0
        answer: Response | Failure
        try:
            answer, outcome = (
                Response(request.id, msgspec.Raw(msgspec.json.encode(body := self._run(request, call)))),
                "ok",
            )
            count = len(body["results"])
        except DowseError as error:
            answer = Failure(request.id, str(error).encode(errors="backslashreplace").decode())
            outcome = "cancelled" if isinstance(error, CancelledError) else "refused"
        except Exception as error:
            log.exception("%s failed.", request.operation)
            message = f"Dowse failed ({type(error).__name__}). Its log is {places.daemon_log()}."
            answer, outcome = Failure(request.id, message), "error"
        self._calls.pop(request.id, None)
        self._record(request, call, outcome, count, time.perf_counter() - started)
        try:
            self._send(answer)
        except DowseError as error:
            self._send(Failure(request.id, str(error)))

    def _run(self, request: Request, call: Call) -> Json:
        call.ticket.check()
        if (operation := OPERATIONS.get(request.operation)) is None:
            raise DowseError("The daemon does not know that operation.")
        if operation.writes and call.access.identity.read_only:
            raise DowseError(f"{operation.name} is refused, since this client is read-only.")
        if operation.is_global and call.access.is_confined:
            raise DowseError(f"{operation.name} is refused, since it reaches past this client's roots.")
        self._engine.apply_settings()
        return HANDLERS[operation.name](call, operation.check(request.arguments))

    def _record(self, request: Request, call: Call, outcome: str, count: int, seconds: float) -> None:
        root = call.targets[0].root if call.targets else None
        operation = OPERATIONS.get(request.operation)
        entry = audit.Entry(
            client=call.access.identity.name,
            tool=operation.name if operation else "unknown",
            workspace=workspace_id(root) if root else None,
            outcome=outcome,
            results=count,
            duration_ms=round(1000 * seconds, 1),
        )
        audit.record(entry, sync=bool(operation and operation.writes))
        if self._engine.settings.current().log.debug:
            log.debug("%s in %s: %s", entry.tool, root, outcome)

    def _send(self, message: protocol.Message) -> None:
        with contextlib.suppress(OSError):
            self._channel.send(message)


def _is_on_disk(file: Path, text: str) -> bool:
    saved = read_text(file.parent, file.name)
    return saved is not None and saved.content_hash == getattr(admit_text(file.name, text), "content_hash", None)
