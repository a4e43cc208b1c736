"""The team store in a real bucket."""

import contextlib
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from seaweed import READER, WRITER, Seaweed
from support import DOWSE, LIBRARY, QUESTION, many_functions, paths, until, write


@pytest.fixture(scope="module")
def seaweed(tmp_path_factory):
    with Seaweed(tmp_path_factory.mktemp("weed")) as running:
        yield running


@pytest.fixture
def machine(seaweed, tmp_path):
    """Makes installations that share one prefix of the bucket."""
    with contextlib.ExitStack() as stack:

        def make(name, keys=WRITER, server=seaweed):
            stack.callback((dowse := server.installation(tmp_path / name, tmp_path.name, keys)).stop)
            return dowse

        yield make


def team(dowse, *arguments):
    return dowse.json("team", *arguments)["team"]


def store_notes(reply):
    return [note for note in reply["notes"] if "team store" in note]


def test_shards_pushed_at_once_leave_a_reader_nothing_to_embed(machine, library):
    write(library, many_functions(20, each=5))
    pushers = [machine(f"ci{shard}") for shard in range(3)]
    with ThreadPoolExecutor(3) as threads:
        shares = list(threads.map(lambda i: team(pushers[i], "push", library, f"--shard={i + 1}/3"), range(3)))
    whole = team(pushers[0], "status", library)
    assert sum(share["pushed"] for share in shares) == whole["covered"] == whole["vectors"] > 100
    assert [dowse.json("status", library)["index"]["embedded"] for dowse in pushers] == [s["pushed"] for s in shares]
    assert team(pushers[1], "push", library)["pushed"] == 0

    laptop = machine("laptop", keys=None)
    write(
        laptop.home, {"credentials": "[default]\naws_access_key_id = {}\naws_secret_access_key = {}\n".format(*READER)}
    )
    reply = laptop.json("search", QUESTION, library, "--wait")
    assert (paths(reply)[0], reply["index"]["embedded"], reply["notes"]) == ("lending/fines.py", 0, [])


def test_overlapping_pushes_lose_nothing_and_compact_drops_the_repeats(machine, library):
    pushers = [machine("first"), machine("second")]
    with ThreadPoolExecutor(2) as threads:
        pushes = list(threads.map(lambda dowse: team(dowse, "push", library), pushers))
    assert [push["covered"] for push in pushes] == [pushes[0]["vectors"]] * 2

    compacted = team(pushers[0], "compact", library)

    assert compacted["stored"] == pushes[0]["vectors"]
    assert machine("laptop", READER).json("index", library)["index"]["embedded"] == 0


def test_a_push_that_is_killed_half_way_is_finished_by_the_next(machine, seaweed, tmp_path):
    root, first = write(tmp_path / "big", many_functions(100, each=20)), machine("first")
    with subprocess.Popen([DOWSE, "team", "push", root], env=first.env, stdout=subprocess.DEVNULL) as push:
        # The first version of a table is empty.
        until(lambda: sum(name.endswith(".manifest") for name in seaweed.objects(tmp_path.name)) > 1, 120)
        daemon = first.daemon()
        for process in (push, *daemon.children(), daemon):
            process.kill()

    second = machine("second")
    left = team(second, "status", root)
    assert 0 < left["covered"] < left["vectors"]
    assert team(second, "push", root)["pushed"] == left["vectors"] - left["covered"]
    assert machine("laptop", READER).json("index", root)["index"]["embedded"] == 0


def test_the_store_holds_no_text_name_or_path_and_nothing_unsaved_or_masked(machine, seaweed, library, tmp_path):
    dowse = machine("ci")
    saved = team(dowse, "push", library)["vectors"]
    editor = dowse.client("editor")
    editor.edit(library / "lending/draft.py", "def unsaved_idea():\n    return 1\n")
    write(library, {"keys.py": 'def connect():\n    return login(password="Tr0ub' + '4dor&3x")\n'})

    # Only the vectors of the saved file and of its masked function are added.
    assert team(dowse, "push", library)["vectors"] == team(dowse, "compact", library)["stored"] == saved + 2

    objects = seaweed.objects(tmp_path.name)
    assert sum(map(len, objects.values())) > saved * 384
    everything = b"".join(name.encode() + content for name, content in objects.items()).lower()
    words = ["overdue", "notify", "smtplib", "lending", "fines", "turncover", "library", "unsaved", "tr0ub", *LIBRARY]
    assert [word for word in words if word.encode() in everything] == []
    editor.close()


def test_keys_that_may_not_write_or_are_wrong_are_named_but_never_shown(machine, library):
    reader, stranger = machine("reader", READER), machine("stranger", ("writer-id", "not-the-" + "s3cr3t-5t1q"))
    refused = reader.run("team", "push", library)
    assert (refused.returncode, refused.stderr) == (2, "dowse: The team store cannot be used: it refuses access.\n")

    reply = stranger.json("search", QUESTION, library, "--wait")

    assert (paths(reply)[0], reply["index"]["semantic"]) == ("lending/fines.py", "ready")
    assert ["refuses access" in note for note in store_notes(reply)] == [True]
    said = stranger.run("doctor").stdout + str(reply)
    assert "FAULT  team store" in said
    for text in (said.encode(), reader.stored_bytes(), stranger.stored_bytes()):
        assert b"s3cr3t" not in text and b"er-id" not in text


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["gone", "hanging"])
def test_a_store_that_goes_away_gives_one_note_and_code_is_embedded_here(machine, library, tmp_path, fate):
    (folder := tmp_path / "weed").mkdir()
    with Seaweed(folder) as doomed:
        dowse = machine("laptop", server=doomed)
        team(dowse, "push", library)
        assert dowse.json("index", library)["notes"] == []
        doomed.process.send_signal(fate)
        write(library, {"kiln.py": "def fire_pottery(kiln):\n    kiln.heat(900)\n"})

        reply = dowse.json("search", "bake clay in an oven", library, "--wait")

        assert (paths(reply)[0], reply["index"]["semantic"]) == ("kiln.py", "ready")
        assert len(store_notes(reply)) == len(reply["notes"]) - (reply["match"] == "weak") == 1


def test_new_keys_count_from_the_next_command(machine, library):
    dowse = machine("rotating", READER)
    assert "refuses access" in dowse.run("team", "push", library).stderr
    daemon = dowse.daemon()
    dowse.env |= {"AWS_ACCESS_KEY_ID": WRITER[0], "AWS_SECRET_ACCESS_KEY": WRITER[1]}
    assert team(dowse, "push", library)["pushed"] and dowse.daemon() == daemon
