"""What users stored with each release opens whole. The folders under `states/` are never changed."""

import json
import shutil

import pytest

from compatibility.save_state import HERE, STATES, move_paths
from dowse.index.folder import workspace_id
from http_support import serving
from support import QUESTION, Installation, paths


@pytest.fixture(params=sorted(STATES.iterdir()), ids=lambda state: state.name)
def state(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "state")
    move_paths(folder, HERE, folder)
    [index] = folder.glob("home/workspaces/*")
    index.rename(index.with_name(workspace_id(folder / "code")))
    yield (dowse := Installation(folder / "home")), folder
    dowse.stop()


def test_settings_workspaces_docs_tokens_and_the_audit_log(state):
    dowse, folder = state
    audit = dowse.json("audit")
    assert ([entry["tool"] for entry in audit["results"]][:2], audit["notes"]) == (["index", "team_push"], [])
    listed = dowse.json("list")
    assert ([each["root"] for each in listed["results"]], listed["notes"]) == ([str(folder / "code")], [])
    assert paths(dowse.json("search", QUESTION, folder / "code", "--wait"))[0] == "lending/fines.py"
    assert "Ask twice." in dowse.json("docs", "handbook", "renewals", folder / "code")["results"][0]["snippet"]
    with serving(dowse, "--root", folder / "code") as server:
        token = "".join(json.loads((folder / "token-parts.json").read_text()))
        assert server.results(token, "find_symbol", name="overdue_fee")


@pytest.mark.parametrize("without", ["team", "home/vectors"], ids=["own vectors", "team store"])
def test_vectors_need_no_embedding(state, without):
    dowse, folder = state
    for name in (without, "home/workspaces"):
        shutil.rmtree(folder / name)
    reply = dowse.json("search", QUESTION, folder / "code", "--wait")
    assert (paths(reply)[0], reply["index"]["embedded"], reply["index"]["semantic"]) == ("lending/fines.py", 0, "ready")
