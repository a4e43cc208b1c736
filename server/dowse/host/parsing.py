"""Sending files to the workers that parse them, so that no one file can stop the rest."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from dowse.core.errors import DowseError
from dowse.index.segment import Segment
from dowse.index.snapshot import View
from dowse.sources.reading import Refusal, Source
from dowse.workers.pool import Pool, WorkError

# So much is parsed in a moment, by a worker that is not niced.
PROMPT_BYTES = 300_000
_BATCH_BYTES = 1_500_000
_BATCH_FILES = 400
_SECONDS = 120
_SECONDS_FOR_ONE = 30
_FACTS_SECONDS = 20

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

    def facts(self, root: Path, paths: list[str], is_bulk: bool) -> list[tuple[int, bytes | None]]:
        """Each file's content hash and encoded facts, which are empty if parsing failed and None if it has gone."""
        pool, found = self._bulk if is_bulk else self._prompt, list[tuple[int, bytes | None]]()

        def read(part: list[str]) -> Any:
            return pool.run("dowse.extract.occurrences.facts_of_files", root, part, seconds=_FACTS_SECONDS)

        for _, parsed in _isolating(pool, read, paths):
            found += [(0, b"")] if parsed is None else [each or (0, None) for each in parsed]
        return found

    def facts_of_text(self, path: str, text: str) -> bytes | None:
        def read(_: list[str]) -> Any:
            return self._prompt.run("dowse.extract.occurrences.facts_of_text", path, text, seconds=_FACTS_SECONDS)

        return next(_isolating(self._prompt, read, [path]))[1]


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
        pool.run("dowse.extract.occurrences.facts_of_text", "trial.py", "trial()\n", seconds=_SECONDS_FOR_ONE)
    except WorkError as error:
        raise DowseError(f"Code cannot be parsed, since the worker fails: {str(error)[:200]}.") from error


def _unparsed(pool: Pool, root: Path, path: str) -> View:
    log.warning("A file could not be parsed.")
    try:
        return _build(pool, "index_files", root, [path], False)
    except WorkError:
        return _build(pool, "index_refusal", path, "Dowse failed on it")
