"""Unwraps Rust's macros that hold items, such as `cfg_if!`, whose contents the grammar leaves as tokens."""

import re

_COMMENT = rb"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_LITERAL = rb'\bb?r(?P<hashes>#*)"[\s\S]*?(?:"(?P=hashes)|\Z)|"(?:\\[\s\S]|[^"\\])*+"?|\'(?:\\.|[^\'\\\n])\''
_HEAD = rb"^[ \t]*+(?:\w+::)*+(?P<macro>\w++)!(?P<gap> ?(?:\w+ ?)?)[{(]"
_ATTRIBUTE = rb"#!?\[(?:[^\[\]]|\[[^\[\]]*+\]){0,2000}+\]"
# A branch of `cfg_if!`, of `cfg_select!`, or of a macro that labels its branches.
_BRANCH = rb"(?:[\s,]|//.*+)*+(?:(?:else\s*)?if\s*%b|else|\w+:|[\w(), =\"-]{1,200}=>)\s*\{" % _ATTRIBUTE
_PREAMBLE = rb"(?:\s++|//.*+|/\*(?:[^*]++|(?<!/)\*(?!/))*+\*/|%b)*+" % _ATTRIBUTE
_ITEM = (
    rb"(?:%b(?:[\w:]+! ?\{|%b)){0,4}+%b(?:pub(?:\([\w :]+\))? +)?(?:unsafe |async )*"
    rb"(?:impl\b|extern\b|macro_rules!|(?:fn|struct|enum|union|trait|type|mod|use|const|static) +[\w:{])"
    % (_PREAMBLE, _BRANCH, _PREAMBLE)
)

_HEADS = re.compile(_HEAD, re.MULTILINE)
_TOKENS = re.compile(b"|".join((_COMMENT, _LITERAL, rb"(?P<open>[{(])|(?P<close>[})])")))
_STARTS_ITEM, _STARTS_BRANCH = re.compile(_ITEM), re.compile(_BRANCH)
# The best known macros whose items are not quite Rust. A set of flags is read as an enum.
_SPELLINGS = {
    b"lazy_static": ((rb"static ref\b", b"static"),),
    b"bitflags": ((rb"\bstruct\b", b"enum"), (rb": *[\w:]+(?= *\{)", b""), (rb"\bconst\b", b""), (rb";", b",")),
}


def unwrap_items(source: bytes) -> bytes:
    """The source with each such macro made an empty call, `name!{}`, that its items follow."""
    heads = [each for each in _HEADS.finditer(source) if _is_template(each) or _STARTS_ITEM.match(source, each.end())]
    if all(map(_is_template, heads)):
        return source
    text, closers, template_end = bytearray(source), _closers(source), 0
    for head in heads:
        macro, start = head["macro"], head.end()
        if start < template_end or (end := closers.get(start)) is None:
            continue
        if _is_template(head):
            template_end = end
            continue
        branches = _branches(source, start, closers)
        # A macro that runs statements, such as `select!`, may have a branch that starts with an item, but more follows.
        if branches and re.sub(_COMMENT, b"", source[closers[branches[-1][1]] + 1 : end]).strip(b", \t\n"):
            continue
        for first, body in branches:
            _blank(text, first, body)
            _blank(text, closers[body], closers[body] + 1 + source.startswith(b",", closers[body] + 1))
        for pattern, spelling in _SPELLINGS.get(macro, ()):
            for found in re.finditer(pattern, source[start:end]):
                text[start + found.start() : start + found.end()] = spelling.ljust(len(found[0]))
        _blank(text, end, end + 1)
        if head["gap"]:
            text[start - 2 : start] = b"{}"
        else:
            _blank(text, head.start(), start)
    return bytes(text)


def _is_template(head: re.Match[bytes]) -> bool:
    """Whether the macro holds a template or a text, which defines nothing where it stands."""
    return bool(head["gap"].strip()) or b"quote" in head["macro"] or head["macro"] == b"stringify"


def _closers(source: bytes) -> dict[int, int]:
    """The offset of each closing bracket, by the offset after its opening one."""
    closers, opened = {}, []
    for token in _TOKENS.finditer(source):
        if token["open"]:
            opened.append(token.end())
        elif token["close"] and opened:
            closers[opened.pop()] = token.start()
    return closers


def _branches(source: bytes, start: int, closers: dict[int, int]) -> list[tuple[int, int]]:
    """Where each branch of a macro starts, and where its body does."""
    found = []
    while (branch := _STARTS_BRANCH.match(source, start)) and branch.end() in closers:
        found.append(branch.span())
        start = closers[branch.end()] + 1
    return found


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = re.sub(rb".", b" ", text[start:end])
