"""A query's way to facts: from the snapshot's occurrences, or else from a worker, and decoded once for many queries."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import msgspec
from cachetools import LRUCache, TTLCache

from dowse.extract.facts import Facts
from dowse.host.parsing import Parser
from dowse.index import occurrences
from dowse.index.occurrences import Packed
from dowse.index.segment import IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.query.context import FactsOrGap

_BATCH_FILES = 24
_WORKERS = 2
# Of the encoded records. Decoded, they take about ten times as much.
_CACHED_BYTES = 4_000_000
# A file that hangs its grammar must not cost every query that wait.
_FAILURE_SECONDS = 60

# A content hash, and a file's name, which with the content chooses the grammar and what is masked.
Key = tuple[int, str]


def _key(place: IndexedFile) -> Key:
    return place.content_hash, place.path.rpartition("/")[2]


class FactsCache:
    """A cache only: a request holds what it has asked for, and loses nothing when this forgets it."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._lock = threading.Lock()
        self._executor = ThreadPoolExecutor(_WORKERS, "facts")
        self._decoder = msgspec.msgpack.Decoder(Facts)
        self._decoded = LRUCache[Key, tuple[Facts, int]](_CACHED_BYTES, lambda kept: min(kept[1], _CACHED_BYTES))
        self._failed: TTLCache[Key, bool] = TTLCache(10_000, _FAILURE_SECONDS)

    def clear(self) -> None:
        with self._lock:
            self._decoded.clear()
            self._failed.clear()

    def facts(self, snapshot: Snapshot, places: list[IndexedFile], check: Callable[[], None]) -> list[FactsOrGap]:
        def parse(batch: list[IndexedFile]) -> list[FactsOrGap]:
            check()
            return [self._decode(*pair) for pair in zip(batch, self._parser.facts(snapshot, batch, False), strict=True)]

        found = {place: self._at_hand(snapshot, place, check) for place in places}
        lacking = [place for place, facts in found.items() if facts is None]
        size = min(_BATCH_FILES, len(lacking) // _WORKERS + 1)
        batches = [lacking[start : start + size] for start in range(0, len(lacking), size)]
        # A few at a time, so that another request's are not queued behind them all.
        for start in range(0, len(batches), 4 * _WORKERS):
            group = batches[start : start + 4 * _WORKERS]
            for batch, parsed in zip(group, self._executor.map(parse, group), strict=True):
                found.update(zip(batch, parsed, strict=True))
        return [found[place] or "failed" for place in places]

    def _at_hand(self, snapshot: Snapshot, place: IndexedFile, check: Callable[[], None]) -> FactsOrGap | None:
        check()
        if not place.segment.code_files[place.file]:
            return Facts()
        with self._lock:
            kept, has_failed = self._decoded.get(key := _key(place)), key in self._failed
        if kept:
            return kept[0]
        if packed := snapshot.occurrences_of(place):
            return self._decode(place, packed)
        return "failed" if has_failed else None

    def _decode(self, place: IndexedFile, packed: Packed | None) -> FactsOrGap:
        if packed is None:
            return "stale"
        if not packed:
            with self._lock:
                self._failed[_key(place)] = True
            return "failed"
        facts = self._decoder.decode(record := occurrences.unpack(packed))
        with self._lock:
            self._decoded[_key(place)] = facts, len(record)
        return facts
