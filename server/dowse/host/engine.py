"""All the workspaces that are loaded, and what they share."""

import contextlib
import ctypes
import gc
import logging
import sys
import threading
import time
from pathlib import Path

from dowse.api.arguments import Json
from dowse.core.settings import SettingsFile
from dowse.host import pruning, status
from dowse.host.activity import Activity
from dowse.host.buffers import Buffers
from dowse.host.embedder import Embedder
from dowse.host.facts_cache import FactsCache
from dowse.host.library_indexes import LibraryIndexes
from dowse.host.parsing import Parser
from dowse.host.workspace import Workspace
from dowse.index.folder import IndexFolder
from dowse.sources.roots import find_root
from dowse.workers.pool import Pool

_TYPING_PAUSE_SECONDS = 0.3
_BUFFER_TEXTS_AT_ONCE = 8
_BULK_IDLE_SECONDS = 5
_STORE_IDLE_SECONDS = 120
_PROMPT_IDLE_SECONDS = 600

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, settings: SettingsFile) -> None:
        self.settings = settings
        self._applied = settings.current()
        self.activity = Activity()
        self._prompt = Pool(lambda: 2, background=False)
        self._bulk = Pool(lambda: settings.current().indexing.threads, background=True)
        self.parser = Parser(self._prompt, self._bulk)
        self.facts = FactsCache(self._prompt, self._bulk)
        self.libraries = LibraryIndexes(self.parser, self.activity)
        self.buffers = Buffers(self.parser)
        self.embedder = Embedder(self.workspaces, settings, self.activity, self.buffers, self._bulk)
        self._lock = threading.RLock()
        self._loaded: dict[Path, Workspace] = {}
        self._roots = {Path(record.root) for shelf in IndexFolder.each() if (record := shelf.record())}
        self._typed = threading.Event()
        self._closed = self._has_unloaded = False
        self._embeds_buffers_with: object = None
        if self._roots:
            self.embedder.models.want()
        threading.Thread(target=self.activity.wait, args=[self._advance], daemon=True, name="scheduler").start()
        threading.Thread(target=self._follow_typing, daemon=True, name="buffers").start()

    def workspaces(self) -> list[Workspace]:
        return [*self._loaded.values(), *self.libraries.workspaces()]

    def roots(self) -> list[Path]:
        return sorted(self._roots.copy())

    def root_of(self, path: Path) -> Path:
        return find_root(path, self._roots.copy())

    def loaded(self, root: Path) -> Workspace | None:
        return self._loaded.get(root)

    def open(self, root: Path, embeds: bool = True) -> Workspace:
        """Unless `embeds`, a workspace that nobody else has asked for gets only the vectors of its quota."""
        # Without the lock if possible, since clearing another workspace holds it until that one's parser is done.
        if (workspace := self._loaded.get(root)) is None:
            with self._lock:
                if root not in self._loaded:
                    if not embeds:
                        self.embedder.quotas.impose(root)
                    self._loaded[root] = Workspace(root, self.parser, self.activity)
                    self._roots.add(root)
                workspace = self._loaded[root]
        if embeds and self.embedder.quotas.lift(root):
            self.activity.announce()
        workspace.use()
        return workspace

    def index_of(self, root: Path) -> Json:
        """The `index` part of a reply."""
        if workspace := self.loaded(root):
            return status.live(workspace, self.embedder)
        return status.at_rest(root, IndexFolder.of(root).record(), self.embedder)

    def notes_on(self, index: Json) -> list[str]:
        if workspace := self.loaded(root := Path(index["root"])):
            return status.notes(workspace, self.embedder, index)
        return status.notes_at_rest(IndexFolder.of(root).record(), self.embedder)

    def clear(self, root: Path) -> None:
        with self._lock:
            self._unload(root)
            self._roots.discard(root)
            IndexFolder.of(root).remove()
        self.activity.announce()

    def prune(self) -> tuple[list[Path], int | None]:
        """Drop the workspaces whose folders have gone, and every vector that no other uses."""
        vanished = [root for root in self.roots() if not root.is_dir()]
        for root in vanished:
            self.clear(root)
        with self._lock:
            in_use = [workspace.shelf.folder for workspace in self.workspaces()]
            for shelf in IndexFolder.each():
                if shelf.folder not in in_use and not shelf.record():
                    shelf.remove()
        return vanished, pruning.drop_unused(self.embedder.vault, self.workspaces())

    def apply_settings(self) -> None:
        if (current := self.settings.current()) is not self._applied:
            self._applied = current
            self.embedder.check_power()
            self._advance()
            self.activity.announce()

    def buffers_changed(self) -> None:
        self._typed.set()

    def is_working(self) -> bool:
        return not self.embedder.is_resting or not all(workspace.is_level for workspace in self.workspaces())

    def settle(self) -> None:
        """After a build, end its workers at once."""
        if not self.is_working():
            self._bulk.rest()
            _release_memory()

    def upkeep(self, followed: set[Path]) -> None:
        """Give back what idleness has made needless."""
        self.embedder.check_power()
        self.activity.announce()
        self._bulk.rest(_BULK_IDLE_SECONDS)
        self._prompt.rest(_PROMPT_IDLE_SECONDS)
        self.embedder.vault.pool.rest(_STORE_IDLE_SECONDS)
        self.embedder.team.rest(_STORE_IDLE_SECONDS)
        pruning.trim(self.embedder.vault, self.workspaces())
        if self.is_working():
            return
        idle_since = time.monotonic() - 60 * self.settings.current().daemon.idle_minutes
        self.libraries.unload_idle(idle_since)
        with self._lock:
            idle = [root for root, each in self._loaded.items() if each.used_at < idle_since and root not in followed]
            for root in idle:
                self._unload(root)
        if self._has_unloaded:
            # A workspace and its watcher refer to each other, and an idle process never collects by itself.
            gc.collect()
            # Once more next time, when the threads of those just unloaded have ended.
            self._has_unloaded = bool(idle)
        _release_memory()

    def close(self) -> None:
        self._closed = True
        # First, or a half-done build would be recorded as being as complete as it can get.
        for workspace in self.workspaces():
            workspace.closed = True
        self.embedder.failure = "The daemon is stopping."
        self._bulk.close()
        self._prompt.close()
        for workspace in self.workspaces():
            workspace.close()
        self.embedder.team.close()
        self.embedder.vault.flush()
        self.embedder.vault.pool.close()

    def _unload(self, root: Path) -> None:
        if workspace := self._loaded.pop(root, None):
            workspace.close()
            self.embedder.quotas.lift(root)
            self.facts.clear()
            self._has_unloaded = True

    def _advance(self) -> bool:
        if not self._closed:
            try:
                for workspace in self.workspaces():
                    status.note_completion(workspace, self.embedder)
                self.embedder.advance()
                self._revisit_buffers()
            except Exception:
                log.exception("Scheduling failed.")
        return self._closed

    def _revisit_buffers(self) -> None:
        """Buffers need vectors without a keystroke too: when a model or a workspace arrives, or a pause ends."""
        model, ready = self.embedder.models.model, [each.root for each in self.workspaces() if each.keyword_ready]
        means = model and model.fingerprint, self.embedder.paused_by_user, ready
        if means != self._embeds_buffers_with:
            self._embeds_buffers_with = means
            self.buffers_changed()

    def _follow_typing(self) -> None:
        """Parse and embed buffers in the pauses, so that a request finds that done."""
        while self._typed.wait():
            self._typed.clear()
            time.sleep(_TYPING_PAUSE_SECONDS)
            self.activity.announce()
            self._index_buffers()

    def _index_buffers(self) -> None:
        for workspace in list(self._loaded.values()):
            try:
                while not self._typed.is_set() and not self._closed:
                    drafts = self.buffers.every_draft(workspace)
                    if not self.embedder.embed_buffers(workspace, drafts, _BUFFER_TEXTS_AT_ONCE):
                        break
            except Exception:
                log.exception("A buffer of workspace %s could not be indexed.", workspace.id)


def _release_memory() -> None:
    """glibc keeps what is freed unless it is asked."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
