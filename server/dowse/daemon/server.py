"""The daemon's life: accept clients, keep house, and exit when asked, idle or outdated."""

import contextlib
import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator

from dowse import __version__
from dowse.client import builds, transport
from dowse.client.protocol import FromClient
from dowse.client.transport import Channel
from dowse.core.settings import SettingsFile
from dowse.daemon.connection import Connection
from dowse.daemon.dispatcher import Dispatcher
from dowse.daemon.environment import SharedEnvironment
from dowse.daemon.logs import start_logging
from dowse.host.host import Host

_UPKEEP_SECONDS = 10
_SHORTEST_IDLE_SECONDS = 1
_ACCEPT_RETRY_SECONDS = 0.1
# A query gives up the interpreter at each system call, and must get it back soon from background work.
# Windows waits in whole milliseconds, so less than one would make every waiting thread spin.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0005

log = logging.getLogger(__name__)


@contextlib.contextmanager
def _surviving(task: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("%s failed.", task)


class Daemon:
    def __init__(self, listener: socket.socket, token: str) -> None:
        self._listener, self._token = listener, token
        self._settings = SettingsFile()
        start_logging(self._settings)
        self._host, self._dispatcher = Host(self._settings), Dispatcher()
        self._environment = SharedEnvironment(self._host.follow_environment)
        self._connections: set[Connection] = set()
        self._latecomers: list[socket.socket] = []
        self._stopping = threading.Event()
        self._used_at = time.monotonic()

    def serve(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        # What is imported by now lives for ever, and a collection that walks it would stall a query.
        gc.freeze()
        self._stop_on_sigterm()
        log.info("Dowse %s started as process %d.", __version__, os.getpid())
        threading.Thread(target=self._accept, daemon=True, name="listener").start()
        while not self._stopping.wait(min(_UPKEEP_SECONDS, self._idle_seconds() / 2)):
            with _surviving("Reading the daemon's address"):
                if not transport.is_published(self._token):
                    # No new client can find this daemon, and another may own the state folder by now.
                    log.info("Stopped, since the daemon's address was deleted.")
                    return
            if builds.has_changed():
                break
            connections = list(self._connections)
            with _surviving("Upkeep"):
                self._host.upkeep({root for connection in connections for root in connection.followed_roots()})
            with _surviving("Looking for work"):
                if connections or self._host.is_working():
                    self._used_at = time.monotonic()
                elif time.monotonic() - self._used_at > self._idle_seconds():
                    break
        self._stop()

    def _stop_on_sigterm(self) -> None:
        # A resumed process may get the signal on any thread, and a handler would wait for the main one to wake.
        receiver, sender = socket.socketpair()
        sender.setblocking(False)
        signal.set_wakeup_fd(sender.detach())
        signal.signal(signal.SIGTERM, lambda *_: None)

        def wait() -> None:
            receiver.recv(1)
            self._stopping.set()

        threading.Thread(target=wait, daemon=True, name="signals").start()

    def _stop(self) -> None:
        # The address stays until the end, so that a new client waits here rather than start a rival.
        self._stopping.set()
        for connection in list(self._connections):
            connection.hang_up()
        with _surviving("Saving"):
            self._host.close()
        with _surviving("Withdrawing the daemon's address"):
            transport.withdraw()
        log.info("Stopped, since its installation has changed." if builds.has_changed() else "Stopped.")

    def _idle_seconds(self) -> float:
        return max(_SHORTEST_IDLE_SECONDS, 60 * self._settings.current().daemon.idle_minutes)

    def _accept(self) -> None:
        is_failing = False
        while True:
            try:
                accepted, _ = self._listener.accept()
                threading.Thread(target=self._converse, args=[accepted], daemon=True, name="connection").start()
            except (OSError, RuntimeError):
                # Out of descriptors or threads. Clients wait in the backlog, and one line tells of the whole spell.
                if not is_failing:
                    log.exception("Accepting a client failed.")
                is_failing = True
                time.sleep(_ACCEPT_RETRY_SECONDS)
            else:
                is_failing = False

    def _converse(self, accepted: socket.socket) -> None:
        if self._stopping.is_set():
            self._latecomers.append(accepted)
            return
        channel = Channel(accepted, FromClient)
        connection = Connection(channel, self._host, self._dispatcher, self._environment, self._stopping.set)
        self._connections.add(connection)
        try:
            connection.serve(self._token, os.getpid())
        finally:
            self._connections.discard(connection)
            self._used_at = time.monotonic()
