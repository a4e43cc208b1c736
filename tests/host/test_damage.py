"""A damaged store gives each client one notice, and mends itself."""

import errno
import shutil
from pathlib import Path

import pytest

from dowse.core import places
from dowse.index import container
from dowse.index.segment import SEGMENT_VERSION
from support import function, paths, until, write


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def as_another_release(file):
    file.write_bytes(container.pack(container.unpack(file.read_bytes(), SEGMENT_VERSION), SEGMENT_VERSION + 1))


def flip_last_byte(file):
    data = file.read_bytes()
    file.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


def harm(host, pattern, damage):
    files = [file for file in host.home.glob(pattern) if file.is_file()]
    assert files
    for file in files:
        damage(file)


def notices(reply):
    return [note for note in reply["notes"] if "damaged" in note]


def test_damaged_index_files_are_rebuilt_with_no_embedding(host, library, subtests):
    before = host.index(library)["index"]
    for name, damage in [
        ("*.segment", cut_short),
        ("*.vectors", cut_short),
    ]:
        with subtests.test(file=name, damage=damage.__name__):
            host.restart(lambda name=name, damage=damage: harm(host, f"workspaces/*/{name}", damage))
            reply = host.index(library)
            assert len(notices(reply)) == 1
            assert reply["index"] | {"updated_at": None} == before | {"updated_at": None, "embedded": 0}
            assert not notices(host.search(library, "overdue"))
    host.restart()
    assert not notices(host.index(library))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("*.segment", flip_last_byte),
        ("*.segment", as_another_release),
        ("*.segment", Path.unlink),
        ("workspace.json", cut_short),
    ],
)
def test_every_kind_of_damage_is_told_once_to_each_client(keyword_host, library, name, damage):
    keyword_host.index(library)
    keyword_host.restart(lambda: harm(keyword_host, f"workspaces/*/{name}", damage))
    for keyword_host.name, told in [("agent", 1), ("agent", 0), ("cli", 1), ("cli", 0)]:
        reply = keyword_host.search(library, "overdue_fee")
        assert (paths(reply)[0], len(notices(reply))) == ("lending/fines.py", told)


@pytest.mark.parametrize("pattern", ["vectors/*/data/*", "vectors/*/_versions/*"])
def test_damaged_lancedb_files_are_started_afresh(host, library, pattern):
    whole = host.index(library)["index"]["embedded"]
    host.do("clear_index", library)
    harm(host, pattern, cut_short)

    reply = host.index(library)

    assert (len(notices(reply)), reply["index"]["semantic"], reply["index"]["embedded"]) == (1, "ready", whole)
    host.do("clear_index", library)
    reply = host.index(library)
    assert (reply["notes"], reply["index"]["embedded"]) == ([], 0)


def test_a_full_disk_costs_only_the_saving(keyword_host, library, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(places, "write_whole", refuse)
        assert "No space left on device" in " ".join(keyword_host.index(library)["notes"])
        assert paths(keyword_host.search(library, "overdue_fee"))[0] == "lending/fines.py"
    assert "cannot be saved" not in " ".join(keyword_host.index(library)["notes"])


def test_a_folder_that_vanishes_and_returns(keyword_host, library, tmp_path):
    keyword_host.index(library)
    shutil.move(library, tmp_path / "away")
    until(lambda: keyword_host.do("list")["results"][0]["state"] == "indexfailed")

    shutil.move(tmp_path / "away", library)
    write(library, {"new.py": function("arrived")})

    until(lambda: keyword_host.do("list")["results"][0]["state"] == "indexed")
    assert keyword_host.sources(library, "arrived") == keyword_host.sources(library, "overdue_fee") == ["disk"]
