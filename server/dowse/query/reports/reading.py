"""Reading a report in parts, and picking out the names, paths and frames that it spells out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from dowse.query.graph.stack_traces import Frame, read_traces

# A shorter text is a question, and so is one that is on one line, unless a question would lose some of its words.
_FEWEST_WORDS = 15
_FEWEST_WORDS_ON_ONE_LINE = 64
_LONGEST_TITLE = 300
_TELLING_MESSAGES = 3

_TEMPLATE = re.compile(r"<!--.{0,2000}?-->|^[ \t]*[-*] \[[ xX]\] .*?$", re.DOTALL | re.MULTILINE)
_TITLE_LABEL = re.compile(r"[#*\s]*+(?:(?:issue |bug )?title\b[:*\s]*+)?", re.IGNORECASE)
_FENCE = re.compile(r"\s*+(?:```|~~~)")
_PLAIN_WORD = re.compile(r"[(\"']?[^\W\d_]+(?:['-][^\W\d_]+)*+[\"')]?[.,:;?!]?")
_MESSAGE = re.compile(r"(?:Error|Exception|Warning|\b(?:error|ERROR|panic|fatal|FATAL))\b\]?:? (.+)")
_NAME = re.compile(r"(`?)([^\W\d][\w$]*+(?:(?:\.|::|->|#)[^\W\d][\w$]*+)*+)([(`]?)")
_QUALIFIER = re.compile(r"\.|::|->|#")
_LOOKS_LIKE_CODE = re.compile(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_PATH = re.compile(r"(?<![\w-])[\w-]++(?:[./\\]++[\w-]++)++")
_LINKED_LINE = re.compile(r"(?<![\w./-])([\w./-]++)#L(\d{1,9})")


class Part(NamedTuple):
    """Some of a report's text, and the names in it that are written as only code is."""

    text: str
    names: frozenset[str]


@dataclass(frozen=True)
class Report:
    title: Part
    # Its sentences, without code and logs but for their last few error messages.
    prose: Part
    whole: Part
    # What follows the likes of "ValueError:".
    messages: str
    # Neighbouring parts of qualified names and of paths, such as a class with its method or a folder with its file.
    pairs: frozenset[tuple[str, str]]
    # Each trace's frames, innermost first. A link to a line is a trace of one frame.
    traces: list[list[Frame]]


def is_report(text: str) -> bool:
    words = len(text.split(None, _FEWEST_WORDS_ON_ONE_LINE))
    return words > _FEWEST_WORDS_ON_ONE_LINE or (words > _FEWEST_WORDS and "\n" in text.strip())


def read_report(text: str) -> Report:
    text = _TEMPLATE.sub("", text).strip() or text.strip()
    title = text[label.end() if (label := _TITLE_LABEL.match(text)) else 0 :][:_LONGEST_TITLE].partition("\n")[0]
    paths = [re.split(r"[./\\]+", path) for path in set(_PATH.findall(text))]
    names = [_QUALIFIER.split(found[1]) for found in set(_NAME.findall(text))]
    messages = [*dict.fromkeys(_MESSAGE.findall(text))]
    said = "\n".join([title, *_sentences(text)])
    return Report(
        title=_part(title),
        prose=_part("\n".join([said, *(each for each in messages[-_TELLING_MESSAGES:] if each not in said)])),
        whole=_part(text),
        messages="\n".join(messages),
        pairs=frozenset(pair for parts in paths + names for pair in pairwise(parts)),
        traces=read_traces(text) + [[Frame(path, int(line))] for path, line in _LINKED_LINE.findall(text)],
    )


def _sentences(text: str) -> Iterator[str]:
    """Many reports have no fences, so code is also told by its few plain words."""
    is_fenced = False
    for line in text.splitlines()[1:]:
        if _FENCE.match(line) and line.count("```") < 2:
            is_fenced = not is_fenced
        elif not is_fenced and _is_sentence(line.split()):
            yield line


def _is_sentence(words: list[str]) -> bool:
    return len(words) > 3 and 2 * sum(1 for word in words if _PLAIN_WORD.fullmatch(word)) > len(words)


def _part(text: str) -> Part:
    names: set[str] = set()
    for opening, name, closing in set(_NAME.findall(text)):
        parts = _QUALIFIER.split(name)
        if opening or closing or parts[1:] or _LOOKS_LIKE_CODE.search(name) or (name[0].isupper() and name[1:]):
            names.update(parts)
    return Part(text, frozenset(names))
