"""Reading a query as text that was copied from a program or from what it printed."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from dowse.core.words import split_words
from dowse.query.graph.stack_traces import without_log_prefix
from dowse.query.search.literals.templates import HOLE, Overlap, count_words, template_of, tokens_of

_LONGEST = 600
_WORDS_ON_A_LINE = 3
_MOST_CLAUSES = 4
_QUOTED = re.compile(
    r"""(?<!\w)(?:"([^"]{3,300}+)"|`([^`]{3,300}+)`|'([^']{3,300}+)')(?!\w)|[“„«「]([^“”»」]{3,300}+)[“”»」]"""
)
_LOGGED = re.compile(r"""\b(?:msg|message)"?[=:] ?"((?:[^"\\]|\\.){3,600}+)\"""")
_ROUTE = re.compile(r"(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) )?(?:https?://[^/ ]++)?(/[^ ?#]++)(?:[?#]\S*+)?")
_VARIABLE = re.compile(r"\$?([A-Z][A-Z0-9_]{2,}+)")
_ONE_WORD = re.compile(r"[^\W_]+")
_SPACELESS_NAME = re.compile(r"[!-~]+")
_SOUNDS_PRINTED = re.compile(
    r"(?i)\b(?:not|no|cannot|can't|couldn't|unable|failed|invalid|unknown|unexpected|expected|missing|must|already)\b"
    r"|\w: |[.!]$"
)
_ASKS = re.compile(r"(?i)(?:how|where|what|which|why|when|who)\b")


class Kind(Enum):
    ROUTE = auto()
    VARIABLE = auto()
    # A key, a header, a flag and the like: one string with no spaces.
    NAME = auto()
    MESSAGE = auto()


@dataclass(frozen=True)
class Pasted:
    """A query, or a part of one, that a string in the code might account for."""

    text: str
    kind: Kind
    tokens: list[str]
    # The positions of the tokens that are ordinary words, as opposed to values, such as numbers, paths and names.
    plain: frozenset[int]
    is_quoted: bool = False
    method: str = ""

    @property
    def is_marked(self) -> bool:
        """Whether its form shows that it is a literal."""
        return (
            self.is_quoted
            or self.kind is Kind.ROUTE
            or (self.kind is Kind.VARIABLE and "_" in self.text)
            or HOLE in self.tokens
        )

    @cached_property
    def is_likely(self) -> bool:
        """Whether it is marked, or worded as programs word their messages."""
        return self.is_marked or (_SOUNDS_PRINTED.search(self.text) is not None and not _ASKS.match(self.text))

    @cached_property
    def fewest_words(self) -> int:
        """How many of its words a chunk must hold, if it is to hold the literal."""
        if self.kind in (Kind.VARIABLE, Kind.NAME):
            return len(set(split_words(self.text)))
        plain = count_words([*{self.tokens[position] for position in self.plain}])
        fewest = 1 if self.is_marked or count_words(self.tokens) < 2 else 2
        # Unless it is likely, one ordinary word at most may fill a hole. That spares most questions any reading.
        return max(fewest, int(plain * 2 / 3 + 0.9), 0 if self.is_likely else int(plain) - 1)

    @cached_property
    def _words(self) -> set[str]:
        return {token for token in self.tokens if token.isalpha()}

    def may_be_in(self, text: str, is_one_line: bool = False) -> bool:
        """A quick test, which most texts fail: enough of the words. A wrapped string has few on each line."""
        text, fewest = text.casefold(), min(self.fewest_words, len(self._words))
        return sum(map(text.__contains__, self._words)) >= (min(fewest, _WORDS_ON_A_LINE) if is_one_line else fewest)

    def is_explained_by(self, found: Overlap, literal: str) -> bool:
        """Whether an overlap is too much for chance, since many a question shares a few words with some string."""
        fixed = [self.tokens[position] for position in found.fixed]
        words, is_all = count_words(fixed), len(fixed) == len(self.tokens)
        if self.kind is Kind.ROUTE:
            # A router may add a prefix to the routes that it is given, and a client an address.
            return not found.after and words >= (2 if found.before or found.share < 1 else 1)
        loose = count_words([self.tokens[position] for position in self.plain.difference(found.fixed)])
        if 2 * loose > words or 5 * sum(map(len, fixed)) < len(self.text):
            return False
        # Two of three words are no match if the third lies outside the string, rather than in one of its holes.
        if self.is_marked and words >= (3 if loose and (found.before or found.after) else 2):
            return True
        # A topic is typed in lower case, and what is pasted keeps its capitals.
        is_verbatim = self.text.rstrip(".!?") in literal
        is_copied = self.is_likely or (is_verbatim and not self.text[0].islower())
        if found.share < 1:
            return words >= 5 or (words >= 3 and not loose and (is_copied or (is_verbatim and found.share >= 0.6)))
        if is_all:
            is_short_copy = is_copied and len(fixed) >= 2
            return self.is_quoted or is_short_copy or words >= 4 or (words >= 3 and is_verbatim)
        return words >= 3 or (words >= 2 and not (found.before or found.after) and (self.is_likely or not loose))


