"""Parts of replies, for testing renderers on states that a daemon passes through too quickly."""

import os

from dowse.api.replies import IndexStatus
from dowse.api.results import Hit


def index_status(**changes):
    counts = dict.fromkeys(("files", "chunks", "skipped", "pending_files", "embedded"), 0)
    layers = {"state": "indexed", "progress": 100, "keyword": "ready", "semantic": "ready", "paused": False}
    return IndexStatus(updated_at=None, **{"root": os.path.abspath("/w")} | counts | layers | changes)


def hit(shape=Hit, **changes):
    place = {"path": "a.py", "start_line": 1, "end_line": 1, "symbol": "f", "kind": "function"}
    return shape(language="python", **place | {"source": "disk"} | changes)
