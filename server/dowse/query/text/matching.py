"""Finds the lines that match a pattern, as ripgrep would, in time that is linear in the text."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import re2  # type: ignore[import-untyped]

from dowse.core.advice import Advice
from dowse.query.text.classes import is_word, spelled_out
from dowse.query.text.syntax import Token, bad_pattern, in_re2_spelling, tokens_of

# Between two blocks, a search can be cancelled.
_BLOCK_BYTES = 64_000
_PROGRAM_BYTES = 32_000_000
_ANCHORS = {"^": "(?m:^)", r"\A": "(?m:^)", "$": "(?m:$)", r"\z": "(?m:$)"}

# RE2's `\b` knows only ASCII words, so a pattern is compiled for three kinds of text:
# - "ascii" is exact for ASCII text.
# - "unicode" takes any text but leaves `\b` and `\B` out, so it may find too much.
# - "marked" is exact for a line in which each character stands between two ASCII marks that tell whether it is part
#   of a word. The marks are all that `\b` sees.
_Form = Literal["ascii", "unicode", "marked"]


class LineMatch(NamedTuple):
    """A line, counted from 1, and its first match in code points."""

    number: int
    text: str
    start: int
    end: int


class Pattern:
    """A compiled pattern. Whatever is wrong with it is raised here, before any text is read."""

    def __init__(self, pattern: str, literal: bool = False, ignore_case: bool = False, whole_word: bool = False):
        pattern = pattern if literal else in_re2_spelling(pattern)
        self.tokens, self.ignore_case, self._whole_word = tokens_of(pattern, literal), ignore_case, whole_word
        if not literal:
            # As it was typed, so that an error quotes the user's own text.
            _compile(pattern, ignore_case)
        self._ascii, self._unicode = self._compiled("ascii"), self._compiled("unicode")
        self._marked = self._compiled("marked") if any(kind == "boundary" for kind, _ in self.tokens) else None

    def lines(self, data: bytes, check: Callable[[], None]) -> Iterator[LineMatch]:
        """The matching lines of UTF-8 text whose lines end in `\\n`."""
        is_ascii = data.isascii()
        search = (self._ascii if is_ascii else self._unicode).search
        group, last_end = int(self._whole_word), len(data) - data.endswith(b"\n")
        position, number, counted_to = 0, 1, 0
        while position < len(data):
            check()
            block_end = _line_end(data, position + _BLOCK_BYTES, last_end)
            while position <= block_end and (found := search(data, position, block_end)):
                start, end = found.span(group)
                line_start, line_end = data.rfind(b"\n", 0, start) + 1, _line_end(data, end, last_end)
                number += data.count(b"\n", counted_to, line_start)
                position, counted_to, line = line_end + 1, line_start, data[line_start:line_end].decode()
                if is_ascii:
                    yield LineMatch(number, line, start - line_start, end - line_start)
                elif not self._marked:
                    yield LineMatch(number, line, *(len(data[line_start:at].decode()) for at in (start, end)))
                elif span := self._exact_span(line):
                    yield LineMatch(number, line, *span)
            position = block_end + 1

    def _exact_span(self, line: str) -> tuple[int, int] | None:
        if line.isascii():
            found = self._ascii.search(line.encode())
            return found.span(int(self._whole_word)) if found else None
        marks = {ord(each): f"w{each}w" if is_word(each) else f" {each} " for each in set(line)}
        found = self._marked and self._marked.match(line.translate(marks))
        return (found.start(1) // 3, found.end(1) // 3) if found else None

    def _compiled(self, form: _Form) -> Any:
        source = "".join(_spelled(token, form) for token in self.tokens)
        if self._whole_word:
            other = _spelled(Token("set", r"\W"), form)
            source = f"(?:(?m:^)|{other})({source})(?:{other}|(?m:$))"
        elif form == "marked":
            source = f"({source})"
        # Whole threes are skipped, so that no mark is taken for a character.
        return _compile(f"(?:...)*?{source}" if form == "marked" else source, self.ignore_case)


def _line_end(data: bytes, position: int, last_end: int) -> int:
    return last_end if (end := data.find(b"\n", position)) < 0 else end


def _spelled(token: Token, form: _Form) -> str:
    kind, text = token
    if kind in ("character", "escape", "set"):
        if kind != "escape":
            text = spelled_out(text, form == "ascii") if kind == "set" else f"\\x{{{ord(text):x}}}"
        return f"(?:.{text}.)" if form == "marked" else text
    if kind == "open" and not text.endswith(":"):
        return "(?:"
    return "(?:)" if kind == "boundary" and form == "unicode" else _ANCHORS.get(text, text)


def _compile(source: str, ignore_case: bool) -> Any:
    options = re2.Options()
    options.case_sensitive, options.never_nl, options.max_mem = not ignore_case, True, _PROGRAM_BYTES
    # RE2 would write the pattern to the daemon's log.
    options.log_errors = False
    try:
        return re2.compile(source, options)
    except re2.error as error:
        fault = error.args[0].decode(errors="replace")
        if "too large" in fault or "repetition size" in fault:
            raise bad_pattern("it repeats too much", "Use smaller counts, or + in their place") from None
        cure = f"Put \\ before a character that stands for itself, {Advice.OR_LITERALLY}"
        raise bad_pattern(fault, cure) from None
    finally:
        # The module would keep its last 128 patterns, each with all its memory.
        re2.purge()
