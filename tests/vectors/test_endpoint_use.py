"""What reaches an endpoint, and what Dowse says of that."""

import pytest

from endpoint_server import Fault
from mcp_server.agent import connect
from support import LIBRARY, QUESTION, paths, write

# Split into words, it would still show.
SECRET = "Zebra" + "Quilt7Marsh!"
KEY = "private-" + "k3y-8d1x"


@pytest.fixture
def settings(server, library, tmp_path):
    (key_file := write(tmp_path, {"key": KEY}) / "key").chmod(0o600)
    lines = ["model = 'e5-small'", f"endpoint = '{server.url}'", f"workspaces = ['{library}']"]
    return "\n".join(["[embedding]", *lines, f"key_file = '{key_file}'"])


async def test_only_saved_code_of_listed_workspaces_leaves_and_all_say_so(
    own_dowse, settings, server, library, tmp_path
):
    own_dowse.configure(settings)
    write(library, {"login.py": f'def sign_in():\n    return session(password="{SECRET}")\n'})
    editor, other = own_dowse.client("editor"), write(tmp_path / "other", {"kiln.py": "def fire_pottery(): ...\n"})

    reply = own_dowse.json("search", QUESTION, library, "--wait")
    assert (paths(reply)[0], reply["contract"]["local_only"]) == ("lending/fines.py", False)
    assert "query: penalty charged" in server.received() and "passage: lending fines." in server.received()

    assert "endpoint" not in own_dowse.json("search", "bake clay", other, "--wait")["index"]
    editor.edit(library / "draft.py", "def juggle_torches():\n    return 1\n")
    reply = editor.search(library, "juggle")
    assert paths(reply)[0] == "draft.py" and "Unsaved text is never sent" in reply["notes"][0]
    for query in (f'password = "{SECRET}"', f"where is {KEY} used"):
        assert "likely secret" in " ".join(editor.search(library, query)["notes"])
    assert [word for word in ("zebra", "k3y", "torches", "pottery", "clay") if word in server.received().lower()] == []

    for command in (["status", library], ["doctor"]):
        assert "can leave this machine" in own_dowse.run(*command).stdout
    async with connect(own_dowse, "--root", library) as agent:
        assert {tool.annotations.open_world_hint for tool in (await agent.list_tools()).tools} == {True}
    assert KEY.encode() not in own_dowse.stored_bytes()
    editor.close()


def test_search_works_while_the_endpoint_fails_and_after_it_is_withdrawn(host, settings, server, library):
    server.always = Fault(401)
    host.configure(settings)
    reply = host.search(library, "overdue fee", wait="semantic")
    assert (paths(reply)[0], reply["index"]["semantic"]) == ("lending/fines.py", "unavailable")
    assert ["wants another key" in note for note in reply["notes"]] == [True]

    server.always = None
    remote = host.index(library)["index"]
    assert remote["semantic"] == "ready"

    host.configure("")
    sent = len(server.requests)
    reply = host.search(library, QUESTION, wait="semantic")
    assert (paths(reply)[0], reply["contract"]["local_only"]) == ("lending/fines.py", True)
    assert (reply["index"]["embedded"], len(server.requests)) == (2 * remote["embedded"], sent)


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_worktree_counts_only_if_the_listed_repository_names_it(host, settings, server, library, is_recorded):
    record = library / ".git/worktrees/branch"
    worktree = write(library.parent / "branch", LIBRARY | {".git": f"gitdir: {record}\n"})
    write(record, {"gitdir": f"{worktree if is_recorded else library.parent / 'another'}/.git\n", "commondir": "../.."})
    host.configure(settings)
    assert host.index(worktree)["index"]["semantic"] == "ready"
    assert ("overdue" in server.received()) == is_recorded
