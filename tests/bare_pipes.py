"""Bare pipes to the two servers, for what no SDK would send."""

import json
import subprocess

from support import DOWSE, until, write

# Loaded through PYTHONPATH, it stands in for a library that prints.
NOISY_LIBRARY = """
import os, threading, time

def print_on_cue(cue=os.path.join(os.path.dirname(__file__), "cue")):
    while not os.path.isdir(cue):
        time.sleep(0.05)
    print("noise", flush=True)
    os.write(1, b"more noise\\n")
    os.rmdir(cue)

threading.Thread(target=print_on_cue, daemon=True).start()
"""


class Pipe:
    """JSON-RPC with one message a line."""

    def __init__(self, dowse, scratch, *arguments):
        self._cue = scratch / "cue"
        environment = dowse.env | {"PYTHONPATH": str(write(scratch, {"sitecustomize.py": NOISY_LIBRARY}))}
        self.process = subprocess.Popen(
            [DOWSE, *map(str, arguments)], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.process.__exit__(*details)

    def make_noise(self):
        """Returns once the server's process has printed."""
        self._cue.mkdir()
        until(lambda: not self._cue.exists())

    def frame(self, body):
        return body + b"\n"

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, method, params, **request_id):
        self.write(
            self.frame(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request_id}).encode())
        )

    def request(self, method, params, request_id="last"):
        self.send(method, params, id=request_id)
        while (message := self.receive()).get("id") != request_id:
            pass
        return message

    def greet(self):
        client = {"name": "pipe", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send("notifications/initialized", {})

    def call(self, tool, arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})["result"]


class FramedPipe(Pipe):
    def frame(self, body):
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def receive(self):
        name, length = self.process.stdout.readline().split(b":")
        assert name == b"Content-Length"
        while self.process.stdout.readline().strip():
            pass
        return json.loads(self.process.stdout.read(int(length)))
