"""A host in the tests' own process."""

import contextlib

import msgspec
import psutil

from dowse.client.protocol import Identity
from dowse.core.settings import SettingsFile
from dowse.daemon.dispatcher import Dispatcher
from dowse.host.buffers import Draft
from dowse.host.host import Host
from dowse.host.request import Request
from dowse.sources.access import Access
from support import Asking, has_ended, write


class InProcess(Asking):
    """A real host, with its workers, in this process: it restarts quickly, and its limits can be lowered."""

    def __init__(self, home):
        self.home = home
        self.name, self.roots = "test", None
        self.progress, self.requests = [], []
        self.core, self.dispatcher = Host(SettingsFile()), Dispatcher()

    @property
    def shared(self):
        return self.core.shared

    @property
    def pools(self):
        return {"prompt": self.shared.prompt, "bulk": self.shared.bulk, "store": self.shared.store.pool}

    def take_on(self, spare_workers):
        for name, pool in self.pools.items():
            with pool._changed:
                pool._idle += spare_workers.pop(name, [])

    def close(self, spare_workers):
        """Leaves its idle workers for the next host, since starting them is most of a small test's time."""
        self.shared.store.flush()
        for name, pool in self.pools.items():
            with pool._changed:
                spare_workers[name], pool._idle = pool._idle, []
        self.core.close()

    def call(self, operation, arguments, options):
        access = Access(Identity(self.name, self.roots), self.core.root_of, self.core.gate_of)
        self.requests.append(request := Request(self.core, access, self, options, self.progress.append))
        request.token.allow(90)
        return msgspec.to_builtins(self.dispatcher.answer(request, operation, arguments))

    def published(self, root):
        return self.core.published.loaded[root].status

    def notice(self, root, *paths):
        """Tells of changes as the watcher would."""
        workspace = self.core.published.loaded[root].workspace
        self.core.ask(lambda _: workspace.notice(set(paths)))

    def open_file(self, file, unsaved=None):
        draft = unsaved and Draft(self, file, unsaved, 1, None)
        self.core.ask(lambda state: state.buffers.set(self, file, draft))

    def configure(self, settings):
        write(self.home, {"config.toml": settings})

    def restart(self, meanwhile=lambda: None):
        self.core.close()
        meanwhile()
        self.core = Host(SettingsFile())

    def workers(self, kind):
        found = []
        for child in psutil.Process().children():
            with contextlib.suppress(psutil.Error):
                found += [child] if child.cmdline()[-2:] == ["dowse.workers", kind] and not has_ended(child) else []
        return found
