"""Runs one agent and the stand-in, inside a new network namespace. It reads its job and prints the outcome as JSON."""

import fcntl
import json
import socket
import struct
import sys
import tempfile
import threading
from subprocess import DEVNULL, STDOUT, Popen, TimeoutExpired

import psutil

from agents.drivers import DRIVERS
from agents.stand_in import StandIn

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_SECONDS = 180


def raise_loopback():
    """In a new namespace every interface is down, so one that is up shows that this is not one."""
    if up := [name for name, interface in psutil.net_if_stats().items() if "up" in interface.flags.split(",")]:
        sys.exit(f"An agent runs only in a network namespace of its own, and this one has {', '.join(up)}.")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def run(agent, options, calls, environment, folder):
    driver = DRIVERS[agent]
    model = StandIn(driver.wire, calls)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    # A pipe would stay open for as long as any process that the agent left behind.
    with tempfile.TemporaryFile("w+") as output:
        command = [*driver.command, *options]
        process = Popen(command, env=environment, cwd=folder, stdin=DEVNULL, stdout=output, stderr=STDOUT)
        try:
            process.wait(_SECONDS)
        except TimeoutExpired:
            for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                member.kill()
        output.seek(0)
        return {"status": process.wait(), "output": output.read(), "requests": model.requests}


if __name__ == "__main__":
    raise_loopback()
    json.dump(run(**json.load(sys.stdin)), sys.stdout)
