"""Sending files to the workers that parse them, so that no one file can stop the rest."""

import logging
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from dowse.index.segment import Segment
from dowse.sources.reading import Refusal, Source
from dowse.workers.pool import Pool, WorkError

_BATCH_BYTES = 1_500_000
_BATCH_FILES = 400
_PROMPT_BYTES = 300_000
_SECONDS = 120
_SECONDS_FOR_ONE = 30

log = logging.getLogger(__name__)


class Parser:
    def __init__(self, prompt: Pool, bulk: Pool, paragraphs: bool = False) -> None:
        self._prompt, self._bulk, self._paragraphs = prompt, bulk, paragraphs

    def for_libraries(self) -> "Parser":
        """Questions about a library are answered by its docs, so those are cut finer."""
        return Parser(self._prompt, self._bulk, paragraphs=True)

    def buffer(self, path: str, source: Source | Refusal) -> Segment:
        try:
            return self._run(self._prompt, "index_buffer", path, source, seconds=_SECONDS_FOR_ONE)
        except WorkError:
            return self._run(self._prompt, "index_text", path, source, False, seconds=_SECONDS_FOR_ONE)

    def files(self, root: Path, sizes: dict[str, int]) -> Generator[tuple[list[str], list[Segment]], None, None]:
        """Each batch of paths with its segments, as they are done. Closing the iterator drops the rest."""
        if sum(sizes.values()) <= _PROMPT_BYTES and len(sizes) <= _BATCH_FILES:
            yield list(sizes), self._batch(self._prompt, root, list(sizes))
            return
        lanes = self._bulk.size()
        executor = ThreadPoolExecutor(lanes)
        try:
            running = {executor.submit(self._batch, self._bulk, root, paths): paths for paths in _batches(sizes, lanes)}
            for done in as_completed(running):
                yield running.pop(done), done.result()
        finally:
            executor.shutdown(wait=False, cancel_futures=True)

    def _batch(self, pool: Pool, root: Path, paths: list[str]) -> list[Segment]:
        try:
            seconds = _SECONDS if paths[1:] else _SECONDS_FOR_ONE
            return [self._run(pool, "index_files", root, paths, True, self._paragraphs, seconds=seconds)]
        except WorkError as error:
            if len(paths) > 1:
                half = len(paths) // 2
                return self._batch(pool, root, paths[:half]) + self._batch(pool, root, paths[half:])
            log.warning("A file could not be parsed, and is indexed by lines (%s).", type(error).__name__)
            return [self._run(pool, "index_files", root, paths, False, seconds=_SECONDS_FOR_ONE)]

    @staticmethod
    def _run(pool: Pool, function: str, *arguments: object, seconds: float) -> Segment:
        return Segment.from_bytes(pool.run(f"dowse.extract.builder.{function}", *arguments, seconds=seconds))


def _batches(sizes: dict[str, int], lanes: int) -> Iterator[list[str]]:
    """They shrink towards the end, so that the workers finish together."""
    left, batch, held = sum(sizes.values()), [], 0
    for path in sorted(sizes):
        batch.append(path)
        held += sizes[path]
        if held >= min(_BATCH_BYTES, max(left // (2 * lanes), _BATCH_BYTES // 12)) or len(batch) >= _BATCH_FILES:
            yield batch
            left, batch, held = left - held, [], 0
    if batch:
        yield batch
