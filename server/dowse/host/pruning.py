"""Which stored vectors are still in use. Others are kept for a while, since a branch or an undo may bring them back."""

import numpy as np

from dowse.host.workspace import Workspace
from dowse.index.folder import IndexFolder
from dowse.vectors.local_store import LocalStore

_LEAST_SPARE = 5_000


def drop_unused(vault: LocalStore, loaded: list[Workspace], spare: int = 0) -> int | None:
    """All but the newest `spare` of them. Returns how many, or None if it cannot tell which are in use."""
    views = [view for workspace in loaded for view in workspace.catalog.snapshot.views]
    for shelf in _at_rest(loaded):
        views += shelf.views(record) if (record := shelf.record()) else []
        # After an upgrade, its segments are rebuilt only when it is next used, and then it needs its vectors.
        if shelf.met_damage:
            return None
    keys = [view.segment.vector_keys[view.embeddable] for view in views]
    return vault.keep_only(np.concatenate([np.zeros(0, np.uint64), *keys]), spare)


def trim(vault: LocalStore, loaded: list[Workspace]) -> None:
    """Keeps the store from growing for ever with each save."""
    if (stored := vault.take_new_size()) > 2 * _LEAST_SPARE:
        needed = sum(workspace.catalog.snapshot.count_embeddable() for workspace in loaded)
        needed += sum(record.chunks + record.files for shelf in _at_rest(loaded) if (record := shelf.record()))
        if stored > 2 * (needed + _LEAST_SPARE):
            drop_unused(vault, loaded, needed // 2 + _LEAST_SPARE)


def _at_rest(loaded: list[Workspace]) -> list[IndexFolder]:
    in_use = {workspace.shelf.folder for workspace in loaded}
    return [shelf for shelf in (*IndexFolder.each(), *IndexFolder.each_library()) if shelf.folder not in in_use]
