"""Reduces Groovy to the heads and braces of its definitions.

Its grammar knows only words and blocks, and stumbles over much real code. So it is given a skeleton, with each name in
its place: `class{Cart;`, `total{` for a method, `f count` for a field, `v limit` for a script's variable, `SMALL,` for
a member of an enum, and `1` for a line of annotations.
"""

import re

_CODE_IN_STRING = rb"\$\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}"
_OPAQUE = re.compile(
    rb"(?P<comment>//.*|\A#!.*|/\*[\s\S]*?(?:\*/|\Z))"
    rb"|'''(?:\\[\s\S]|[^\\])*?(?:'''|\Z)|\"\"\"(?:\\[\s\S]|[^\\])*?(?:\"\"\"|\Z)|\$/[\s\S]{0,4000}?/\$"
    rb"|'(?:\\[\s\S]|[^'\\\n])*+'?|\"(?:%b|\\[\s\S]|[^\"\\\n])*+\"?"
    rb"|(?:(?<=[~(,=:\[|])|(?<=[~(,=:\[|] ))/(?:\\.|[^/\\\n])++/" % _CODE_IN_STRING
)
_ARGUMENTS = rb"\((?:[^()]|\((?:[^()]|\([^()]{0,999}+\)){0,999}+\)){0,4000}+\)"
_ANNOTATION = rb"@(?!interface\b)[\w.]++(?:%b)?+" % _ARGUMENTS
_MODIFIER = (
    rb"(?:public|protected|private|static|final|abstract|synchronized|transient|volatile|default|sealed|def|var)\b"
)
_PREFIX = rb"(?:%b[ \t]*)*+(?P<modifiers>(?:%b[ \t]*)*+)" % (_ANNOTATION, _MODIFIER)
_GENERICS = rb"<[\w\s,.?&<>\[\]]{1,200}>"
_TYPE = rb"(?:void|boolean|byte|char|short|int|long|float|double|(?:\w+\.)*[A-Z]\w*)(?:%b)?(?:\[\])*" % _GENERICS
_WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
_TYPED = rb"%b(?:%b *)?(?:(?P<type>%b)[ \t]+)?" % (_PREFIX, _GENERICS, _TYPE)

_BREAK = re.compile(rb"(?:\A|[\n;{}()\[\]])[ \t]*")
_ANNOTATIONS = re.compile(rb"(?:%b[ \t]*)++(?=\n)" % _ANNOTATION)
_TYPE_HEAD = re.compile(
    rb"%b@?(?P<keyword>class|interface|trait|enum|record)[ \t]+(?P<name>%b)[^{};=]{0,999}\{" % (_PREFIX, _WORD)
)
_METHOD = re.compile(
    rb'%b(?P<name>%b|"_+") ?%b(?P<end>)(?:\s*throws [\w., ]+)?(?P<body>\s*\{)?' % (_TYPED, _WORD, _ARGUMENTS)
)
_FIELD = re.compile(rb"%b(?P<name>%b)(?=[ \t]*[=;,}\n])" % (_TYPED, _WORD))
_ENUM_MEMBER = re.compile(
    rb"\s*+(?:%b\s*)*+(?P<name>%b)(?:%b)?(?=\s*[,;{}]|[ \t]*\n)\s*(?P<more>,)?" % (_ANNOTATION, _WORD, _ARGUMENTS)
)
# Gradle's tasks and the stages of a Jenkinsfile.
_STEP = re.compile(
    rb'(?:task +|(?:task|stage|tasks\.(?:register|create))(?= ?\(")(?P<bracket> ?\())(?P<name>%b|"_+")'
    rb"(?(bracket)[^()]{0,200}\)|(?: ?%b)?)(?P<end>)(?P<body>[ <]*\{)?" % (_WORD, _ARGUMENTS)
)


def skeleton(source: bytes) -> bytes:
    """The skeleton of a text. It has the same lines and columns."""
    return _Skeleton(source).draw()


def _masked(found: re.Match[bytes]) -> bytes:
    if found["comment"] or b"\n" in found[0] or len(found[0]) < 2:
        return re.sub(rb".", b" ", found[0])
    return b'"%b"' % (b"_" * (len(found[0]) - 2))


class _Skeleton:
    def __init__(self, source: bytes) -> None:
        self._source, self._code = source, _OPAQUE.sub(_masked, source) + b"\n"
        self._drawn = bytearray(re.sub(rb".", b" ", source))
        # By the offset after its opening brace, what each definition's body belongs to: a type's keyword, or "def".
        self._bodies: dict[int, bytes] = {}

    def draw(self) -> bytes:
        around: list[bytes] = []
        read = 0
        for found in _BREAK.finditer(self._code):
            mark = found[0][:1]
            if mark in (b"{", b"(", b"["):
                around.append(self._bodies.get(found.start() + 1, b""))
                if around[-1] == b"enum":
                    read = self._enum_members(found.end())
            elif mark in (b"}", b")", b"]") and around and around.pop():
                self._put(found.start(), b"}")
            if found.end() >= read and mark not in (b"(", b")", b"[", b"]"):
                read = self._statement(found.end(), around[-1] if around else None)
        return bytes(self._drawn)

    def _statement(self, at: int, holder: bytes | None) -> int:
        """Draws what starts here, if it is a definition, and gives the offset up to which it has read."""
        code, is_member = self._code, holder not in (None, b"", b"def")
        if found := _ANNOTATIONS.match(code, at):
            for line in re.finditer(rb"\S.*", found[0]):
                self._put(at + line.start(), b"1")
        elif found := _TYPE_HEAD.match(code, at):
            self._put(found.start("keyword"), found["keyword"] + b"{")
            self._open(found, found["keyword"], b";")
        elif found := None if is_member else _STEP.match(code, at):
            self._function(found)
        elif (found := _METHOD.match(code, at)) and (is_member or found["body"]):
            is_constructor = is_member and found["body"] and found["name"][:1].isupper()
            if not (found["modifiers"] or found["type"] or is_constructor):
                return at
            self._function(found)
        elif (
            (is_member or holder is None)
            and (found := _FIELD.match(code, at))
            and (found["modifiers"] or found["type"])
        ):
            self._put(found.start("name") - 2, (b"f " if is_member else b"v ") + found["name"])
        else:
            return at
        return found.end()

    def _function(self, head: re.Match[bytes]) -> None:
        if head["body"]:
            self._open(head, b"def", b"{")
        elif head.start("end") - head.end("name") >= 2:
            self._name(head)
            self._put(head.end("name"), b"{")
            self._put(head.start("end") - 1, b"}")
        else:
            self._name(head)

    def _open(self, head: re.Match[bytes], holder: bytes, after_name: bytes) -> None:
        self._name(head)
        if self._code[head.end("name")] != ord("\n"):
            self._put(head.end("name"), after_name)
        elif after_name == b"{":
            self._put(head.end() - 1, after_name)
        self._bodies[head.end()] = holder

    def _name(self, head: re.Match[bytes]) -> None:
        name = self._source[head.start("name") : head.end("name")]
        if name.startswith(b'"') and b"$" in name:
            # The grammar would look for code after the dollar.
            name = name.replace(b"$", b" ") if b"'" in name else b"'%b'" % name[1:-1]
        self._put(head.start("name"), name)

    def _enum_members(self, at: int) -> int:
        while found := _ENUM_MEMBER.match(self._code, at):
            self._name(found)
            at = found.end()
            if not found["more"]:
                break
            self._put(at - 1, b",")
        return at

    def _put(self, at: int, text: bytes) -> None:
        self._drawn[at : at + len(text)] = text
