"""Sending files to the workers that parse them, so that no one file can stop the rest."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from dowse.core.errors import DowseError
from dowse.index.occurrences import FAILED, Packed
from dowse.index.segment import IndexedFile, Segment
from dowse.index.snapshot import Snapshot, View
from dowse.sources.reading import Refusal, Source
from dowse.workers.pool import Pool, WorkError

# So much is parsed in a moment, by a worker that is not niced.
PROMPT_BYTES = 300_000
_BATCH_BYTES = 1_500_000
_BATCH_FILES = 400
_SECONDS = 120
_SECONDS_FOR_ONE = 30
_FACTS_SECONDS = 20
_FACTS = "dowse.extract.occurrences.facts"

Parsed = TypeVar("Parsed")

log = logging.getLogger(__name__)


class Parser:
    """Each method blocks until a worker is done. It raises only if workers fail whatever they are given."""

    def __init__(self, prompt: Pool, bulk: Pool) -> None:
        self._prompt, self._bulk = prompt, bulk

    def buffer(self, path: str, source: Source | Refusal) -> View:
        try:
            return _build(self._prompt, "index_buffer", path, source)
        except WorkError:
            _require_worker(self._prompt)
            return _build(self._prompt, "index_text", path, source, False)

    def files(self, root: Path, paths: list[str], is_bulk: bool, paragraphs: bool) -> list[View]:
        """With `paragraphs`, as for a library, docs are cut finer. Files that have gone are left out."""
        pool, views = self._bulk if is_bulk else self._prompt, []

        def build(part: list[str]) -> View:
            seconds = _SECONDS if part[1:] else _SECONDS_FOR_ONE
            return _build(pool, "index_files", root, part, True, paragraphs, seconds=seconds)

        for part, view in _isolating(pool, build, paths):
            views.append(view or _unparsed(pool, root, part[0]))
        return views

    def facts(self, snapshot: Snapshot, places: list[IndexedFile], is_bulk: bool) -> list[Packed | None]:
        """Each file's packed facts, or `FAILED`, or None if it has moved on."""
        pool, found = self._bulk if is_bulk else self._prompt, dict[str, Packed | None]()
        texts = {place.path: snapshot.buffers[place.segment] for place in places if place.segment in snapshot.buffers}
        hashes = {place.path: place.content_hash for place in places if place.path not in texts}

        def read(part: list[str]) -> Any:
            if part[0] in texts:
                return [pool.run(f"{_FACTS}_of_text", part[0], texts[part[0]], seconds=_FACTS_SECONDS)]
            wanted = {path: hashes[path] for path in part}
            return pool.run(f"{_FACTS}_of_files", snapshot.root, wanted, seconds=_FACTS_SECONDS)

        for paths in filter(None, [list(hashes), *([path] for path in texts)]):
            for part, packed in _isolating(pool, read, paths):
                found.update(zip(part, packed or [FAILED], strict=True))
        return [found[place.path] for place in places]


def is_small(sizes: dict[str, int]) -> bool:
    return sum(sizes.values()) <= PROMPT_BYTES and len(sizes) <= _BATCH_FILES


def batches(sizes: dict[str, int], workers: int) -> Iterator[list[str]]:
    """The paths in batches that shrink towards the end, so that the workers finish together."""
    left, batch, held = sum(sizes.values()), [], 0
    for path in sorted(sizes):
        batch.append(path)
        held += sizes[path]
        if held >= min(_BATCH_BYTES, max(left // (2 * workers), _BATCH_BYTES // 12)) or len(batch) >= _BATCH_FILES:
            yield batch
            left, batch, held = left - held, [], 0
    if batch:
        yield batch


def _build(pool: Pool, function: str, *arguments: object, seconds: float = _SECONDS_FOR_ONE) -> View:
    return View.whole(Segment.from_bytes(pool.run(f"dowse.extract.builder.{function}", *arguments, seconds=seconds)))


def _isolating(
    pool: Pool, parse: Callable[[list[str]], Parsed], paths: list[str]
) -> Iterator[tuple[list[str], Parsed | None]]:
    """Parts of the paths, in order, each with its result. A part that fails is halved, down to the file at fault."""
    try:
        yield paths, parse(paths)
    except WorkError:
        _require_worker(pool)
        if half := len(paths) // 2:
            yield from _isolating(pool, parse, paths[:half])
            yield from _isolating(pool, parse, paths[half:])
        else:
            yield paths, None


def _require_worker(pool: Pool) -> None:
    """Raises unless a worker can parse a harmless file, since no other file is to blame then."""
    try:
        pool.run(f"{_FACTS}_of_text", "trial.py", "trial()\n", seconds=_SECONDS_FOR_ONE)
    except WorkError as error:
        raise DowseError(f"Code cannot be parsed, since the worker fails: {str(error)[:200]}.") from error


def _unparsed(pool: Pool, root: Path, path: str) -> View:
    log.warning("A file could not be parsed.")
    try:
        return _build(pool, "index_files", root, [path], False)
    except WorkError:
        return _build(pool, "index_refusal", path, "Dowse failed on it")
