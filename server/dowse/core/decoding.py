"""Bytes to text."""

from charset_normalizer import from_bytes

_PREFERRED = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str | None:
    """None if it is not text."""
    readings = from_bytes(
        data, cp_isolation=_PREFERRED, threshold=float("inf"), steps=1, chunk_size=64, preemptive_behaviour=False
    )
    # The library's own choice takes UTF-8 with invisible characters for Windows-1252, which would hide them.
    best = min(readings, key=lambda reading: _PREFERRED.index(reading.encoding), default=None)
    return None if best is None else str(best).removeprefix("\ufeff")
