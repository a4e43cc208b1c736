"""Which stored vectors are still in use. Others are kept for a while, since a branch or an undo may bring them back."""

import numpy as np

from dowse.host.state import Publication
from dowse.index.folder import IndexFolder
from dowse.vectors.local_store import LocalStore

_LEAST_SPARE = 5_000


def drop_unused(store: LocalStore, published: Publication, spare: int = 0) -> int | None:
    """Drops all unused vectors but the newest `spare`. Returns how many, or None if it cannot tell which are in use."""
    statuses = [handle.status for handle in published.loaded.values()]
    if any(status.index.keyword == "building" for status in statuses):
        return None
    keys = [view.segment.vector_keys[view.embeddable] for status in statuses for view in status.snapshot.views]
    for folder in _at_rest(published):
        stored, is_damaged = folder.load()
        # After an upgrade, its segments are rebuilt only when it is next used, and then it needs its vectors.
        if is_damaged:
            return None
        keys += [view.segment.vector_keys[view.embeddable] for view in stored]
    return store.keep_only(np.concatenate([np.zeros(0, np.uint64), *keys]), spare)


def trim(store: LocalStore, published: Publication) -> None:
    """Keeps the store from growing for ever with each save."""
    if (stored := store.take_new_size()) > 2 * _LEAST_SPARE:
        needed = sum(handle.status.snapshot.count_embeddable() for handle in published.loaded.values())
        needed += sum(each.chunks + each.files for folder in _at_rest(published) if (each := folder.manifest()))
        if stored > 2 * (needed + _LEAST_SPARE):
            drop_unused(store, published, needed // 2 + _LEAST_SPARE)


def _at_rest(published: Publication) -> list[IndexFolder]:
    loaded = set(map(IndexFolder.of, published.loaded))
    return [folder for folder in IndexFolder.each() if folder not in loaded and folder.manifest()]
