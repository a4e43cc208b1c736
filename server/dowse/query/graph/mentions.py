"""Where a name stands without being listed: unresolved, or in text that has no syntax for it."""

import re
from itertools import islice
from typing import NamedTuple

from dowse.core.text import counted
from dowse.languages.table import follows_calls
from dowse.query.graph.calls import CallGraph, CallSite
from dowse.query.graph.files import Definition, Files
from dowse.query.graph.targets import IS_LOCAL
from dowse.query.reader import Reader

_MOST_NAMES = 10
_MOST_FILES = 200


def unlisted_notes(
    graph: CallGraph, reader: Reader, definitions: list[Definition], listed: list[CallSite]
) -> list[str]:
    """Sentences on the uses of some definitions that may be missing from those found."""
    notes = unfollowed_notes(definitions)
    is_used = any(site.is_confident and site.name and site.role not in ("import", "implementation") for site in listed)
    if definitions and not notes and not is_used:
        notes.append(
            "No sure use was found. Uses by reflection, by convention or from outside the workspace are not seen."
        )
    return notes + _count_mentions(graph, reader, definitions, listed)


def unfollowed_notes(definitions: list[Definition]) -> list[str]:
    languages = sorted({it.file.place.language for it in definitions if not follows_calls(it.file.place.language)})
    return [f"Uses are not followed in {' or '.join(languages)} files."] if languages else []


def _is_open(site: CallSite) -> bool:
    """A local variable of the same name is no use, though one that is called may have been given the definition."""
    return site.resolution == "unresolved" and (site.role == "call" or IS_LOCAL not in site.reasons)


def _times(number: int) -> str:
    return "once" if number == 1 else counted(number, "time")


def _count_mentions(
    graph: CallGraph, reader: Reader, definitions: list[Definition], listed: list[CallSite]
) -> list[str]:
    names = list(dict.fromkeys((it.short, it.file.dialect.family) for it in definitions if it.kind != "heading"))
    subject = "the name" if len(names) == 1 else "a changed name"
    known = {(site.file.path, site.line) for site in listed}
    unresolved = sum(
        _is_open(site) and (file.path, site.line) not in known
        for name, family in names[:_MOST_NAMES]
        for file in graph.files.with_name(name, family)
        for site in graph.occurrences(file, name)
    )
    parts = [f"{_times(unresolved)} unresolved"] if unresolved else []
    counts = [_in_text(graph.files, reader, name) for name, _ in names[:_MOST_NAMES]]
    if strings := sum(each.strings for each in counts):
        parts.append(f"{_times(strings)} as a string in code")
    if words := sum(each.words for each in counts):
        holders = {path for each in counts for path in each.holders}
        parts.append(f"{_times(words)} in {counted(len(holders), 'file')} of other text")
    is_cut = len(names) > _MOST_NAMES or any(each.is_cut for each in counts)
    if not parts:
        return [f"Strings, templates and docs were searched for {subject} only in part."] if is_cut else []
    return [f"Not listed: {subject} also occurs {'at least ' * is_cut}{', '.join(parts)}. Search the text for those."]


class _Mentions(NamedTuple):
    """How often a name is a string in code, and a word in templates, settings or docs."""

    strings: int
    words: int
    holders: list[str]
    is_cut: bool


def _in_text(files: Files, reader: Reader, name: str) -> _Mentions:
    word = rf"{re.escape(name)}(?<![\w$]{re.escape(name)})(?![\w$])"
    # Reflection and registries name a thing by a whole string, which may be a dotted path.
    as_word, as_string = re.compile(word), re.compile(rf"{word}(?=[\"'`])(?:(?<=[\"'`.:#@]{re.escape(name)}))")
    candidates = (file for file in files.with_term("file_words", name) if reader.snapshot.find(file.path))
    strings, words, holders = 0, 0, []
    for file in islice(candidates, _MOST_FILES):
        if name in (text := reader.text(file.place) or ""):
            if file.place.is_code:
                strings += len(as_string.findall(text))
            elif count := len(as_word.findall(text)):
                words += count
                holders.append(file.path)
    return _Mentions(strings, words, holders, next(candidates, None) is not None)
