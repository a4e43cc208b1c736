"""Which deleted files live on under new names. Git records no renames, so they are told by likeness.

Dulwich's detector compares every pair, cannot be cancelled, and silently gives up past 200 files a side.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Mapping

_LEAST_LIKENESS = 0.5
# A line that is in more files than this says little, and counting it would cost files times files.
_COMMON = 50


def find_renames(deleted: Mapping[str, str], added: Mapping[str, str], check: Callable[[], None]) -> dict[str, str]:
    """The old path of each added file that shares half of its lines with a deleted one of its kind, by their texts."""
    old_lines = {path: _lines(text) for path, text in deleted.items()}
    holders: dict[str, list[str]] = {}
    for path, lines in old_lines.items():
        for line in lines:
            holders.setdefault(line, []).append(path)
    pairs = []
    for new, text in added.items():
        check()
        lines = _lines(text)
        sharing = Counter(old for line in lines if len(paths := holders.get(line, [])) <= _COMMON for old in paths)
        for old, _ in sharing.most_common(_COMMON):
            likeness = len(lines & old_lines[old]) / max(len(lines), len(old_lines[old]))
            if likeness >= _LEAST_LIKENESS and posixpath.splitext(old)[1] == posixpath.splitext(new)[1]:
                pairs.append((likeness, posixpath.basename(old) == posixpath.basename(new), new, old))
    renames: dict[str, str] = {}
    for *_, new, old in sorted(pairs, reverse=True):
        if new not in renames and old in old_lines:
            del old_lines[old]
            renames[new] = old
    return renames


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}
