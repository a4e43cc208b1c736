"""What every reply starts from."""

from dowse.api.operations import Json


def empty_reply(local_only: bool) -> Json:
    contract = {"local_only": local_only, "read_only": True, "untrusted_content": True}
    return {"schema": "dowse.v1", "contract": contract, "index": None, "results": [], "notes": []}
