"""The vectors that a team shares, in a bucket or a folder. Others write there too, so nothing read is trusted.

Only a worker process imports this module. Writers only append, and each append is one atomic commit.
"""

import functools
import os
import random
import re
import time
from datetime import timedelta
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa
from lancedb.index import BTree

from dowse.client import environments
from dowse.core.settings import Team
from dowse.index.container import Array
from dowse.vectors.local_table import among, as_rows, delete_among, table_name

_WRITE_ATTEMPTS = 4
# The daemon's own mask would close a shared folder's files to the rest of the team.
_SHARED = 0o002
# A reader may still be at work on a version that has been replaced.
_KEEP_VERSIONS = timedelta(hours=1)
_CAUSES = {
    r"NoSuchBucket|FileNotFoundError": "it does not exist",
    r"\b40[13] |AccessDenied|InvalidAccessKey|SignatureDoesNot|ExpiredToken|Permission denied|Read-only": (
        "it refuses access"
    ),
    r"(?i)credential": "no credentials were found",
    r"(?i)error sending request|timed out|connection|\b50\d ": "it does not answer",
    r"No space left": "it is full",
    r"ForeignTableError": "its table for this model is malformed",
}


class ForeignTableError(Exception):
    """The table's columns are not those of this model."""


def attempt(variables: dict[str, str], function: str, *arguments: Any) -> tuple[Any, str | None]:
    """The result, or else the cause of failure in fixed words, since a server's own may quote credentials."""
    _follow(frozenset(variables.items()))
    try:
        return _FUNCTIONS[function](*arguments), None
    except Exception as error:
        _connect.cache_clear()
        return None, _cause(error) or f"it failed with {type(error).__name__}"


@functools.lru_cache(maxsize=1)
def _follow(variables: frozenset[tuple[str, str]]) -> None:
    """The daemon's variables may have changed since this worker started, or connected."""
    environments.adopt(dict(variables))
    _connect.cache_clear()


def _cause(error: Exception) -> str | None:
    text = f"{type(error).__name__}: {error}"
    return next((cause for pattern, cause in _CAUSES.items() if re.search(pattern, text)), None)


def _folder(team: Team) -> str | None:
    return None if team.store.startswith("s3://") else os.path.expanduser(team.store)


def _is_missing(team: Team) -> bool:
    return (folder := _folder(team)) is not None and not os.path.exists(folder)


@functools.lru_cache(maxsize=1)
def _connect(team: Team) -> Any:
    """Kept, since a connection caches the pages of the index of keys."""
    if folder := _folder(team):
        return lancedb.connect(folder)
    # By default, a store that is down is tried for three minutes.
    options = {"connect_timeout": "3s", "client_max_retries": "2", "client_retry_timeout": "10"}
    variables = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
    region = team.region or os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    if endpoint := team.endpoint or next(filter(None, map(os.environ.get, variables)), None):
        # LanceDB reads these too, and would pick any one of several.
        for variable in variables:
            if variable in os.environ and team.endpoint:
                del os.environ[variable]
        options |= {"aws_endpoint": endpoint, "allow_http": str(endpoint.startswith("http://")).lower()}
        region = region or "us-east-1"
    if region:
        options["aws_region"] = region
    return lancedb.connect(team.store, storage_options=options)


def _open(team: Team, fingerprint: str, width: int) -> Any:
    """The latest version of the model's table, if there is one."""
    if _is_missing(team) or table_name(fingerprint) not in _connect(team).list_tables().tables:
        return None
    try:
        table = _connect(team).open_table(table_name(fingerprint))
    except ValueError as error:
        # The first push has begun the table, and has not committed it or never will.
        if "not found" in str(error) and not _cause(error):
            return None
        raise
    columns = {field.name: field.type for field in table.schema}
    # A table's metadata can name an embedding function, which LanceDB would load and run.
    if table.schema.metadata or columns != {"key": pa.int64(), "vector": pa.list_(pa.float16(), width)}:
        raise ForeignTableError
    return table


def _sound(rows: Any, width: int) -> tuple[Any, Array]:
    """The rows whose vectors can be used, and those vectors."""
    rows = rows.drop_null()
    vectors = rows["vector"].combine_chunks().flatten().to_numpy(zero_copy_only=False).reshape(-1, width)
    usable = np.isfinite(vectors).all(axis=1) & vectors.any(axis=1)
    return rows.filter(pa.array(usable)), vectors[usable]


def _find(team: Team, fingerprint: str, width: int, keys: Array) -> tuple[Array, Array]:
    if _is_missing(team):
        raise FileNotFoundError
    if (table := _open(team, fingerprint, width)) is None:
        return keys[:0], np.zeros((0, width), np.float16)
    rows, vectors = _sound(table.search().where(among(keys)).limit(None).to_arrow(), width)
    return rows["key"].to_numpy().astype(np.uint64), vectors


def _lacking(team: Team, fingerprint: str, width: int, keys: Array) -> Array:
    if (table := _open(team, fingerprint, width)) is None:
        return keys
    held = table.search().select(["key"]).limit(None).to_arrow()["key"].drop_null().to_numpy()
    return np.setdiff1d(keys, held.astype(np.uint64))


def _add(team: Team, fingerprint: str, width: int, keys: Array, vectors: Array) -> None:
    os.umask(_SHARED)
    rows = as_rows(keys, vectors)
    for left in reversed(range(_WRITE_ATTEMPTS)):
        try:
            if (table := _open(team, fingerprint, width)) is None:
                table = _connect(team).create_table(table_name(fingerprint), schema=rows.schema, exist_ok=True)
            table.add(rows)
            return
        except (OSError, RuntimeError, ValueError) as error:
            # LanceDB retries appends that collide, but not two pushes that both create the table.
            if not left or _cause(error):
                raise
            time.sleep(random.random())


def _compact(team: Team, fingerprint: str, width: int) -> tuple[int, int]:
    """Returns how many rows are left, and how many were dropped as repeated or malformed."""
    os.umask(_SHARED)
    if (table := _open(team, fingerprint, width)) is None:
        return 0, 0
    every, sound, keys = ([np.zeros(0, np.uint64)] for _ in range(3))
    for batch in table.search().with_row_id(True).limit(None).to_batches():
        rows, _ = _sound(pa.Table.from_batches([batch]), width)
        every.append(batch["_rowid"].to_numpy())
        sound.append(rows["_rowid"].to_numpy())
        keys.append(rows["key"].to_numpy().astype(np.uint64))
    _, firsts = np.unique(np.concatenate(keys), return_index=True)
    unwanted = np.setdiff1d(np.concatenate(every), np.concatenate(sound)[firsts])
    delete_among(table, unwanted, "_rowid")
    table.optimize(cleanup_older_than=_KEEP_VERSIONS)
    if len(firsts) and not table.list_indices():
        table.create_index("key", config=BTree())
    return table.count_rows(), len(unwanted)


_FUNCTIONS: dict[str, Any] = {"find": _find, "lacking": _lacking, "add": _add, "compact": _compact}
