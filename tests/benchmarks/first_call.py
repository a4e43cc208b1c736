"""What an agent's first calls wait for and get, from an empty state folder.

python tests/benchmarks/first_call.py FOLDER [LIBRARY]
"""

import os
import sys
import tempfile
import time

from dowse.api import limits, operations
from dowse.client import environments, launch
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options


def main(folder, library=None):
    identity = Identity("benchmark", [folder], environments=environments.activated())
    client, options = Client(identity), Options(patience=limits.AGENT_WAIT_SECONDS)
    operation = operations.QUERY_DOCS if library else operations.SEARCH_CODE
    arguments = {"query": "give up on a slow server"} | ({"libraryId": library} if library else {})
    try:
        for _ in range(3):
            started, reports = time.monotonic(), []
            reply = client.call(operation, arguments, options, reports.append)
            index, seconds = reply.index, time.monotonic() - started
            print(f"{seconds:4.1f} s, {len(reports)} reports, {index.chunks} chunks, {index.progress}%", reply.notes)
    finally:
        client.close()
        if link := launch.connect(identity):
            launch.stop(link)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DOWSE_HOME"] = home
        main(os.path.abspath(sys.argv[1]), *sys.argv[2:])
