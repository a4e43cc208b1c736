"""What a failed install says, with the real uv and pip against a package index on this machine."""

import os
import shutil
import socket
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from dowse.installer.causes import diagnose
from dowse.installer.packages import InstallError, install

UV = shutil.which("uv", path=Path(sys.executable).parent)


class Index(BaseHTTPRequestHandler):
    """Has a wheel only for another machine. As a proxy, it refuses everyone."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        name = "elsewhere-1.0-cp311-abi3-manylinux_2_28_s390x.whl"
        self.wfile.write(f'<!DOCTYPE html><a href="/{name}">{name}</a>'.encode())

    def do_CONNECT(self):
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def index():
    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def deaf():
    """An address that is held, so that nothing else can answer at it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def failure(tmp_path, monkeypatch):
    """The sentence for a project that cannot be installed. Nothing is, so this environment stays as it is."""
    wheel = tmp_path / "needy-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        metadata = "Metadata-Version: 2.1\nName: needy\nVersion: 1.0\nRequires-Dist: elsewhere\n"
        archive.writestr("needy-1.0.dist-info/METADATA", metadata)
        archive.writestr("needy-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    (tmp_path / "the pins.txt").write_text("elsewhere==1.0\n")
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith(("UV_", "PIP_")):
            monkeypatch.delenv(name)

    def fail(uv, url, free=10**12, **variables):
        variables |= {"UV_NO_CONFIG": "1", "UV_HTTP_RETRIES": "0", "UV_DEFAULT_INDEX": url, "PIP_INDEX_URL": url}
        variables |= {"PIP_CONFIG_FILE": os.devnull, "PIP_RETRIES": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
        with pytest.raises(InstallError) as raised:
            install(wheel, tmp_path / "the pins.txt", uv, tmp_path, tmp_path, lambda _: None)
        return str(raised.value)

    return fail


def test_a_missing_wheel_is_named_and_the_network_is_not(failure, index):
    sentence = failure(UV, f"http://{index}")
    assert sentence.startswith("Dowse needs elsewhere, and the package index has no wheel of it for Python 3.")


@pytest.mark.parametrize("uv", [UV, None], ids=["uv", "pip"])
def test_a_dead_index_is_not_taken_for_a_missing_wheel(failure, deaf, uv):
    if not uv:
        pytest.importorskip("pip")
    assert failure(uv, f"http://{deaf}").startswith("The package index could not be reached: check the")


def test_a_proxy_is_named(failure, index, deaf):
    assert failure(UV, f"https://{deaf}", HTTPS_PROXY=f"http://{index}").startswith("The proxy did not let")
    assert "check the proxy" in failure(UV, f"http://{index}", HTTP_PROXY=f"http://{deaf}")


def test_a_full_disk_is_seen_before_anything_is_fetched(failure, deaf):
    assert failure(UV, f"http://{deaf}", free=300 * 10**6).endswith("It needs 1000 MB, and 300 are free.")


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("error: Failed to download `numpy`\n  cause: No space left on device (os error 28)", "too full"),
        ("ERROR: [WinError 112] There is not enough space on the disk", "too full"),
        ("ERROR: No matching distribution found for lancedb<0.43,>=0.42", "Dowse needs lancedb, and"),
        ("Retrying (Retry(total=4)) after ReadTimeoutError\nNo matching distribution found for a", "Dowse needs a,"),
        ("InvalidSchema: Missing dependencies for SOCKS support.", "pip cannot download through a SOCKS proxy"),
        ("error sending request\n  cause: invalid peer certificate: UnknownIssuer", "certificate is not trusted"),
        ("error: Failed to install\n  cause: Access is denied.\nhint: ask", "installed (cause: Access is denied.)"),
    ],
)
def test_other_causes(output, expected, tmp_path):
    assert expected in diagnose(output, tmp_path).sentence
