"""The `dowse` process: whatever happens, it ends with an exit status and at most one message about why."""

import contextlib
import gc
import io
import os
import sys

from dowse.core.errors import DowseError
from dowse.core.text import visible_line

_FAILED = 2
_INTERRUPTED = 130


def main() -> int:
    _prepare_streams()
    try:
        status = _run(sys.argv[1:])
        if not sys.stdout.closed:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return 0  # The reader, such as `head`, has all that it wants.
    except DowseError as error:
        return _fail(str(error))
    except ImportError as error:
        return _fail(f"The installation is incomplete ({error}). Install Dowse again.")
    except OSError as error:
        return _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
    finally:
        _drop_unwritable_output()


def _run(words: list[str]) -> int:
    # Modules live until the end, so collecting among them, now or at exit, only delays the answer.
    gc.disable()
    # Imported here, so that Ctrl-C or a missing dependency during start-up is handled too.
    from dowse.cli.parsing import run

    gc.freeze()
    gc.enable()
    return run(words)


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _fail(message: str) -> int:
    with contextlib.suppress(OSError):
        try:
            from dowse.cli.output import output_to

            output_to(sys.stderr).line(f"dowse: {message}")
        except ImportError:  # The missing dependency may be what the message is about.
            print(f"dowse: {visible_line(message)}", file=sys.stderr)
    return _FAILED


def _drop_unwritable_output() -> None:
    """Discards output that cannot be written, which Python would otherwise try again on the way out, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            if not stream.closed:
                stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
