"""The `dowse` process: whatever happens, it ends with an exit status and at most one message about why."""

import contextlib
import errno
import gc
import io
import os
import stat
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
    except DowseError as error:
        return _fail(str(error))
    except ImportError as error:
        return _fail(f"The installation is incomplete ({error}). Install Dowse again.")
    except OSError as error:
        if _is_closed_pipe(error):
            return 0  # The reader, such as `head`, has all that it wants.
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
            # Windows would give a pipe the ANSI code page, and the C locale ASCII. Neither can spell every path.
            is_narrow = sys.platform == "win32" or stream.encoding == "ascii"
            encoding = "utf-8" if is_narrow and not os.environ.get("PYTHONIOENCODING") else None
            # A carriage return would become a part of each path that xargs or a shell's loop reads.
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline=None if stream.isatty() else "\n")


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL and not (error.filename or error.winerror):
        # That is all that the C library of Windows says of a write to a pipe with no reader.
        with contextlib.suppress(OSError):
            return any(stat.S_ISFIFO(os.fstat(descriptor).st_mode) for descriptor in (1, 2))
    return isinstance(error, BrokenPipeError)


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
