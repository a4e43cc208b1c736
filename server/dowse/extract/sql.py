"""The definitions in a SQL script, read from its tokens.

No grammar reads PostgreSQL, T-SQL, MySQL and PL/SQL alike, and a file's name does not say which it is in. They agree
on how a definition starts. It ends at a `;`, at an `END`, or where its batch does: at `GO`, `/` or a delimiter.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from dowse.extract.marks import Mark, Marks
from dowse.extract.records import NAME_BYTES

_KINDS = {
    **dict.fromkeys((b"proc", b"procedure", b"function", b"trigger", b"event"), "function"),
    **dict.fromkeys((b"table", b"view"), "struct"),
    **dict.fromkeys((b"index", b"sequence"), "variable"),
    **dict.fromkeys((b"package", b"schema"), "module"),
    **dict.fromkeys((b"type", b"domain"), "type"),
}
_MODIFIERS = frozenset(
    b"or replace alter editionable noneditionable editioning force noforce no global local private temp temporary "
    b"unlogged foreign external virtual transient secure materialized recursive unique clustered nonclustered "
    b"columnstore bitmap fulltext spatial constraint aggregate sql security definer invoker algorithm".split()
)
_TWO_WORDS = ((b"package", b"body"), (b"type", b"body"), (b"event", b"trigger"), (b"index", b"concurrently"))
_ROUTINES = (b"procedure", b"function")
# What follows the kind in a privilege, or in an index or a schema that has no name.
_NOT_NAMES = (b"on", b"to", b"from", b"authorization")
# A body that starts with one of these is T-SQL's, which has no end but its batch's.
_STATEMENTS = frozenset(
    b"select insert update delete merge set declare if while exec execute return with print".split()
)
_NEXT_STATEMENTS = frozenset(b"create alter insert grant exec".split())
_NOT_BLOCKS = (b"tran", b"transaction", b"distributed", b"dialog", b"conversation")
_ALIASED = (b"new", b"old", b"parent", b"execute", b"exec", b"self")
_DEEPEST = 20
_LONGEST_HEAD = 24

_MYSQL = re.compile(rb"(?im)^[ \t]*delimiter[ \t]+[^\s']|\)\s*engine *=|definer=|^(?:create table|insert into) `")
_TOKEN = (
    rb"(?ims)^[ \t]*delimiter[ \t]+(?P<delimiter>[^\s'\"]{1,9})[ \t]*$|^[ \t]*(?P<go>go)[ \t\d;]*+(?=$|--)"
    rb"|^[ \t]*(?P<slash>/)[ \t]*$|(?P<custom>%b)"
    # MySQL runs what is in a comment that starts with a version, and its dumps write routines so.
    rb"|(?P<skipped>\xef\xbb\xbf|/\*!\d*|\*/|--[^\n]*|/\*.*?(?:\*/|\Z)|^(?:prompt|rem)[ \t][^\n;,]*$"
    rb"|^copy [^\n;]* from stdin;.*?(?:^\\\.|\Z))"
    # A migration tool's placeholder, such as `${schema}`, may stand before a name.
    rb"|\$?\{{1,2}[\w .:-]{1,60}\}{1,2}|\$\(\w+\)|&&?\w+\.?"
    rb"|%b|\"[^\"]*+\"|`[^`]*+`|\[[^\[\]\n']*+\]|\S"
)
_MYSQL_TOKENS = rb"(?P<comment>\#[^\n]*)|'(?:[^'\\]|\\.)*+'?|\"(?:[^\"\\]|\\.)*+\"?|(?:[\w@\x80-\xff]|\$(?=\w))+"
_OTHER_TOKENS = (
    rb"(?P<comment>^\#+[ \t][^\n]*)|(?P<tag>\$\w{0,40}\$).*?(?:(?P=tag)|\Z)|e'(?:[^'\\]|\\.)*+'?|'[^']*+'?"
    rb"|n?q'(?:\[.*?(?:\]'|\Z)|\{.*?(?:\}'|\Z)|\(.*?(?:\)'|\Z)|<.*?(?:>'|\Z)|(?P<quote>\S).*?(?:(?P=quote)'|\Z))"
    rb"|[\w@\#$\x80-\xff]+"
)
_NAME = re.compile(rb"[\"`\[]?([\w\x80-\xff][^\"`\]\n]*)[\"`\]]?")
_CREATE = re.compile(rb"(?i)\s*(?:create\b|--|\Z)")
_STRING = re.compile(rb"e?'|\$\w*\$")


def read_sql(source: bytes) -> Marks:
    marks, line_starts = Marks(), [0, *(found.end() for found in re.finditer(b"\n", source))]
    for batch in _batches(source):
        for kind, first, named, last in batch.definitions():
            if name := _NAME.fullmatch(source, *batch.spans[named]):
                start, end = batch.spans[first][0], batch.spans[last][1]
                top, line, bottom = (bisect_right(line_starts, byte) for byte in (start, name.start(1), end - 1))
                text, column = name[1][:NAME_BYTES].decode(errors="ignore"), name.start(1) - line_starts[line - 1]
                marks.named[name.start(1)] = Mark(start, end, top, bottom, kind, text, line, column, False)
    return marks


def _batches(source: bytes) -> Iterator["_Batch"]:
    own = _MYSQL_TOKENS if _MYSQL.search(source) else _OTHER_TOKENS
    pattern, batch, position, is_transact = re.compile(_TOKEN % (b"(?!)", own)), _Batch(), 0, False
    while found := pattern.search(source, position):
        position, role = found.end(), found.lastgroup
        if role == "delimiter":
            pattern = re.compile(_TOKEN % (b"(?!)" if found[role] == b";" else re.escape(found[role]), own))
        # Elsewhere, a slash on a line of its own divides.
        is_slash = role == "slash" and (b";" in batch.words[-1:] or _CREATE.match(source, position))
        if is_slash or role in ("go", "custom", "delimiter"):
            batch.is_closed, is_transact = role in ("go", "custom"), role == "go"
            yield batch
            batch = _Batch()
        elif role not in ("skipped", "comment"):
            batch.words.append(found[0][:NAME_BYTES].lower().strip())
            batch.spans.append(found.span())
    batch.is_closed = is_transact
    yield batch


class _Batch:
    """The tokens that are sent to a server as one. Places are indexes of tokens."""

    def __init__(self) -> None:
        self.words: list[bytes] = []
        self.spans: list[tuple[int, int]] = []
        self.is_closed = False  # It ends at `GO` or a delimiter, so a routine in it runs to there.
        self._found: list[tuple[str, int, int, int]] = []

    def definitions(self) -> list[tuple[str, int, int, int]]:
        """The kind of each, and the places of its start, its name and its end."""
        place = 0
        while place < len(self.words):
            if head := self._head(place):
                place = self._define(place, *head)
            place += 1
        return self._found

    def _word(self, place: int) -> bytes:
        return self.words[place] if 0 <= place < len(self.words) else b""

    def _head(self, start: int) -> tuple[str, int] | None:
        """The kind of the definition that starts here, and the place of its name."""
        word, place = self.words[start], start + 1
        if start == 0 and word in (*_ROUTINES, b"package"):
            place = 0  # Oracle keeps sources without their `CREATE`.
        elif word not in (b"create", b"alter"):
            return None
        is_setting = False
        while self._word(place) not in _KINDS:
            is_setting |= self._word(place) == b"="
            if place > start + _LONGEST_HEAD or not (is_setting or self._word(place) in _MODIFIERS):
                return None
            place += 1
        kind = _KINDS[self.words[place]]
        if (self.words[place], self._word(place + 1)) in _TWO_WORDS:
            place += 1
            kind = "class" if kind == "type" else kind
        place += 4 if self.words[place + 1 : place + 4] == [b"if", b"not", b"exists"] else 1
        while self._word(place + 1) == b"." and place < start + 2 * _LONGEST_HEAD:
            place += 2
        if self._word(place) in (b"", *_NOT_NAMES) or (word == b"alter" and kind != "function"):
            return None
        return kind, place

    def _define(self, start: int, kind: str, name: int) -> int:
        is_package = kind == "module" and b"package" in self.words[start:name]
        if not (is_package or kind in ("function", "class")):
            end = self._statement_end(name)
        else:
            end, has_body = self._routine_end(name, 0)
            # T-SQL's `ALTER` gives a routine its whole text. That of others changes an option.
            if self.words[start] == b"alter" and not has_body:
                return end
            while self.is_closed and end + 1 < len(self.words) and not self._starts_routine(end + 1):
                end += 1
        self._found.append((kind, start, name, end))
        return end

    def _starts_routine(self, place: int) -> bool:
        return self.words[place] == b"create" and (self._head(place) or ("",))[0] == "function"

    def _statement_end(self, name: int) -> int:
        """T-SQL needs no `;`, so the next statement ends one too, as does the end of the block around it."""
        depth = cases = 0
        for place in range(name + 1, len(self.words)):
            word = self.words[place]
            if word == b";":
                return place
            depth += (word == b"(") - (word == b")")
            cases += 0 if depth else (word == b"case") - (word == b"end")
            is_next = (word in _NEXT_STATEMENTS and self._word(place + 1) != b"(") or cases < 0
            if word == b"create" or (is_next and not depth):
                return place - 1
        return len(self.words) - 1

    def _routine_end(self, name: int, nesting: int) -> tuple[int, bool]:
        """A routine's or a package's end, and whether `AS` opens a body. Those that it declares are added."""
        place, depth, declares, is_query = name, 0, False, False
        while word := self._word(place := place + 1):
            before, after = self.words[place - 1], self._word(place + 1)
            depth += (word == b"(") - (word == b")")
            if word == b"create" and self._head(place):
                return place - 1, declares
            if word == b";" and not declares:
                return place, False
            if depth > 0:
                continue
            if word == b"case":
                place = self._block_end(place)
            elif word in (b"begin", b"end") and before != b".":
                place = self._block_end(place) if word == b"begin" else place
                # Each part of a compound trigger has a block.
                if self._word(place + 1) in (b"before", b"after", b"instead"):
                    continue
                closing = self.words[place + 1 : place + 3]
                return place + (closing.index(b";") + 1 if b";" in closing else 0), declares
            elif word in _ROUTINES and before == b"execute":
                declares = False
            elif word in _ROUTINES and declares and after and nesting < _DEEPEST:
                end = self._routine_end(place + 1, nesting + 1)[0]
                self._found.append(("function", place, place + 1, end))
                place = end
            elif word == b"select":
                is_query = True
            elif word in (b"as", b"is", b"declare", b"compound") and not (declares or is_query):
                if before in _ALIASED or self._word(place - 2) in (b"new", b"old") or before.startswith(b"@"):
                    continue
                if word == b"as" and after in _STATEMENTS and not nesting:
                    return self._statements_end(place), True
                is_value = after in (b"(", b"null", b"not", b"language", b"external") or after.startswith(b'"')
                declares = not (is_value or _STRING.match(after))
        return len(self.words) - 1, declares

    def _statements_end(self, start: int) -> int:
        for place in range(start + 1, len(self.words)):
            head = self._head(place) if self.words[place] == b"create" else None
            # A routine makes temporary tables, and their indexes, for itself.
            if head and not self.words[head[1]].startswith(b"#") and head[0] != "variable":
                return place - 1
        return len(self.words) - 1

    def _block_end(self, start: int) -> int:
        """The `END` of a `BEGIN` or a `CASE`. One that is never closed stops before the next routine."""
        depth = 0
        for place in range(start, len(self.words)):
            word, before = self.words[place], self._word(place - 1)
            if before == b".":
                continue
            if word == b"begin":
                depth += self._word(place + 1) not in _NOT_BLOCKS
            elif word == b"case":
                depth += before != b"end"
            elif word == b"end":
                following = self.words[place + 1 : place + 4]
                is_loop = following[:1] in ([b"if"], [b"loop"], [b"while"], [b"repeat"], [b"for"]) and b";" in following
                depth -= not (is_loop or following[:1] == [b"conversation"])
                if depth <= 0:
                    return place
            elif self._starts_routine(place):
                return place - 1
        return len(self.words) - 1
