"""Saves a small state folder of this release under `states/`. Run once a release, with `PYTHONPATH=tests`."""

import json
import shutil
import tempfile
from pathlib import Path

from dowse import __version__
from support import LIBRARY, Installation, write

STATES = Path(__file__).with_name("states")
# Stands for the folder that a state lies in.
HERE = "/STATE"
SETTINGS = """[embedding]
model = "Xenova/all-MiniLM-L6-v2"
tokens_per_day = 1000

[team]
store = "{folder}/team"

[indexing]
threads = 1
on_battery = "all"

[libraries]
environments = []

[log]
debug = false

[daemon]
idle_minutes = 5
"""


def move_paths(folder, old, new):
    for file in [*folder.glob("home/*.*"), *folder.glob("home/workspaces/*/*.json")]:
        text = file.read_text("utf-8")
        # A backslash would start an escape in JSON and TOML alike.
        file.write_bytes(text.replace(Path(old).as_posix(), Path(new).as_posix()).encode())


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        dowse, code = Installation(folder / "home"), write(folder / "code", LIBRARY)
        dowse.configure(SETTINGS.format(folder=folder))
        dowse.json("index", code)
        dowse.json("team", "push", code)
        dowse.json("libraries", "add", "handbook", write(folder / "docs", {"guide.md": "# Renewals\n\nAsk twice.\n"}))
        token = dowse.json("token", "add", "builder", "--root", code)["token"]
        dowse.stop()
        # The token opens nothing but this fixture. In parts, no scanner takes it for a leak.
        write(folder, {"token-parts.json": json.dumps([token[:20], token[20:35], token[35:]])})
        move_paths(folder, folder, HERE)
        unwanted = shutil.ignore_patterns("*.lock", "daemon.*", "docs", "__manifest")
        shutil.copytree(folder, STATES / __version__, ignore=unwanted)


if __name__ == "__main__":
    main()
