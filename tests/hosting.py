"""An engine in the tests' own process."""

import psutil

from dowse.api.operations import OPERATIONS
from dowse.client.protocol import Identity
from dowse.core.settings import SettingsFile
from dowse.daemon.call import Call
from dowse.daemon.handlers import HANDLERS
from dowse.host.activity import CancellationToken
from dowse.host.engine import Engine
from dowse.sources.access import Access
from support import Asking, write


class Host(Asking):
    """A real engine, with its workers, in this process: it restarts quickly, and its limits can be lowered."""

    def __init__(self, home):
        self.home = home
        self.roots = None
        self.progress = []
        self.engine = Engine(SettingsFile())

    def call(self, operation, arguments, options):
        ticket = CancellationToken()
        ticket.allow(90)
        access = Access(Identity("test", self.roots), self.engine.root_of)
        self.engine.apply_settings()
        call = Call(self.engine, access, self, options, ticket, self.progress.append)
        return HANDLERS[operation](call, OPERATIONS[operation].check(arguments))

    def configure(self, settings):
        write(self.home, {"config.toml": settings})

    def restart(self, meanwhile=lambda: None):
        self.engine.close()
        meanwhile()
        self.engine = Engine(SettingsFile())

    def workers(self, kind):
        found = []
        for child in psutil.Process().children():
            try:
                found += [child] if child.cmdline()[-2:] == ["dowse.workers", kind] else []
            except psutil.Error:
                continue
        return found
