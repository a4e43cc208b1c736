"""Each file's facts about calls, by content. They are parsed when first needed, so no search ever waits for them."""

import threading
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import msgspec
from cachetools import LRUCache, TTLCache

from dowse.extract.facts import Facts
from dowse.host.parsing import Parser
from dowse.index.segment import IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.query.context import FactsOrGap

_BATCH_FILES = 24
_WORKERS = 2
_PACKED_BYTES = 150_000_000
_UNPACKED_BYTES = 4_000_000
# A file that hangs its grammar must not cost every query that wait.
_FAILURE_SECONDS = 60

# A content hash, and a file's ending, which with the content chooses the grammar.
Key = tuple[int, str]


def _key(place: IndexedFile) -> Key:
    return place.content_hash, place.path.rpartition(".")[2]


class FactsCache:
    """A cache only: a request holds what it has asked for, and loses nothing when this forgets it."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._lock = threading.Lock()
        self._executor = ThreadPoolExecutor(_WORKERS, "facts")
        self._decoder = msgspec.msgpack.Decoder(Facts)
        self._packed = LRUCache[Key, bytes](_PACKED_BYTES, len)
        self._unpacked = LRUCache[Key, tuple[Facts, int]](_UNPACKED_BYTES, lambda kept: min(kept[1], _UNPACKED_BYTES))
        self._failed: TTLCache[Key, bool] = TTLCache(10_000, _FAILURE_SECONDS)

    def clear(self) -> None:
        with self._lock:
            for cache in (self._packed, self._unpacked, self._failed):
                cache.clear()

    def facts(self, snapshot: Snapshot, places: list[IndexedFile], check: Callable[[], None]) -> list[FactsOrGap]:
        def load(batch: list[IndexedFile]) -> list[FactsOrGap]:
            check()
            return [self._unpacked_from(*pair) for pair in zip(batch, self._parse(snapshot, batch), strict=True)]

        found = {place: self._recall(place) for place in places}
        parts = self.batches([place for place, facts in found.items() if facts is None], _WORKERS)
        # A few at a time, so that another request's are not queued behind them all.
        for start in range(0, len(parts), 4 * _WORKERS):
            group = parts[start : start + 4 * _WORKERS]
            for batch, loaded in zip(group, self._executor.map(load, group), strict=True):
                found.update(zip(batch, loaded, strict=True))
        return [found[place] or "failed" for place in places]

    def prefetch(self, snapshot: Snapshot, batch: list[IndexedFile]) -> None:
        with self._lock:
            lacking = [place for place in batch if _key(place) not in self._packed]
        self._parse(snapshot, lacking, is_bulk=True)

    @staticmethod
    def batches(places: Iterable[IndexedFile], workers: int) -> list[list[IndexedFile]]:
        wanted = list(filter(_has_facts, places))
        size = min(_BATCH_FILES, len(wanted) // workers + 1)
        return [wanted[start : start + size] for start in range(0, len(wanted), size)]

    def _recall(self, place: IndexedFile) -> FactsOrGap | None:
        if not _has_facts(place):
            return Facts()
        with self._lock:
            if kept := self._unpacked.get(key := _key(place)):
                return kept[0]
            if (packed := self._packed.get(key)) is None:
                return "failed" if key in self._failed else None
        return self._unpacked_from(place, zlib.decompress(packed))

    def _unpacked_from(self, place: IndexedFile, data: bytes | None) -> FactsOrGap:
        if not data:
            return "stale" if data is None else "failed"
        facts = self._decoder.decode(data)
        with self._lock:
            self._unpacked[_key(place)] = facts, len(data)
        return facts if facts.is_whole else "failed"

    def _parse(self, snapshot: Snapshot, batch: list[IndexedFile], is_bulk: bool = False) -> list[bytes | None]:
        """Each file's encoded facts: empty if parsing it failed, and None if it has moved on."""
        saved = [place.path for place in batch if place.segment not in snapshot.buffers]
        parsed, found = iter(self._parser.facts(snapshot.root, saved, is_bulk) if saved else ()), []
        for place in batch:
            data: bytes | None
            if place.segment in snapshot.buffers:
                data = self._parser.facts_of_text(place.path, snapshot.buffers[place.segment]) or b""
            else:
                content_hash, data = next(parsed)
                data = data if not data or content_hash == place.content_hash else None
            packed = zlib.compress(data, 1) if data else None
            with self._lock:
                if packed:
                    self._packed[_key(place)] = packed
                elif data is not None:
                    self._failed[_key(place)] = True
            found.append(data)
        return found


def _has_facts(place: IndexedFile) -> bool:
    return bool(place.content_hash) and place.is_code
