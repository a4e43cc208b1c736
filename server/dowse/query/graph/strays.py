"""Finds a name in a file of code wherever the file's facts do not account for it.

This is the net under the grammars and their queries. It catches a use in code that does not parse, in a template's
markup, in a symbol such as `:total`, and in an expression within a string. It looks at little more than the name's
line, so what it finds is only ever counted.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from dowse.extract.facts import WHOLE_FILE, line_of
from dowse.languages.records import Language
from dowse.languages.table import language_named
from dowse.query.graph.files import File

Stray = Literal["string", "code"]

_LONGEST_LINE = 500
# Each may cost a scan of the file.
_MOST_LOOKED_AT = 1_000
_QUOTED = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1""")
# Such a line holds a module's path or a message.
_MODULE_LINE = re.compile(r"\s*(?:import|from|package|namespace|using|#\s*(?:include|error)|(?:pub\S* )?(?:mod|use))\s")
# A label, a key or a keyword argument is most often another thing of the same name.
_LABEL_END = re.compile(r"\??:(?!:)|\s*=(?![=>])|[?!](?![.=])|-\w")
_EXPRESSION_END = re.compile(r"[(@]|::|\.\w")


def word_pattern(name: str) -> str:
    """A pattern for a name as a whole word. It starts with a literal, which makes the scan several times faster."""
    return rf"{re.escape(name)}(?<![\w$]{re.escape(name)})(?![\w$])"


def strays(file: File, text: str, name: str, family: str) -> Iterator[Stray]:
    """What kind of text each occurrence stands in. Comments and the prose in strings are left out.

    Outside the name's own family of languages, only whole strings count.
    """
    language = language_named(file.place.language) if file.dialect.family == family else None
    # The facts have only the first of a function's clauses.
    if language and (not language.calls or language.has_clauses or not name.rstrip("?!").isidentifier()):
        language = None
    line, counted_to, known = 1, 0, None
    for found in islice(re.finditer(word_pattern(name), text), _MOST_LOOKED_AT):
        start, end = found.span()
        before = text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
        # Reflection and registries name a thing by a whole string, which may be a dotted path.
        if before.endswith(tuple("\"'`.:#@")) and text.startswith(tuple("\"'`"), end):
            yield "string"
            continue
        if language is None or before.lstrip().startswith(("* ", *language.line_comments)):
            continue
        line, counted_to = line + text.count("\n", counted_to, start), start
        known = _lines_with(file, name) if known is None else known
        if line in known or _MODULE_LINE.match(before):
            continue
        code, quote, _ = _QUOTED.sub("", before).replace("'", '"').replace("`", '"').partition('"')
        if _is_comment(language, text, start, code):
            continue
        if quote or text.count('"""', 0, start) % 2:
            if re.search(r"\w[.#@]$|[@\\]$|::$", before) or _EXPRESSION_END.match(text, end):
                yield "string"
        elif not _LABEL_END.match(text, end) and not before.endswith(("@", "-", "</")):
            # A plain word may be a keyword, or prose in markup, unless it is written as a member or a call is.
            is_plain = name.isalpha() and name.islower()
            if not is_plain or before.endswith((".", "->", ":")) or text.startswith("(", end):
                yield "code"


def _lines_with(file: File, name: str) -> set[int]:
    """The lines on which the facts have a name, and those on which it is a local variable."""
    facts = file.facts
    bindings = [*facts.bindings.get(name, ()), *facts.bindings.get(f"<{name}>", ())]
    occurrences = *facts.calls.get(name, ()), *facts.uses.get(name, ()), *facts.fields.get(name, ()), *bindings
    lines = {line_of(each.at) for each in occurrences}
    lines.update(each.name_line for each in file.definitions if name in each.name)
    for first, last in {each.scope for each in bindings} - {WHOLE_FILE}:
        lines.update(range(line_of(first), line_of(last if last < WHOLE_FILE[1] else first) + 1))
    return lines


def _is_comment(language: Language, text: str, start: int, code: str) -> bool:
    """Whether an offset lies in a comment or a docstring. `code` is what precedes it on its line, less strings."""
    if any(marker in code for marker in language.line_comments):
        return True
    if language.block_comment:
        opener, closer = language.block_comment
        opened = text.rfind(opener, 0, start)
        # A glob such as "src/*" opens nothing.
        return opened > text.rfind(closer, 0, start) and not text[opened - 1 : opened].strip()
    return bool(text.count('"""', 0, start) % 2)
