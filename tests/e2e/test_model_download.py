"""The first use, against a hub on this machine that serves the real model's files."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dowse.core.settings import Embedding
from support import paths, until


@pytest.fixture
def hub():
    from dowse.embedding.files import locate

    folder = locate(Embedding(), lambda *_: None).folder

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if not server.is_up or "/resolve/" not in self.path:
                self.send_error(404)
                return b""
            revision, name = self.path.partition("/resolve/")[2].split("/", 1)
            content = (folder / name).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            content = self.do_HEAD()
            self.wfile.write(content[:15_000_000])
            if rest := content[15_000_000:]:
                server.may_finish.wait(60)
                self.wfile.write(rest)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.is_up, server.may_finish = False, threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def test_keywords_work_with_no_model_and_while_it_downloads(hub, own_dowse, library):
    own_dowse.without_model().env |= {
        "HF_HUB_OFFLINE": "0",
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "no_proxy": "127.0.0.1",
    }
    client = own_dowse.client()
    reply = client.search(library, "overdue_fee", wait="semantic")
    assert (paths(reply)[0], reply["index"]["semantic"]) == ("lending/fines.py", "unavailable")
    assert "could not be downloaded" in reply["notes"][0] and "dowse index" in reply["notes"][0]

    hub.is_up = True
    client.do("index_codebase", library)
    until(
        lambda: 1_000_000 < (download := client.status(library).get("download", {})).get("done", 0) < download["total"]
    )
    assert paths(client.search(library, "overdue_fee"))[0] == "lending/fines.py"

    hub.may_finish.set()
    reply = client.search(library, "spin a picture", wait="semantic")
    assert (paths(reply)[0], reply["index"]["semantic"]) == ("web/covers.ts", "ready")
    assert "download" not in reply["index"]
