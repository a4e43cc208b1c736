"""A diff, a trace or a query, from a file or a pipe."""

import os
import sys

from dowse.api import limits
from dowse.cli.output import remark
from dowse.core.errors import DowseError

_MOST_BYTES_PER_CHARACTER = 4


def read_input(source: str, what: str, longest: int = limits.INPUT_CHARACTERS) -> str:
    """The text of a file, or of stdin for `-`. Reading stops at the limit, so an endless pipe is refused too."""
    from dowse.core.decoding import decode  # Too slow an import for the other commands.

    most = longest * _MOST_BYTES_PER_CHARACTER
    if source != "-":
        with open(os.path.expanduser(source), "rb") as file:
            data = file.read(most + 1)
    elif hasattr(sys.stdin, "buffer"):
        if sys.stdin.isatty():
            remark(f"Paste the {what}, then press {'Ctrl-Z and Enter' if sys.platform == 'win32' else 'Ctrl-D'}.")
        data = sys.stdin.buffer.read(most + 1)
    else:
        raise DowseError(f"There is no stdin to read the {what} from.")
    if len(data) > most or len((text := decode(data)) or "") > longest:
        size = f"1 MB ({longest:,} characters)" if longest == limits.INPUT_CHARACTERS else f"{longest:,} characters"
        raise DowseError(f"The {what} is over the limit of {size}.")
    if text is None:
        raise DowseError(f"The {what} is not text.")
    return text
