"""Wins back the definitions that a syntax error swallowed.

One unclosed bracket can spoil the tree of all that follows, but it leaves the indentation intact. So the spoilt lines
are split into blocks by indentation, and each block is parsed alone, inside the opening and closing lines of its
holders.
"""

import re
from itertools import accumulate

from tree_sitter import Range

from dowse.extract import grammars
from dowse.extract.marks import Mark, Marks, read_marks
from dowse.extract.records import NAME_BYTES
from dowse.languages.records import Language

Span = tuple[int, int]  # first and last line

_MAX_NESTING = 4
_CLOSER = re.compile(rb"\s*(?:[})\]]|(?:end|fi|done|esac)\b)")
_CONTINUATION = re.compile(
    _CLOSER.pattern
    + rb"|\s*(?:[{#>|]|\w+ *:\s*(?://.*)?$|(?:else|elif|elsif|except|finally|rescue|ensure|catch|where)\b)"
)
_STATEMENT_BREAKS = tuple(bytes([byte]) for byte in b";{}([,=:./")
_BODY_OPENERS = (b"{", b":", b" do", b" where")
_LONG_TEXT = re.compile(rb'(?s)""".*?"""|#=.*?=#')
_OPENS_BLOCK = re.compile(
    rb"(?:@\S+ +)*(?:function|macro|(?:mutable +)?struct|(?:abstract|primitive) +type|if|for|while|let|try)\b"
    rb"|[^#]*\b(?:(?:begin|quote)\s*(?:#.*)?$|do\b)"
)
_ENDS_BLOCK = re.compile(rb"(?:[^#]*[\s;])?end\s*(?:#.*)?$|end\b")
_LEAF_ROLES = ("function", "method", "macro")


def recover(language: Language, source: bytes, marks: Marks, deadline: float) -> bool:
    """Mends, in place, the marks of a file whose tree has errors. Returns whether it finished in time."""
    try:
        recovery = _Recovery(language, source, marks, deadline)
        recovery.run()
        recovery.restore_flat_modules()
    except grammars.OutOfTime:
        return False
    return True


