"""Bytes to text."""

from charset_normalizer import from_bytes


def decode(data: bytes) -> str | None:
    """None if it is not text. The library's defaults misread some source files, and Windows-1252."""
    decoded = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=1.0,
        steps=1,
        chunk_size=64,
        preemptive_behaviour=False,
    ).best()
    return None if decoded is None else str(decoded).removeprefix("\ufeff")
