"""Replies and statuses in an editor's words, with the cures that it can offer."""

from typing import Any

import msgspec

from dowse.api.arguments import Json
from dowse.api.replies import IndexStatus, Reply
from dowse.core.advice import for_editor


def as_json_for_editor(reply: Reply[Any]) -> Json:
    data: Json = msgspec.to_builtins(reply)
    data["notes"], cures = for_editor(*reply.notes)
    for index in filter(None, [data["index"], *data.get("indexes", ())]):
        _reword_error(index)
    return data | {"cures": cures} if cures else data


def status_for_editor(folder_uri: str, index: IndexStatus) -> Json:
    """The parameters of the notification `dowse/status`."""
    status: Json = {"folder": folder_uri, "index": msgspec.to_builtins(index)}
    _reword_error(status["index"])
    # Whatever made indexing fail, it is tried again by a rebuild.
    return status | {"cures": ["reindex"]} if index.state == "indexfailed" else status


def _reword_error(index: Json) -> None:
    if index.get("error"):
        [index["error"]], _ = for_editor(index["error"])