def read_pasted(query: str) -> list[Pasted]:
    """The ways to take a query as a literal, likeliest first: as a whole, and by what it quotes, or as a log's line."""
    if len(query) > _LONGEST:
        return []
    text = " ".join(query.split())
    quoted = max(quotations(text), key=len, default="")
    if quoted and len(quoted) == len(text) - 2:
        readings = [_read(quoted.strip(), is_quoted=True)]
    else:
        # A quoted name, or a small part of a query, is more often a value or an example than the subject.
        is_subject = 3 * len(quoted) >= len(text) and (" " in quoted or quoted.startswith("/"))
        readings = [_read(text, is_quoted=False), _read(quoted.strip(), is_quoted=True) if is_subject else None]
        readings += [_read(said, is_quoted=False) for said in _logged_messages(text) if said != text]
    return [pasted for pasted in readings if pasted and count_words(pasted.tokens) and not _is_topic(pasted)]


def quotations(text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in _QUOTED.finditer(text)]


def _logged_messages(line: str) -> list[str]:
    """A log line's message, then ever less of it, since an error ends with those of the libraries that it wraps."""
    said = found[1].replace('\\"', '"') if (found := _LOGGED.search(line)) else without_log_prefix(line)
    clauses = said.split(": ")
    return [said, *(": ".join(clauses[:count]) for count in range(min(len(clauses) - 1, _MOST_CLAUSES), 1, -1))]


def _is_topic(pasted: Pasted) -> bool:
    """Whether it is a question, or a mere pair of words, as typed rather than copied."""
    if pasted.kind is not Kind.MESSAGE or not pasted.text[0].islower() or pasted.is_likely:
        return False
    return _ASKS.match(pasted.text) is not None or len(pasted.plain) == len(pasted.tokens) <= 2


def _read(text: str, is_quoted: bool) -> Pasted | None:
    if route := _ROUTE.fullmatch(text):
        path = route[2].rstrip("/")
        return Pasted(path, Kind.ROUTE, template_of(path), frozenset(), is_quoted, route[1] or "")
    if variable := _VARIABLE.fullmatch(text):
        return Pasted(variable[1], Kind.VARIABLE, tokens_of(variable[1]), frozenset(), is_quoted)
    if _SPACELESS_NAME.fullmatch(text):
        if not _ONE_WORD.fullmatch(text) or len(split_words(text)) > 1:
            return Pasted(text, Kind.NAME, tokens_of(text), frozenset(), is_quoted)
        if not is_quoted:
            return None
    tokens, plain, position = template_of(text), set[int](), 0
    for piece in text.split():
        count = len(tokens_of(piece))
        if piece.rstrip(".,!?").isalpha() and piece[1:] == piece[1:].lower():
            plain.update(range(position, min(position + count, len(tokens))))
        position += count
    return Pasted(text, Kind.MESSAGE, tokens, frozenset(plain), is_quoted)
