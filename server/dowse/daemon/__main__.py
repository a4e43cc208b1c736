"""Starting the daemon: take the lock and listen first, so that rivals give up before importing what is slow."""

import contextlib
import os
import sys

_LOCK_SECONDS = 0.3
# The most that every macOS grants, though its hard limit reads as infinite.
_OPEN_FILES = 10_240
_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    # Work is spread over processes, which the `threads` setting counts.
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def _allow_many_open_files() -> None:
    """Each mapped segment, worker and client takes a descriptor, and macOS starts a process with only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def main() -> None:
    # Once the starter's own child has gone, the daemon is nobody's to wait for or to end.
    if sys.platform != "win32" and os.fork():
        os._exit(0)
    os.umask(0o077)
    os.environ.update(_ENVIRONMENT)
    _allow_many_open_files()

    from filelock import FileLock, Timeout

    from dowse.client import launch, transport
    from dowse.core import places
    from dowse.core.errors import DowseError

    try:
        places.make_private(places.cache_folder())
        lock = FileLock(transport.lock_file())
        lock.acquire(timeout=_LOCK_SECONDS)
        places.make_private(places.data_folder())
        places.make_private(places.log_folder())
        listener, token = transport.listen()
    except Timeout:
        return
    except (DowseError, OSError) as error:
        sys.exit(str(error))

    from dowse.daemon.server import Daemon

    daemon = Daemon(listener, token)
    with contextlib.suppress(OSError):  # The starter may have gone.
        os.write(2, launch.READY)
    # What libraries print could hold anything, so it is dropped.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        daemon.serve()
    finally:
        # A thread that is still at work must not keep the process, and with it the lock.
        os._exit(0)


if __name__ == "__main__":
    main()
