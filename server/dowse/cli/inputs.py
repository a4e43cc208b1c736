"""A diff or a trace, from a file or a pipe."""

import os
import sys

from dowse.api import limits
from dowse.core.errors import DowseError

_MOST_BYTES_PER_CHARACTER = 4


def read_input(source: str, what: str) -> str:
    """`-` is stdin. Reading stops at the limit, so an endless pipe is refused too."""
    most = limits.INPUT_CHARACTERS * _MOST_BYTES_PER_CHARACTER
    if source != "-":
        with open(os.path.expanduser(source), "rb") as file:
            data = file.read(most + 1)
    elif hasattr(sys.stdin, "buffer"):
        data = sys.stdin.buffer.read(most + 1)
    else:
        raise DowseError(f"There is no stdin to read the {what} from.")
    if len(data) > most or len(text := _decoded(data, what)) > limits.INPUT_CHARACTERS:
        raise DowseError(f"The {what} is over the limit of 1 MB ({limits.INPUT_CHARACTERS:,} characters).")
    return text


def _decoded(data: bytes, what: str) -> str:
    from dowse.core.decoding import decode  # Too slow an import for the other commands.

    if (text := decode(data)) is None:
        raise DowseError(f"The {what} is not text.")
    return text
