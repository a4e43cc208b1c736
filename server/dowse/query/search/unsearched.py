"""Telling when files that are not indexed might hold the answer."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from dowse.core.advice import Advice
from dowse.core.text import counted
from dowse.query.context import WorkspaceView
from dowse.sources import contents, names, reading
from dowse.sources.scope import Scope

# Files that hold text, unlike binaries and links, and that a user may well want to look into, unlike secret ones.
_WORTH_A_LOOK = frozenset({names.LOCK_FILE, names.MINIFIED, contents.GENERATED, reading.TOO_LARGE})


def unsearched_notes(searched: Mapping[WorkspaceView, Scope]) -> list[str]:
    """A note on the skipped files that lie in the scopes of a search, if there are any."""
    reasons = Counter(reason for workspace, scope in searched.items() for reason in _reasons(workspace, scope))
    json, others = reasons[names.JSON], sum(reasons[reason] for reason in _WORTH_A_LOOK)
    kinds = [counted(json, "JSON file")] if json else []
    kinds += [counted(others, "lock, minified or very large file")] if others else []
    if not kinds:
        return []
    advice = Advice.FILES_LISTS_JSON if json else Advice.FILES_LISTS_THEM
    return [f"The answer may be in {' or '.join(kinds)} that the index skips. {advice}."]


def _reasons(workspace: WorkspaceView, scope: Scope) -> Iterator[str]:
    yield from (reason for path, reason in workspace.skipped.items() if scope.holds(path))
    for view in workspace.reader.snapshot.views:
        refused = np.flatnonzero(view.files_in(scope) & ~view.segment.admitted)
        yield from (view.segment.reasons[file] for file in refused.tolist())
