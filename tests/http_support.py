"""A real `dowse mcp --http` on 127.0.0.1, and bare requests to it."""

import contextlib
import http.client
import json
import re
import subprocess
from typing import NamedTuple

from support import DOWSE


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Served(NamedTuple):
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/mcp"

    def post(self, token, method="tools/list", params=None, headers=None, body=None, verb="POST", path="/mcp"):
        usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        if token:
            usual["Authorization"] = f"Bearer {token}"
        body = body or json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}})
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(verb, path, body, usual | (headers or {}))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())

    def call(self, token, tool, **arguments):
        answer = self.post(token, "tools/call", {"name": tool, "arguments": arguments})
        assert answer.status == 200, answer.text
        return json.loads(answer.text)["result"]

    def results(self, token, tool, **arguments):
        result = self.call(token, tool, **arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]["results"]


@contextlib.contextmanager
def serving(dowse, *flags):
    command = [DOWSE, "mcp", "--http", "0", *map(str, flags)]
    with subprocess.Popen(command, env=dowse.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            announced = re.search(r"http://127\.0\.0\.1:(\d+)/mcp", line := process.stderr.readline())
            assert announced, line
            yield Served(int(announced[1]))
        finally:
            process.terminate()
        assert "Traceback" not in (rest := process.stderr.read()), rest


def add_token(dowse, name, *roots):
    return dowse.json("token", "add", name, *(f"--root={root}" for root in roots))["token"]
