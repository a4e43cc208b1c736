"""Which workspaces the user lets use the endpoint."""

import os
from pathlib import Path

from dowse.core.settings import Embedding
from dowse.core.spelling import real_path
from dowse.sources.checkouts import Checkout, checkout_at
from dowse.sources.reading import read_text


def may_send(settings: Embedding, root: Path) -> bool:
    if not settings.sends_text:
        return False
    listed = [real_path(os.path.expanduser(name)) for name in settings.workspaces]
    if root in listed:
        return True
    return checkout_at(root) is Checkout.WORKTREE and any(_has_worktree(each, root) for each in listed)


def _has_worktree(repository: Path, root: Path) -> bool:
    """Any folder can claim to be a worktree, so the listed repository's own record must name it too."""
    claim = read_text(root, ".git")
    record = real_path(root / claim.text.removeprefix("gitdir:").strip()) if claim else root
    if record.parent != repository / ".git" / "worktrees":
        return False
    named = read_text(record, "gitdir")
    return named is not None and real_path(record / named.text.strip()) == root / ".git"
