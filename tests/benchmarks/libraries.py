"""How long a name takes to resolve among 1,000 npm packages, and answers take on this environment's pydantic."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from dowse.api import operations
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options

PACKAGES = 1_000
QUESTIONS = ("validate one field", "dump a model as JSON", "forbid extra keys", "give a field an alias")


def lay_out(root, layout):
    """Each package depends on the next three. Under pnpm, only the first fifty are linked at the top."""
    names = [f"package-{number}" for number in range(PACKAGES)]
    (modules := root / "node_modules").mkdir(parents=True)
    (root / "package.json").write_text(json.dumps({"dependencies": dict.fromkeys(names[:50], "1")}))
    for number, name in enumerate(names):
        needs = dict.fromkeys(names[number + 1 : number + 4], "1")
        around = modules / f".pnpm/{name}@1.0.0/node_modules" if layout == "pnpm" else modules
        (around / name).mkdir(parents=True)
        manifest = {"name": name, "version": "1.0.0", "description": "Does a thing", "main": "index.js"}
        manifest |= {"dependencies": needs, "scripts": {f"step{step}": "node build.js" for step in range(40)}}
        (around / name / "package.json").write_text(json.dumps(manifest))
        (around / name / "index.js").write_text("export function run() {}\n")
        if layout == "pnpm":
            for other in needs:
                (around / other).symlink_to(f"../../{other}@1.0.0/node_modules/{other}")
            if number < 50:
                (modules / name).symlink_to(f".pnpm/{name}@1.0.0/node_modules/{name}")


def milliseconds(client, operation, root, **arguments):
    start = time.perf_counter()
    assert client.call(
        operations.OPERATIONS[operation], {"path": str(root), **arguments}, Options(wait="keyword")
    ).results
    return (time.perf_counter() - start) * 1000


def report(label, times):
    print(f"{label}: first {times[0]:.0f} ms, later median {median(times[1:]):.0f} ms, worst {max(times[1:]):.0f} ms")


def measure(client, root, layout):
    lay_out(root, layout)
    client.call(operations.INDEX, {"path": str(root)}, Options(wait="semantic"))
    times = [milliseconds(client, "resolve-library-id", root, libraryName=f"package-{n}") for n in range(500, 521)]
    report(f"{layout}, resolving", times)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        os.environ["DOWSE_HOME"] = str(home := folder / "home")
        home.mkdir(mode=0o700)
        (home / "config.toml").write_text(f"[libraries]\nenvironments = [{json.dumps(sys.prefix)}]\n")
        try:
            with closing(Client(Identity("benchmark"))) as client:
                for layout in ("npm", "pnpm"):
                    measure(client, folder / layout, layout)
                for layout in ("npm", "pnpm"):
                    ask = (client, "query-docs", folder / layout)
                    times = [milliseconds(*ask, libraryId="pydantic", query=query) for query in QUESTIONS * 5]
                    report(f"{layout}, answers on pydantic{' (already indexed)' * (layout == 'pnpm')}", times)
        finally:
            subprocess.run([Path(sys.executable).with_name("dowse"), "daemon", "stop"], capture_output=True)


if __name__ == "__main__":
    main()
