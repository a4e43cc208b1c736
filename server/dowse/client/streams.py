"""A server's standard streams."""

import os
from typing import BinaryIO


def take_for_protocol() -> tuple[BinaryIO, BinaryIO]:
    """Moves stdin and stdout to private descriptors, so that whatever else prints lands on stderr."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # On Windows, a library that looks at stdin as it loads would wait for as long as a thread is reading that pipe.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return incoming, outgoing
