"""SeaweedFS's S3 gateway on 127.0.0.1, and installations of Dowse that know of nothing else."""

import contextlib
import http.client
import json
import os
import socket
import subprocess
from pathlib import Path

from support import Installation, until

WEED = Path(__file__).parents[1] / ".tools/weed/bin/weed"
BUCKET = "vectors"
WRITER, READER = ("writer-id", "writer-" + "s3cr3t-9f2k"), ("reader-id", "reader-" + "s3cr3t-7h4m")
_SERVICES = ("master", "volume", "filer", "s3")


def _free_ports(count):
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _identity(keys, *actions):
    return {"name": keys[0], "credentials": [{"accessKey": keys[0], "secretKey": keys[1]}], "actions": actions}


class Seaweed:
    def __init__(self, folder):
        identities = [_identity(WRITER, "Read", "List", "Write"), _identity(READER, "Read", "List")]
        (folder / "s3.json").write_text(json.dumps({"identities": identities}))
        names = [f"{service}.port{kind}" for service in _SERVICES for kind in ("", ".grpc")]
        self._ports = dict(zip(names, _free_ports(len(names)), strict=True))
        options = self._ports | {
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "s3": "true",
            "s3.ip.bind": "127.0.0.1",
            "s3.port.iceberg": 0,
            "s3.config": folder / "s3.json",
        }
        self.process = subprocess.Popen(
            [WEED, "server", *(f"-{name}={value}" for name, value in options.items())],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def __enter__(self):
        try:
            until(self._is_ready, 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _ask(self, service, method, path, body=None):
        port = self._ports[f"{service}.port"]
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request(method, path, body, {"Accept": "application/json"})
            response = connection.getresponse()
            return response.status, response.read()

    def _is_ready(self):
        assert self.process.poll() is None, "weed has exited"
        with contextlib.suppress(OSError):
            is_stored = self._ask("filer", "PUT", f"/buckets/{BUCKET}/probe", b"x" * 5_000)[0] == 201
            return is_stored and self._ask("s3", "GET", "/healthz")[0] == 200
        return False

    def objects(self, prefix):
        """The bytes of every object, by name."""
        found = {}
        status, listing = self._ask("filer", "GET", f"/buckets/{BUCKET}/{prefix}/?limit=10000")
        for entry in (json.loads(listing)["Entries"] or []) if status == 200 else []:
            name = entry["FullPath"].removeprefix(f"/buckets/{BUCKET}/")
            is_folder = entry["Mode"] >> 31
            found |= self.objects(name) if is_folder else {name: self._ask("filer", "GET", entry["FullPath"])[1]}
        return found

    def installation(self, home, prefix, keys=WRITER):
        """Without `keys`, credentials can come only from the file `credentials` in its state folder."""
        dowse = Installation(home)
        dowse.env = {name: value for name, value in dowse.env.items() if not name.startswith("AWS_")} | {
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": str(home / "credentials"),
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }
        if keys:
            dowse.env |= {"AWS_ACCESS_KEY_ID": keys[0], "AWS_SECRET_ACCESS_KEY": keys[1]}
        endpoint = f"http://127.0.0.1:{self._ports['s3.port']}"
        dowse.configure(f'[team]\nstore = "s3://{BUCKET}/{prefix}"\nendpoint = "{endpoint}"\n')
        return dowse
