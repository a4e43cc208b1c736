"""The entries of a translation file, read leniently, and the ways in which code may spell their keys."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from dowse.extract.passages import stem_of

_QUOTED = r""""((?:[^"\\\n]|\\.){0,5000}+)"|'((?:[^'\\\n]|\\.){0,5000}+)'"""
_NESTED_TOKEN = re.compile(rf"(?:{_QUOTED}|`([^`]{{0,5000}}+)`|(\w++))(\s{{0,40}}+(?::|=>))?|([{{\[])|([}}\]])|//.*")
_LINE = re.compile(r"""^([ \t]*+)(?:\[([^\]\n]++)\]|(?:["']?([^\s"'#!=:][^"'=:\n]*+)["']?[ \t]*+[=:])?(.*))""", re.M)
_GETTEXT = re.compile(r'^(msgid|msgid_plural|msgstr)(?:\[\d\])? ((?:".*"\n?)++)', re.MULTILINE)
_XML_TOKEN = re.compile(r'<!--.*|\b(?:name|id)="([^"\n]{1,300}+)"|<key>([^<]{1,300}+)|(?<=>)(\s*+[^<\s][^<]*+)')
_XML_INLINE = re.compile(r"</?(?:xliff:g|[biu])\b[^<>]{0,200}+>")
_CODE_POINT = re.compile(r"\\u([0-9a-cA-CeEfF][0-9a-fA-F]{3})")
_XML_ENDINGS = (".xml", ".resx", ".resw", ".xlf", ".xliff", ".stringsdict")
_NESTED_ENDINGS = (".json", ".jsonc", ".json5", ".arb", ".js", ".ts", ".php")
_GETTEXT_ENDINGS = (".po", ".pot")
# Tools turn these files' keys into names, as in `R.string.sign_in`.
_GENERATING_ENDINGS = (".xml", ".resx", ".resw", ".arb")
_FORM = re.compile(r"[._](?:zero|one|two|few|many|other|plural|message|defaultMessage|string|translation)$")
_MOST_DEPTH = 20


class Entry(NamedTuple):
    """A sentence, the keys that lead to it from the top of its file, and where it starts."""

    text: str
    offset: int
    keys: tuple[str, ...]


class Spelling(NamedTuple):
    """A key as code may write it. `context` is a word that the same file must then hold, or its path."""

    key: str
    context: str = ""
    is_sentence: bool = False
    is_member: bool = False


def entries_in(path: str, text: str, start: int, end: int) -> Iterator[Entry]:
    """Those that start between two offsets. The text before them tells what they are nested in."""
    formats = {_GETTEXT_ENDINGS: _of_gettext, _XML_ENDINGS: _of_xml, _NESTED_ENDINGS: _of_nested}
    read = next((read for endings, read in formats.items() if path.lower().endswith(endings)), _of_lines)
    for entry in read(text):
        if entry.offset >= end:
            return
        if entry.offset >= start and entry.keys:
            yield entry._replace(text=_CODE_POINT.sub(lambda found: chr(int(found[1], 16)), entry.text))


def spellings(path: str, entry: Entry) -> list[Spelling]:
    """From the whole key to its last part, since code may leave out a language, a namespace or a plural form."""
    if path.lower().endswith(_GETTEXT_ENDINGS) or " " in entry.keys[-1]:
        return [Spelling(entry.keys[-1], is_sentence=" " in entry.keys[-1])]
    whole, is_member = ".".join(entry.keys), path.lower().endswith(_GENERATING_ENDINGS)
    found = [Spelling(f"{stem_of(path)}.{whole}")] if path.endswith(".php") else []
    for key in dict.fromkeys([whole, _FORM.sub("", whole)]):
        found.append(Spelling(key, is_member=is_member))
    parts = found[-1].key.split(".")
    for first in range(1, len(parts)):
        is_under_language = first == 1 and parts[0] in path.rpartition("/")[2].split(".")
        found.append(Spelling(".".join(parts[first:]), "" if is_under_language else parts[first - 1]))
    return found


def _of_nested(text: str) -> Iterator[Entry]:
    """JSON, and the objects and arrays of JavaScript and PHP."""
    around: list[str] = []
    key = ""
    for found in _NESTED_TOKEN.finditer(text):
        double, single, template, word, is_key, opens, closes = found.groups()
        said = double or single or template
        if is_key:
            key = said or word or ""
        elif opens:
            around.append(key)
            key = ""
        elif closes:
            del around[-1:]
            key = ""
        elif said:
            yield Entry(said, found.start(), tuple(filter(None, [*around[:_MOST_DEPTH], key])))


def _of_lines(text: str) -> Iterator[Entry]:
    """YAML, TOML, properties and the like. A line with no key goes on with the sentence above it."""
    around: list[tuple[int, str]] = []
    lines: list[str] = []
    offset, keys = 0, tuple[str, ...]()
    for found in _LINE.finditer(text):
        indent, section, key, value = len(found[1]), found[2], found[3], (found[4] or "").strip()
        is_inside = lines and indent > around[-1][0]
        if not section and (is_inside or not key):
            lines += [found[0]] if lines and not value.startswith(("#", "!", "/*", "//")) else []
            continue
        if lines:
            yield Entry(" ".join(lines).lstrip("|>-+ "), offset, keys)
        if section:
            around, lines = [(-1, section)], []
            continue
        around = [*(outer for outer in around[:_MOST_DEPTH] if outer[0] < indent), (indent, key.strip())]
        lines, offset, keys = [value] if value else [], found.start(), tuple(name for _, name in around)
    if lines:
        yield Entry(" ".join(lines).lstrip("|>-+ "), offset, keys)


def _of_gettext(text: str) -> Iterator[Entry]:
    key = ""
    for found in _GETTEXT.finditer(text):
        said = "".join(line[1:-1] for line in found[2].split("\n"))
        key = said if found[1] == "msgid" else key
        if key and said:
            yield Entry(said, found.start(), (key,))


def _of_xml(text: str) -> Iterator[Entry]:
    key = ""
    for found in _XML_TOKEN.finditer(_XML_INLINE.sub(lambda tag: " " * len(tag[0]), text)):
        key = found[1] or found[2] or key
        if key and found[3]:
            yield Entry(html.unescape(found[3]), found.start(), (key,))