class _Recovery:
    def __init__(self, language: Language, source: bytes, marks: Marks, deadline: float) -> None:
        self.language, self.source, self.marks, self.deadline = language, source, marks, deadline
        self.lines = [b"", *source.split(b"\n")[:-1]]  # indexed by line number
        self.offsets = [0, *accumulate((len(line) + 1 for line in self.lines[1:]), initial=0)]
        self.sound_ends: dict[int, int] = {}  # first line -> last line of the marks to trust
        self.doubtful: dict[int, list[int]] = {}  # name line -> keys of the other marks

    def run(self) -> None:
        spoilt = [(first, last) for first, last in self.marks.errors if last > first]
        ordered = sorted(self.marks.named.items())
        overrunning = self._overrunning(ordered)
        for key, mark in ordered:
            misplaced = key in overrunning or self._is_misplaced(mark)
            if misplaced:
                spoilt.append((mark.start_line, mark.end_line))
            if misplaced or (mark.broken and mark.role not in _LEAF_ROLES):
                self.doubtful.setdefault(mark.name_line, []).append(key)
            else:
                self.sound_ends[mark.start_line] = max(mark.end_line, self.sound_ends.get(mark.start_line, 0))
        if not spoilt:
            return
        prologue = self.source.find(self.language.prologue) if self.language.prologue else -1
        context = [(self.source.count(b"\n", 0, prologue) + 1,) * 2] if prologue >= 0 else []
        for first, last in self._blocks(context[0][1] + 1 if context else 1, len(self.lines) - 1):
            if any(start <= last and first <= end for start, end in spoilt):
                self._mend((first, last), context, 0)

    def restore_flat_modules(self) -> None:
        """Indentation does not show how far these reach. One ends at the first `end` that closes no block in it."""
        if not self.language.flat_modules:
            return
        code = _LONG_TEXT.sub(lambda found: re.sub(rb".", b" ", found[0]), self.source)
        heads: list[tuple[int, re.Match[bytes]]] = []
        ends, is_in_block = dict[int, int](), False
        for line, text in enumerate(code.split(b"\n"), 1):
            if not text[:1].strip():
                continue
            if head := re.match(self.language.flat_modules, text):
                heads.append((line, head))
                ends, is_in_block = ends | ({line: line} if _ENDS_BLOCK.match(text) else {}), False
            elif re.match(rb"end\b", text):
                if not is_in_block and (unclosed := [first for first, _ in heads if first not in ends]):
                    ends[unclosed[-1]] = line
                is_in_block = False
            elif _OPENS_BLOCK.match(text):
                is_in_block = not _ENDS_BLOCK.match(text)
        for line, head in heads:
            start, last, name = self.offsets[line], ends.get(line, len(self.lines) - 1), head[1][:NAME_BYTES]
            mark = Mark(start, 0, line, 0, "module", name.decode(errors="ignore"), line, head.start(1), False)
            self.marks.named.setdefault(start + head.start(1), self._ending_at(mark, last))

    def _overrunning(self, ordered: list[tuple[int, Mark]]) -> set[int]:
        """The marks that hold a function indented no further than themselves: they took another's closing line."""
        keys: set[int] = set()
        holders: list[tuple[int, Mark]] = []
        for key, mark in ordered:
            holders = [holder for holder in holders if holder[1].end_byte > mark.start_byte]
            if mark.role in ("function", "method"):
                indent = self._indent(mark.start_line)
                keys.update(
                    outer_key
                    for outer_key, outer in holders
                    if outer.name_line < mark.start_line and self._indent(outer.start_line) >= indent
                )
            holders.append((key, mark))
        return keys

    def _is_misplaced(self, mark: Mark) -> bool:
        """Whether the mark's extent disagrees with the indentation."""
        indent, last = self._indent(mark.start_line), mark.end_line
        if self.lines[last].strip() and self._indent(last) < indent and not self.lines[last].startswith(b"#"):
            return True
        if _CLOSER.match(self.lines[last]) and self._indent(last) > indent and mark.role not in ("constant", "macro"):
            return True
        return mark.broken and any(self._may_start_block(line, indent) for line in range(mark.name_line + 1, last + 1))

    def _mend(self, block: Span, context: list[Span], nesting: int) -> None:
        first, last = block
        if self.sound_ends.get(first, 0) >= last:
            return
        found, has_error = self._read([*context, block], block)
        body = self._body(block) if has_error and nesting < _MAX_NESTING else None
        if body is None:
            self._replace(block, found)
            return
        head = (first, body[0] - 1)
        shell = [*context, head, *([(body[1] + 1, last)] if body[1] < last else [])]
        holders, has_error = self._read(shell, head)
        if has_error and not holders:
            self._replace(block, found)
            return
        self._replace(head, {key: self._ending_at(mark, last) for key, mark in holders.items()})
        is_leaf = any(mark.role in _LEAF_ROLES for mark in holders.values())
        if is_leaf and not any(line in self.doubtful for line in range(body[0], body[1] + 1)):
            self._replace(body, {key: mark for key, mark in found.items() if mark.name_line >= body[0]})
        else:
            for inner in self._blocks(*body):
                self._mend(inner, shell, nesting + 1)

    def _read(self, spans: list[Span], wanted: Span) -> tuple[dict[int, Mark], bool]:
        """Parses only `spans`, and gives the marks within `wanted` and whether there was an error."""
        ranges = [Range((a - 1, 0), (b, 0), self.offsets[a], self.offsets[b + 1]) for a, b in sorted(spans)]
        root = grammars.parse(self.language, self.source, self.deadline, ranges)
        found = read_marks(self.language, self.source, root, self.deadline)
        self.marks.attributes.update(found.attributes)
        self.marks.docs.update(found.docs)
        self.marks.docstrings.update(found.docstrings)
        first, last = wanted
        named = {
            key: self._ending_at(mark, last) if mark.end_line > last else mark
            for key, mark in found.named.items()
            if first <= mark.name_line <= last
        }
        return named, root.has_error

    def _replace(self, span: Span, found: dict[int, Mark]) -> None:
        for line in range(span[0], span[1] + 1):
            for key in self.doubtful.pop(line, ()):
                del self.marks.named[key]
        self.marks.named.update(found)

    def _ending_at(self, mark: Mark, line: int) -> Mark:
        return mark._replace(end_line=line, end_byte=self.offsets[line + 1])

    def _blocks(self, first: int, last: int) -> list[Span]:
        """Splits lines into neighbouring blocks, never within a trusted mark."""
        blocks: list[Span] = []
        indent, line, after_sound = 0, first, False
        while line <= last:
            if not self.lines[line].strip():
                line += 1
                continue
            end = min(self.sound_ends.get(line, line), last)
            is_sound = line in self.sound_ends
            starts = self._may_start_block(line, indent) and (
                is_sound or after_sound or self._follows_break(line, indent)
            )
            if not blocks or starts or self._follows_end(line, blocks[-1][1], indent):
                blocks.append((line, end))
                indent = (
                    max(indent, self._indent(line)) if _CONTINUATION.match(self.lines[line]) else self._indent(line)
                )
            else:
                blocks[-1] = (blocks[-1][0], end)
            line, after_sound = end + 1, is_sound
        return blocks

    def _may_start_block(self, line: int, indent: int) -> bool:
        text = self.lines[line]
        return bool(text[: indent + 1].strip()) and not _CONTINUATION.match(text)

    def _follows_end(self, line: int, previous: int, indent: int) -> bool:
        """Whether a directive or comment comes after its block has closed."""
        has_closed = self.lines[previous][indent:].rstrip() in (b"}", b"};", b"end")
        return has_closed and self.lines[line].lstrip().startswith(b"#")

    def _follows_break(self, line: int, indent: int) -> bool:
        """Whether a statement ends above the line. An annotation, or a return type on its own line, ends none."""
        above = self.lines[line - 1].rstrip()
        if not above[: indent + 1].strip() or above.lstrip().startswith((b"#", b"//", b"--")):
            return True
        return above.endswith(_STATEMENT_BREAKS) or bool(_CLOSER.match(above))

    def _body(self, block: Span) -> Span | None:
        """The indented lines between a block's opening and closing lines."""
        first, last = block
        indent = self._indent(first)
        deeper = [line for line in range(first, last + 1) if self.lines[line].strip() and self._indent(line) > indent]
        if not deeper:
            return None
        start = deeper[0]
        if self.lines[start - 1].rstrip().endswith((b"(", b",")) or self._continues_head(start):
            openers = (line for line in range(start, deeper[-1]) if self.lines[line].rstrip().endswith(_BODY_OPENERS))
            start = next(openers, start - 1) + 1
        return start, deeper[-1]

    def _continues_head(self, line: int) -> bool:
        return self.lines[line].lstrip().startswith((b":", b"*", b"extends ", b"implements ", b"with ", b"where "))

    def _indent(self, line: int) -> int:
        return len(self.lines[line]) - len(self.lines[line].lstrip())
