"""The first use, against a hub on this machine that serves the real model's files."""

import contextlib
import hashlib
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from dowse.core.errors import DowseError
from dowse.core.settings import Embedding
from support import paths, until


@pytest.fixture
def hub():
    from dowse.vectors.files import locate

    folder = locate(Embedding(), lambda *_: None).folder

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if not server.is_up or "/resolve/" not in self.path:
                self.send_error(404)
                return b""
            revision, name = self.path.partition("/resolve/")[2].split("/", 1)
            is_missing = name in server.missing
            content = (folder / {"model.onnx": "onnx/model_quantized.onnx"}.get(name, name)).read_bytes()
            self.send_response(404 if is_missing else 200)
            self.send_header("X-Repo-Commit", folder.name if revision == "main" else revision)
            if is_missing:
                self.send_header("X-Error-Code", "EntryNotFound")
            if server.offers_xet:
                self.send_header("X-Xet-Hash", "0" * 64)
                self.send_header("X-Xet-Refresh-Route", f"http://127.0.0.1:{server.server_port}/xet-token")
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
        server.is_up, server.may_finish, server.missing = False, threading.Event(), ()
        server.offers_xet = False
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def empty_cache(hub, own_dowse):
    own_dowse.without_model().env |= {
        "HF_HUB_OFFLINE": "0",
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "no_proxy": "127.0.0.1",
    }


def test_keywords_work_with_no_model_and_while_it_downloads(hub, own_dowse, library):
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


def test_a_model_of_fastembeds_list_needs_no_optional_file_and_is_fetched_once(hub, own_dowse, library):
    hub.is_up, hub.missing = True, ["special_tokens_map.json"]
    hub.may_finish.set()
    own_dowse.configure('[embedding]\nmodel = "sentence-transformers/all-MiniLM-L6-v2"\n')
    for _ in range(2):
        reply = own_dowse.json("search", "spin a picture", library, "--wait")
        # With any model but the default, the match is judged by words, and these are not the code's.
        notes = [note for note in reply["notes"] if not note.startswith("Weak match")]
        assert (notes, paths(reply)[0]) == ([], "web/covers.ts")
        own_dowse.stop()
        hub.is_up = False


@pytest.fixture
def socks_proxy(hub):
    """Speaks SOCKS 5, notes the port that it is asked for, and connects only to the hub."""

    class Handler(StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            is_named = self.rfile.read(4)[3] == 3
            self.rfile.read(self.rfile.read(1)[0] if is_named else 4)
            server.ports.add(int.from_bytes(self.rfile.read(2)))
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(hub.server_address) as far, contextlib.suppress(ConnectionError):
                other = {far: self.connection, self.connection: far}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.ports, server.daemon_threads = set(), True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch_through(hub, socks_proxy, tmp_path):
    """Fetches a file in this process, with the proxy under a given scheme."""
    from dowse.vectors import hub as client

    def fetch(scheme):
        patch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{socks_proxy.server_address[1]}")
        return client.fetch("some/model", "tokenizer.json", None, lambda *_: None)

    hub.is_up = hub.offers_xet = True
    with pytest.MonkeyPatch.context() as patch:
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "hf_hub_offline", "hf_hub_disable_xet"):
            patch.delenv(name, raising=False)
            patch.delenv(name.upper(), raising=False)
        patch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
        patch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        yield fetch
    client._follow_environment()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_the_model_comes_through_a_socks_proxy(hub, socks_proxy, fetch_through, scheme):
    assert '"vocab"' in fetch_through(scheme).read_text(encoding="utf-8")
    assert socks_proxy.ports == {hub.server_port}


def test_a_failed_download_names_the_proxy(hub, fetch_through):
    with pytest.raises(DowseError, match="the proxy is SOCKS 4"):
        fetch_through("socks4")
    hub.is_up = False
    with pytest.raises(DowseError, match="with a proxy set"):
        fetch_through("socks5")
