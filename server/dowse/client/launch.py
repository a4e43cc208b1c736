"""Finding the daemon, starting it, and replacing one that is older than this client."""

import contextlib
import itertools
import os
import re
import sys
import time
from typing import NamedTuple

from dowse import __version__
from dowse.client import transport
from dowse.client.protocol import PROTOCOL, Failure, FromDaemon, Hello, Identity, Stop, Welcome
from dowse.client.transport import Channel
from dowse.core import places
from dowse.core.errors import DowseError

_ATTEMPTS = 5
_GREETING_SECONDS = 30
_STOP_SECONDS = 20
# The daemon never imports from the folder or the PYTHONPATH of whoever started it.
ISOLATED_PYTHON = [sys.executable, "-E", "-P"]
# The last line that a new daemon writes to stderr. The pipe's end would not do: a Windows launcher holds it open.
READY = b"ready\n"


class Link(NamedTuple):
    channel: Channel
    daemon: Welcome


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def find(identity: Identity) -> Link | None:
    """A link to the running daemon, whatever its version. Starts nothing."""
    if (dialled := transport.dial()) is None:
        return None
    connection, token = dialled
    channel, answer = Channel(connection, FromDaemon), None
    connection.settimeout(_GREETING_SECONDS)
    with contextlib.suppress(OSError):
        channel.send(Hello(PROTOCOL, __version__, token, identity))
        answer = channel.receive()
    if isinstance(answer, Welcome):
        connection.settimeout(None)
        return Link(channel, answer)
    channel.close()
    if isinstance(answer, Failure):
        raise DowseError(answer.message)
    return None


def find_or_start(identity: Identity) -> Link:
    for attempt in range(_ATTEMPTS):
        link = find(identity)
        if link is None:
            time.sleep(0.2 * attempt)
            _start()
        elif _release(link.daemon.version) < _release(__version__):
            stop(link)
        else:
            return link
    raise DowseError(f"The Dowse daemon does not answer. Its log is {places.daemon_log()}.")


def _start() -> None:
    """Returns once this daemon listens, or has found another at work."""
    import subprocess  # Too slow an import for every command line.

    folder = places.make_private(places.cache_folder())
    home = {"DOWSE_HOME": str(folder)} if os.environ.get("DOWSE_HOME") else {}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    starter = subprocess.Popen(
        [*ISOLATED_PYTHON, "-m", "dowse.daemon"],
        cwd=folder,
        env=os.environ | home,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        creationflags=flags,
    )
    assert starter.stderr
    with starter.stderr as lines:
        said = b"".join(itertools.takewhile(lambda line: line != READY, lines))
    # On Windows it is the daemon itself, or a launcher that lives as long.
    if sys.platform != "win32":
        starter.wait()
    complaint = said.decode(errors="replace").strip()
    if complaint and (dialled := transport.dial()):
        dialled[0].close()
    elif complaint:
        cause = complaint.splitlines()[-1].rstrip(".")
        raise DowseError(f"The Dowse daemon cannot start: {cause}. Its log is {places.daemon_log()}.")


def stop(link: Link) -> None:
    """Returns once the daemon has exited."""
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        process, deadline = psutil.Process(link.daemon.pid), time.monotonic() + _STOP_SECONDS
        with contextlib.suppress(OSError):
            link.channel.send(Stop())
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.01)
    link.channel.close()
