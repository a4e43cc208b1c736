"""The daemon's life: accept clients, keep house, and exit when asked or when idle."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time

from dowse import __version__
from dowse.client import transport
from dowse.client.protocol import FromClient
from dowse.client.transport import Channel
from dowse.core.settings import SettingsFile
from dowse.daemon.connection import Connection
from dowse.daemon.dispatcher import Dispatcher
from dowse.daemon.logs import start_logging
from dowse.host.host import Host

_UPKEEP_SECONDS = 10
_SHORTEST_IDLE_SECONDS = 1
# A query gives up the interpreter at each system call, and must get it back soon from background work.
_SWITCH_SECONDS = 0.0005

log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, listener: socket.socket, token: str) -> None:
        self._listener, self._token = listener, token
        self._settings = SettingsFile()
        start_logging(self._settings)
        self._host, self._dispatcher = Host(self._settings), Dispatcher()
        self._connections: set[Connection] = set()
        self._latecomers: list[socket.socket] = []
        self._stopping = threading.Event()
        self._used_at = time.monotonic()

    def serve(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        # What is imported by now lives for ever, and a collection that walks it would stall a query.
        gc.freeze()
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        log.info("Dowse %s started as process %d.", __version__, os.getpid())
        threading.Thread(target=self._accept, daemon=True, name="listener").start()
        while not self._stopping.wait(min(_UPKEEP_SECONDS, self._idle_seconds() / 2)):
            if not transport.is_published(self._token):
                # The state folder was deleted, so no new client can find this daemon, and another may own it by now.
                return
            connections = list(self._connections)
            self._host.upkeep({root for connection in connections for root in connection.followed_roots()})
            if connections or self._host.is_working():
                self._used_at = time.monotonic()
            elif time.monotonic() - self._used_at > self._idle_seconds():
                break
        # The address stays until the end, so that a new client waits here rather than start a rival.
        self._stopping.set()
        for connection in list(self._connections):
            connection.hang_up()
        self._host.close()
        transport.withdraw()
        log.info("Stopped.")

    def _idle_seconds(self) -> float:
        return max(_SHORTEST_IDLE_SECONDS, 60 * self._settings.current().daemon.idle_minutes)

    def _accept(self) -> None:
        while True:
            try:
                accepted, _ = self._listener.accept()
            except OSError:
                time.sleep(0.1)
            else:
                threading.Thread(target=self._converse, args=[accepted], daemon=True, name="connection").start()

    def _converse(self, accepted: socket.socket) -> None:
        if self._stopping.is_set():
            self._latecomers.append(accepted)
            return
        connection = Connection(Channel(accepted, FromClient), self._host, self._dispatcher, self._stopping.set)
        self._connections.add(connection)
        try:
            connection.serve(self._token, os.getpid())
        finally:
            self._connections.discard(connection)
            self._used_at = time.monotonic()
