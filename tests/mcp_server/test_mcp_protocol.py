import os
import subprocess
import sys
import time

import psutil

from bare_pipes import Pipe
from support import DOWSE, has_ended, paths, until

SEARCH = {"name": "search_code", "arguments": {"query": "overdue_fee"}}


def test_nothing_that_a_client_or_a_library_does_breaks_the_stream(dowse, library, tmp_path):
    with Pipe(dowse, tmp_path / "site", "mcp", "--root", library) as pipe:
        pipe.greet()
        pipe.make_noise()
        for line, request_id, code in [
            (b"not json", None, -32700),
            (b"\xff\xfe", None, -32700),
            (b"[" * 100_000, None, -32700),
            (b"[]", None, -32600),
            (b'{"jsonrpc": "2.0", "id": [], "method": "ping"}', None, -32600),
            (b'{"jsonrpc": "2.0", "id": 1, "method": 7}', 1, -32600),
            (b'{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "\\ud800"}}', 2, -32700),
            (b'{"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {}}', 3, -32602),
            (b'{"jsonrpc": "2.0", "id": 4, "method": "unheard/of"}', 4, -32601),
        ]:
            pipe.write(line + b"\n")
            answer = pipe.receive()
            assert (answer["id"], answer["error"]["code"]) == (request_id, code), line[:80]

        pipe.request("tools/call", SEARCH)
        for number in range(100, 130):
            pipe.send("tools/call", SEARCH, id=number)
            pipe.send("notifications/cancelled", {"requestId": number})
        started = time.monotonic()
        assert paths(pipe.request("tools/call", SEARCH)["result"]["structuredContent"])[0] == "lending/fines.py"
        assert time.monotonic() - started < 5

        pipe.process.stdin.close()
        assert pipe.process.wait(10) == 0


def test_the_server_ends_with_its_parent_though_its_input_stays_open(dowse, library):
    parent = f"import subprocess; subprocess.run({[DOWSE, 'mcp', '--root', str(library)]!r})"
    with subprocess.Popen(
        [sys.executable, "-c", parent], env=dowse.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as client:
        os.write(client.stdin.fileno(), b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        assert client.stdout.readline()
        started = psutil.Process(client.pid).children(recursive=True)
        assert started
        client.kill()
        until(lambda: all(map(has_ended, started)))
