"""The SDK's client on a real `dowse mcp`, and a bare pipe for what no SDK would send."""

import asyncio
import json
import subprocess
import time

from mcp import Client, StdioServerParameters, types

from support import DOWSE, write

# Loaded through PYTHONPATH, it stands in for a library that prints.
NOISY_LIBRARY = """
import os, signal
signal.signal(signal.SIGUSR1, lambda *_: (print("noise", flush=True), os.write(1, b"more noise\\n")))
"""


def connect(dowse, *flags, cwd=None, **options):
    server = StdioServerParameters(command=DOWSE, args=["mcp", *map(str, flags)], env=dowse.env, cwd=cwd)
    return Client(server, client_info=types.Implementation(name="test-agent", version="1"), **options)


async def call(agent, tool, **arguments):
    result = await agent.call_tool(tool, arguments)
    assert not result.is_error, text_of(result)
    return result.structured_content


def text_of(result):
    return result.content[0].text


async def eventually(condition, seconds=30):
    """The first truthy value of `condition`, which may be a coroutine function."""
    deadline = time.monotonic() + seconds
    while not (value := await answer if asyncio.iscoroutine(answer := condition()) else answer):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        await asyncio.sleep(0.02)
    return value


class Pipe:
    """JSON-RPC with one message a line. SIGUSR1 makes the server's process print."""

    def __init__(self, dowse, scratch, *arguments):
        environment = dowse.env | {"PYTHONPATH": str(write(scratch, {"sitecustomize.py": NOISY_LIBRARY}))}
        self.process = subprocess.Popen(
            [DOWSE, *map(str, arguments)], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.process.__exit__(*details)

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
