"""The team store in a folder, where a test can write what no push would."""

import lancedb
import numpy as np
import pytest

from dowse.core.errors import DowseError
from dowse.vectors.local_table import as_rows, table_name
from support import QUESTION, paths


@pytest.fixture
def shared(host, library, tmp_path):
    """The name and rows of a filled table, whose vectors this installation has since forgotten."""
    host.configure(f"[team]\nstore = '{tmp_path / 'shared'}'\n")
    name = table_name(host.do("team_push", library)["team"]["model"])
    host.do("clear_index", library)
    host.do("prune")
    database = lancedb.connect(tmp_path / "shared")
    return database, name, database.open_table(name).to_arrow()["key"].to_numpy()


def test_only_sound_vectors_are_used_and_compact_drops_the_others(host, library, shared, tmp_path):
    database, name, keys = shared
    assert all(file.stat().st_mode & 0o040 for file in (tmp_path / "shared").rglob("*"))
    table = database.open_table(name)
    table.delete(f"key IN ({keys[0]}, {keys[1]}, {keys[2]})")
    table.add(as_rows(keys[:3], np.array([[-np.inf], [np.inf], [0]]).repeat(384, axis=1)))
    table.add(table.to_arrow().slice(0, 1))

    reply = host.search(library, QUESTION, wait="semantic")

    assert (paths(reply)[0], reply["index"]["embedded"]) == ("lending/fines.py", 3)
    assert host.do("team_compact", library)["team"]["dropped"] == 4
    assert host.do("team_push", library)["team"]["pushed"] == 3


@pytest.mark.parametrize(("width", "metadata"), [(8, None), (384, {"embedding_functions": "[]"})])
def test_a_table_of_another_shape_or_model_is_never_used(host, library, shared, width, metadata):
    database, name, keys = shared
    database.create_table(table_name("0" * 16), database.open_table(name).to_arrow())
    rows = as_rows(keys, np.ones((len(keys), width))).replace_schema_metadata(metadata)
    database.create_table(name, rows, schema=rows.schema, mode="overwrite")

    reply = host.search(library, QUESTION, wait="semantic")

    assert (paths(reply)[0], reply["index"]["embedded"]) == ("lending/fines.py", len(keys))
    assert ["malformed" in note for note in reply["notes"]] == [True]


def test_a_store_must_be_set_and_its_address_is_not_quoted(host, library):
    with pytest.raises(DowseError, match=r"Set `store` under `\[team\]`"):
        host.do("team_status", library)
    host.configure('[team]\nstore = "s3://id:hunter2@bucket"\n')
    with pytest.raises(DowseError, match="store must be s3://BUCKET/PREFIX") as refusal:
        host.do("team_push", library)
    assert "hunter2" not in str(refusal.value)
