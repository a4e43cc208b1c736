"""Each file's facts about calls, by content. They are parsed when first needed, so no search ever waits for them."""

import contextlib
import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import msgspec

from dowse.extract.facts import Facts
from dowse.host.workspace import Workspace
from dowse.index.segment import IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.languages.table import has_calls
from dowse.workers.pool import Pool, WorkError

_BATCH_FILES = 24
_SECONDS = 60
_PACKED_BYTES = 150_000_000
_UNPACKED_BYTES = 4_000_000
_NO_FACTS = Facts()

# A content hash and a file's ending, which chooses the grammar.
Key = tuple[int, str]


def _key(place: IndexedFile) -> Key:
    return place.content_hash, place.path.rpartition(".")[2]


class _Recent(OrderedDict[Key, tuple[int, object]]):
    """Forgets what was used longest ago, once it holds more than its size."""

    def __init__(self, size: int) -> None:
        self._room = size

    def recall(self, key: Key) -> object:
        if key in self:
            self.move_to_end(key)
            return self[key][1]
        return None

    def keep(self, key: Key, value: object, size: int) -> None:
        self._room += self.pop(key, (0, None))[0] - size
        self[key] = size, value
        while self._room < 0 and len(self) > 1:
            self._room += self.popitem(last=False)[1][0]


class FactsCache:
    def __init__(self, prompt: Pool, bulk: Pool) -> None:
        self._prompt, self._bulk = prompt, bulk
        self._lock = threading.Lock()
        self._decoder = msgspec.msgpack.Decoder(Facts)
        self.clear()

    def clear(self) -> None:
        with self._lock:
            self._packed, self._unpacked = _Recent(_PACKED_BYTES), _Recent(_UNPACKED_BYTES)
            self._warmed: set[str] = set()

    def facts(self, snapshot: Snapshot, places: list[IndexedFile], check: Callable[[], None]) -> list[Facts]:
        """A file that has moved on, or cannot be parsed, has none."""
        self._parse(self._prompt, snapshot, places, check)
        return [self._unpack(_key(place)) for place in places]

    def warm(self, workspace: Workspace) -> None:
        """Whoever asks one question of the graph will ask more, so parse the rest in the background."""

        def check() -> None:
            if workspace.closed:
                raise WorkError

        def parse_all() -> None:
            snapshot = workspace.catalog.snapshot
            with contextlib.suppress(WorkError):
                self._parse(self._bulk, snapshot, [place for view in snapshot.views for place in view.places()], check)

        if workspace.keyword_ready and workspace.id not in self._warmed:
            self._warmed.add(workspace.id)
            threading.Thread(target=parse_all, daemon=True, name="facts").start()

    def _unpack(self, key: Key) -> Facts:
        with self._lock:
            if isinstance(facts := self._unpacked.recall(key), Facts):
                return facts
            if not isinstance(packed := self._packed.recall(key), bytes):
                return _NO_FACTS
            facts = self._decoder.decode(data := zlib.decompress(packed))
            self._unpacked.keep(key, facts, len(data))
            return facts

    def _parse(self, pool: Pool, snapshot: Snapshot, places: list[IndexedFile], check: Callable[[], None]) -> None:
        def parse(batch: list[IndexedFile]) -> None:
            check()
            if batch := [place for place in batch if _key(place) not in self._packed]:
                self._parse_batch(pool, snapshot, batch)

        lacking = [place for place in places if _key(place) not in self._packed and has_calls(place.path)]
        for place in [place for place in lacking if place.segment in snapshot.buffers]:
            with contextlib.suppress(WorkError):
                text = snapshot.buffers[place.segment]
                self._keep(place, pool.run("dowse.extract.calls.facts_of_text", place.path, text, seconds=_SECONDS))
        on_disk = [place for place in lacking if place.segment not in snapshot.buffers and place.content_hash]
        if len(on_disk) == 1:
            parse(on_disk)
        elif on_disk:
            size = min(_BATCH_FILES, -(-len(on_disk) // pool.size()))
            with ThreadPoolExecutor(pool.size()) as executor:
                list(executor.map(parse, (on_disk[start : start + size] for start in range(0, len(on_disk), size))))

    def _parse_batch(self, pool: Pool, snapshot: Snapshot, batch: list[IndexedFile]) -> None:
        paths = [place.path for place in batch]
        try:
            found = pool.run("dowse.extract.calls.facts_of_files", snapshot.root, paths, seconds=_SECONDS)
        except WorkError:
            for place in batch:
                if len(batch) > 1:
                    self._parse_batch(pool, snapshot, [place])
                else:
                    self._keep(place, msgspec.msgpack.encode(_NO_FACTS))
        else:
            for place, parsed in zip(batch, found, strict=True):
                if parsed and parsed[0] == place.content_hash:
                    self._keep(place, parsed[1])

    def _keep(self, place: IndexedFile, data: bytes) -> None:
        packed = zlib.compress(data, 1)
        with self._lock:
            self._packed.keep(_key(place), packed, len(packed))
