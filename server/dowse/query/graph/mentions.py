"""Where a name stands in text that has no syntax for it, and so cannot be among its references."""

import re
from itertools import islice

from dowse.core.text import counted
from dowse.query.graph.files import Files
from dowse.query.reader import Reader

_MOST_FILES = 200


def mentions_note(files: Files, reader: Reader, name: str) -> str | None:
    """A sentence on how often the name is a string in code, or a word in templates, settings or docs."""
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    # Reflection and registries name a thing by a whole string, which may be a dotted path.
    as_word, as_string = re.compile(word), re.compile(rf"{word}(?=[\"'`])(?:(?<=[\"'`.:#@]{re.escape(name)}))")
    candidates = (file for file in files.with_term("file_words", name) if reader.snapshot.find(file.path))
    strings = words = holders = 0
    for file in islice(candidates, _MOST_FILES):
        if name in (text := reader.text(file.place) or ""):
            if file.place.is_code:
                strings += len(as_string.findall(text))
            elif count := len(as_word.findall(text)):
                words, holders = words + count, holders + 1
    parts = [f"{counted(strings, 'time')} as a string in code"] if strings else []
    parts += [f"{counted(words, 'time')} in {counted(holders, 'file')} of other text"] if words else []
    is_cut = next(candidates, None) is not None
    if not parts:
        return "Strings, templates and docs were searched for the name only in part." if is_cut else None
    return f"Not listed: the name also stands {'at least ' * is_cut}{' and '.join(parts)}. Search the text for those."
