"""The tokens sent to endpoints today, counted on disk so that a restart forgets none."""

from datetime import UTC, datetime

import msgspec
from filelock import FileLock

from dowse.core import places, sharing


class _Usage(msgspec.Struct):
    day: str
    tokens: int = 0
    format: int = 1


def estimate_tokens(texts: list[str]) -> int:
    """On the high side: English takes about four bytes a token."""
    return sum(2 + len(text.encode()) // 3 for text in texts)


class Budget:
    def __init__(self, most: int) -> None:
        self.most = most
        self._file = places.make_private(places.data_folder()) / "endpoint-usage.json"

    def spent(self) -> int:
        return self._read().tokens

    def reserve(self, tokens: int) -> bool:
        return self._add(tokens, self.most)

    def correct(self, tokens: int) -> None:
        if tokens:
            self._add(tokens, float("inf"))

    def _add(self, tokens: int, most: float) -> bool:
        with FileLock(self._file.with_suffix(".lock")):
            usage = self._read()
            usage.tokens = max(0, usage.tokens + tokens)
            if fits := usage.tokens <= most:
                places.write_whole(self._file, msgspec.json.encode(usage))
            return fits

    def _read(self) -> _Usage:
        today = datetime.now(UTC).date().isoformat()
        try:
            usage = msgspec.json.decode(sharing.read_whole(self._file), type=_Usage)
        except (FileNotFoundError, msgspec.DecodeError):
            return _Usage(today)
        return usage if usage.day == today else _Usage(today)
