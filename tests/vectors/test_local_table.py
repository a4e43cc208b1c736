"""Only evidence of damage costs the stored vectors."""

import errno
import os

import numpy as np
import pytest

from dowse.vectors import local_table
from platforms import needs_links

KEYS, VECTORS = np.arange(50, dtype=np.uint64), np.random.default_rng(0).random((50, 384), np.float32)


@pytest.fixture
def folder(tmp_path):
    # LanceDB's errors quote the path, which is no evidence.
    local_table.add(folder := tmp_path / "corrupt file", "model", KEYS, VECTORS)
    return folder


def found(folder):
    (keys, _), healed = local_table.find(folder, "model", KEYS)
    return len(keys), healed


@pytest.mark.parametrize("pattern", ["*/data/*", "*/_versions/*"])
@pytest.mark.parametrize("size", [None, 0, 100, 10_000])
def test_a_missing_cut_or_zeroed_file_is_damage(folder, pattern, size):
    for file in folder.glob(pattern):
        file.unlink() if size is None else file.write_bytes(file.read_bytes()[:size] if size < 1_000 else bytes(size))
    assert found(folder) == (0, True)
    assert local_table.add(folder, "model", KEYS, VECTORS) == (50, False)


@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.ENFILE, os.strerror(errno.ENFILE)),
        RuntimeError("lance error: LanceError(IO): failed to decode: Input/output error (os error 5)"),
        RuntimeError("can't start new thread"),
        ValueError("something unheard of"),
    ],
)
def test_a_lasting_fault_of_the_machine_is_not(folder, monkeypatch, error):
    def fail(_):
        raise error

    with monkeypatch.context() as patch, pytest.raises(type(error)):
        patch.setattr(local_table.lancedb, "connect", fail)
        found(folder)
    assert found(folder) == (50, False)


@pytest.mark.parametrize("pattern", ["*/data/*", "*/_versions"])
@needs_links
def test_nor_is_a_file_that_cannot_be_opened(folder, tmp_path, pattern):
    (file,) = folder.glob(pattern)
    away = file.rename(tmp_path / "away")
    # A loop of links stops root too, which permissions do not.
    file.symlink_to(file)
    with pytest.raises((OSError, RuntimeError, ValueError)):
        found(folder)
    file.unlink()
    away.rename(file)
    assert found(folder) == (50, False)


def test_nor_is_a_callers_mistake(folder):
    with pytest.raises(ValueError):
        local_table.add(folder, "model", KEYS, VECTORS[:, :4])
    assert found(folder) == (50, False)
