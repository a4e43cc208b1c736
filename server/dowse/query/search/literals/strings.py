"""The strings of a piece of code, told from its comments without a parse, which would need a worker."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from dowse.languages.table import language_named, parsed_language
from dowse.query.search.literals.templates import HOLE

_STRING = (
    r'"""(?:.*?"""|.*)|\'\'\'(?:.*?\'\'\'|.*)|"(?:[^"\\\n]|\\.){0,1000}+"|`[^`]*+`'
    # An apostrophe or a lifetime opens no string.
    r"|(?:(?<![\w&<])|(?<=\b[fFrRbBuU]))'(?:[^'\\\n]|\\.){0,1000}+'"
)
_OPERATOR = r"(?:\+\+?|<<|<>|\.\.?)"
_JOINS = re.compile(rf"\s*+\\?{_OPERATOR}?\s*+[fFrRbBuU$]?")
_JOINS_AROUND_VALUE = re.compile(rf"\s*+{_OPERATOR}[^,;]{{1,80}}{_OPERATOR}\s*+[fFrRbBuU$]?")
_VALUE_FOLLOWS = re.compile(r"\s{0,40}+(?:\+|<<|<>|\.\.? )")
_VALUE_PRECEDES = re.compile(r"(?:\+|<>| \.\.?)\s*+$")
_DOC_OPENING = re.compile(r"\s*+(?:@\w*doc )?(?:[rRuU]|~[sS])?")
_ELEMENT_TEXT = re.compile(r">\s*+([^<>=;]{3,600}+)<")
_MARKUP_ENDINGS = (
    ".html",
    ".htm",
    ".jsx",
    ".tsx",
    ".js",
    ".vue",
    ".svelte",
    ".astro",
    ".erb",
    ".heex",
    ".twig",
    ".blade.php",
)
_NOT_NEWLINE = re.compile(r"[^\n]")
_REACH = 100
_LONGEST = 10_000


class String(NamedTuple):
    """What a string says, with holes for the values that are joined to it, and where it starts."""

    text: str
    offset: int


@cache
def _scanner(line_comments: tuple[str, ...], block_comments: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    comments = [rf"{re.escape(start)}(?:.*?{re.escape(end)}|.*)" for start, end in block_comments]
    comments += [rf"(?<![:$\{{]){re.escape(start)}(?!\[)[^\n]*" for start in line_comments]
    # A chunk may start inside a block comment.
    comments.append(r"^[ \t]*+\* [^\n]*")
    return re.compile(f"({'|'.join(comments)})|{_STRING}", re.DOTALL | re.MULTILINE)


def _scan(path: str, text: str, language_name: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each string or comment, and whether it is a comment. A docstring is one.

    A part of a file needs its language named, since a script tells it only in its first line.
    """
    if language := language_named(language_name) if language_name else parsed_language(path, text):
        scanner = _scanner(language.line_comments, (language.block_comment,) if language.block_comment else ())
    else:
        scanner = _scanner(("# ", "// "), (("/* ", "*/"), ("<!--", "-->")))
    for found in scanner.finditer(text):
        is_long = found[0].startswith(('"""', "'''"))
        is_doc = is_long and _DOC_OPENING.fullmatch(_before(text, found.start()).rpartition("\n")[2])
        yield found, bool(found[1] or is_doc)


def _before(text: str, offset: int) -> str:
    return text[max(0, offset - _REACH) : offset]


def scan_start(text: str, start: int) -> int:
    """Where to scan a chunk from: its start, or that of the docstring or long string which it starts in."""
    for quote in ('"""', "`"):
        if text.count(quote, 0, start) % 2 and (opening := text.rfind(quote, max(0, start - _LONGEST), start)) >= 0:
            return opening
    return start


def without_comments(path: str, text: str, language_name: str = "") -> str:
    """The same text at the same offsets, with spaces for its comments."""
    pieces, end = [], 0
    for found, is_comment in _scan(path, text, language_name):
        if is_comment:
            pieces += [text[end : found.start()], _NOT_NEWLINE.sub(" ", found[0])]
            end = found.end()
    return "".join([*pieces, text[end:]])


def strings_in(path: str, text: str, language_name: str = "") -> list[String]:
    """Every string, with those that are joined to one another as one, and the text of markup's elements."""
    runs: list[tuple[list[str], int, int]] = []
    for found, is_comment in _scan(path, text, language_name):
        if is_comment:
            continue
        said, (start, end) = found[0][1:-1], found.span()
        if runs and start - (last := runs[-1][2]) < 2 * _REACH:
            is_joined = _JOINS.fullmatch(text, last, start)
            if is_joined or _JOINS_AROUND_VALUE.fullmatch(text, last, start):
                runs[-1][0].append(said if is_joined else HOLE + said)
                runs[-1] = (*runs[-1][:2], end)
                continue
        runs.append(([HOLE, said] if _VALUE_PRECEDES.search(text[max(0, start - 20) : start]) else [said], start, end))
    strings = [
        String("".join(parts) + (HOLE if _VALUE_FOLLOWS.match(text, end) else ""), start) for parts, start, end in runs
    ]
    if path.endswith(_MARKUP_ENDINGS) and "</" in text:
        strings += [
            String(found[1], found.start(1))
            for found in _ELEMENT_TEXT.finditer(without_comments(path, text, language_name))
        ]
    return strings
