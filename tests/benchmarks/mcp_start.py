"""Seconds from the start of `dowse mcp` to its tool list. Usage: mcp_start.py DOWSE [RUNS]"""

import json
import statistics
import subprocess
import sys
import time

GREETING = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "timer", "version": "1"}}
MESSAGES = [
    {"id": 1, "method": "initialize", "params": GREETING},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def seconds_to_list(dowse):
    started = time.perf_counter()
    with subprocess.Popen([dowse, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for message in MESSAGES:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        return time.perf_counter() - started


if __name__ == "__main__":
    times = [seconds_to_list(sys.argv[1]) for _ in range(int(sys.argv[2]) if sys.argv[2:] else 10)]
    print(f"median {statistics.median(times):.3f} s, best {min(times):.3f} s, worst {max(times):.3f} s")
