"""Finds the lines that hold a likely secret.

This runs on every file before the first answer. So each search starts from a literal or from a long run of word
characters, which are cheap to find, and every repetition is bounded.
"""

import re
import string
from collections.abc import Iterator
from itertools import chain

from dowse.sources import key_formats

_Span = tuple[int, int]

_WORD_MASK = bytes(ord("w" if chr(byte) in string.ascii_letters + string.digits + "_-" else " ") for byte in range(256))
_LONG_RUN = b"w" * key_formats.SHORTEST_RUN
# A run can start a little before its token: after `:-` in a shell, or an escape in a string or a URL.
_LEAD_IN = r"(?:-|(?<=\\)[nrt]|(?<=%)\w\w|)"
_PLAIN_TOKEN = re.compile(f"{_LEAD_IN}(?:{'|'.join(key_formats.PLAIN_FORMATS.values())})".encode())
_SEPARATED_TOKEN = re.compile("|".join(key_formats.SEPARATED_FORMATS.values()).encode())
_LABELLED_TOKEN = re.compile(f"{_LEAD_IN}{key_formats.LABELLED_FORMAT}".encode())
_LONGEST_PREFIX = 18
_WEBHOOK = re.compile("|".join(key_formats.WEBHOOK_FORMATS.values()).encode())
_URL = re.compile(rb"://(?:[^\s/:@\"'<>]{0,100}:(?P<password>[^\s/@\"'`]{3,200})@|hooks\.|discord)")
_URL_VARIABLE = re.compile(rb"[{}]|^\$|^[a-z_-]*(?:pass|pwd|secret|token|key)[a-z_-]*$")

_KEY_BEGIN = re.compile(rb"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_KEY_END = re.compile(rb"END [A-Z0-9 ]{0,30}PRIVATE KEY")
_KEY_MATERIAL = re.compile(rb"[A-Za-z0-9+/]{20,64}")
_KEY_LINES = re.compile(rb"[^\n]*(?:\n[^\n]{0,200}?(?:[A-Za-z0-9+/]{40}|[A-Za-z0-9+/]=)[^\n]*){0,400}")
_LONGEST_KEY = 20_000

# What follows a credential's name: a closing quote, a type, the sign of an assignment or an argument, the value.
_ASSIGNED = rb"""
    (?:_?(?:base|value|hex|b64|str|prod|live|\d))?
    (?: ["']?\]?[ \t]{0,40} (?::[ ]?[&\w.'\[\]<>? ]{1,24}(?==)|string[ ]|\[\d{0,3}\][ ]?)? (?::=|=>|={1,3}|:|<-)
      | ["'],(?=[ ]?["']) | [ (][ \t]{0,40}(?=["']) | >(?=[^\s<]{6,200}</) | "[ ]value= )
    (?: \s{0,40}(?:[bru@]?)(?P<quote>["'`])(?P<quoted>[^\s"'`]{6,2000}+)(?P=quote)
      | [ \t]{0,40}(?P<bare>[^\s"'`;,&<()\[\]{}]{6,2000}+)(?![(\[{]|<[^/]) )
"""
_PASS = rb"pass(?<!bypass)(?<!compass)(?:word|wd|phrase)?"
_PASSWORD_NAMES = [re.compile(name + _ASSIGNED, re.X) for name in (_PASS, rb"pwd", rb"secret")]
_KEY_NAMES = [re.compile(name + _ASSIGNED, re.X) for name in (rb"key", rb"token", rb"credentials?")]
_AUTHORIZATION = re.compile(rb"authorization[\"'\]:=>, ]{1,8}(?:bearer|basic|token) ([\w+/=.~-]{20,2000})")
_SECRET_KEY_KIND = re.compile(
    rb"(?:api|access|secret|private|priv|auth|account|app|application|client|consumer|crypt|encryption|hmac|jwt|license"
    rb"|master|service|session|shared|signing|subscription|admin|aws|openai|stripe|aes)[_. -]?$"
)
_PLACEHOLDER = re.compile(
    rb"example|sample|dummy|fake|placeholder|change[_-]?(?:me|this|it)|your|redacted|replace|insert|todo"
    rb"|x{4}|\*{3}|\.{3}|0{8}|[$#%]\{|\{\{|\$\(|%\(|^[$%@:][a-z_]+%?$|^[<{\[].*[>}\]]$|^\$\w\w?\$|^\$argon"
)
_STOCK_PASSWORD = re.compile(
    rb"(?:my|the|some|db|new|old|bad|wrong|top|super|user|test|url|proxy|[_.:-])*+"
    rb"(?:p[a@]ss(?:w[o0]rd|wd)?|pwd|s[e3]cr[e3]t|test|foo|bar|baz|abc|admin|root|guest|postgres|mysql|user)?[\d_-]{0,6}"
)
_CODE = re.compile(rb"[*&!@$:]?[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+[?!]?|[./~].*/.*|\w+://.*|.*\\.*")
_IDENTIFIER = re.compile(rb"[A-Z]\w?[A-Z0-9]*(?:__?[A-Z0-9]{1,12}){2,}|\w*(?:Key|Token|Secret|Password)s?")
_VARIABLE_OR_TYPE = re.compile(rb"[a-z_:*]*(?:pass|pwd|secret|8|16|32|64)[a-z_?]*\d?", re.IGNORECASE)
_WORD = re.compile(rb"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_UNPRONOUNCEABLE = re.compile(rb"[^aeiouy]{5}|^[^aeiouy]{4}|[jqvx][^aeiouyclpst]|[^aeiouy][jqxz]", re.IGNORECASE)


def secret_lines(text: str) -> list[int]:
    """The lines, from 1 and in order, that hold a likely secret or a part of one."""
    data = text.encode(errors="replace")
    lowered = data.lower()
    spans = chain(_private_keys(data), _tokens(data), _urls(lowered), _literals(data, lowered))
    lines: set[int] = set()
    line, position = 1, 0
    for start, end in sorted(spans):
        line += data.count(b"\n", position, start)
        position = start
        lines.update(range(line, line + data.count(b"\n", start, end) + 1))
    return sorted(lines)


def _private_keys(data: bytes) -> Iterator[_Span]:
    headers = list(_KEY_BEGIN.finditer(data))
    starts = [*(header.start() for header in headers), len(data)]
    for header, next_start in zip(headers, starts[1:], strict=True):
        limit = min(header.end() + _LONGEST_KEY, next_start)
        # Code that only names the header, to parse or write keys, has no key material after it.
        runs = _KEY_MATERIAL.finditer(data, header.end(), min(header.end() + 400, limit))
        material = next((run for run in runs if _wordiness(run[0]) < 0.7 or b"AAAA" in run[0]), None)
        if not material:
            continue
        end = _KEY_END.search(data, material.end(), limit) or _KEY_LINES.match(data, material.end(), limit)
        yield header.start(), end.end() if end else material.end()


def _tokens(data: bytes) -> Iterator[_Span]:
    find = (data.translate(_WORD_MASK) + b" ").find
    start = find(_LONG_RUN)
    while start >= 0:
        end = find(b" ", start)
        token = _PLAIN_TOKEN.match(data, start)
        if not token and end - start > 21 and data[start - 1] in b".:~":
            token = _SEPARATED_TOKEN.search(data, max(start - _LONGEST_PREFIX, 0), min(end + 60, start + 200))
        if not token and end - start > 34 and (labelled := _LABELLED_TOKEN.match(data, start)):
            token = labelled if _wordiness(labelled[1]) < 0.5 and not labelled[1].isupper() else None
        if token and not _is_made_up(token[0]):
            yield token.span()
        start = find(_LONG_RUN, end)


def _urls(lowered: bytes) -> Iterator[_Span]:
    for url in _URL.finditer(lowered):
        if password := url["password"]:
            if not _is_placeholder(password) and not _URL_VARIABLE.search(password):
                yield url.span()
        elif (webhook := _WEBHOOK.match(lowered, url.start() + 3)) and not _is_made_up(webhook[webhook.lastindex or 0]):
            yield url.span()


def _literals(data: bytes, lowered: bytes) -> Iterator[_Span]:
    for pattern in _PASSWORD_NAMES:
        for found in pattern.finditer(lowered):
            start, end = found.span("quoted" if found["quote"] else "bare")
            if _is_password(data[start:end], quoted=bool(found["quote"])):
                yield start, end
    for pattern in _KEY_NAMES:
        for found in pattern.finditer(lowered):
            start, end = found.span("quoted" if found["quote"] else "bare")
            if end - start < 16:
                continue
            qualifier = lowered[max(found.start() - 14, 0) : found.start()]
            is_secret_kind = not found[0].startswith(b"key") or _SECRET_KEY_KIND.search(qualifier)
            if is_secret_kind and b"public" not in qualifier and _is_random(data[start:end]):
                yield start, end
    for found in _AUTHORIZATION.finditer(lowered):
        if _is_random(data[found.start(1) : found.end(1)]):
            yield found.span(1)


def _is_password(value: bytes, *, quoted: bool) -> bool:
    if _is_random(value):
        return True
    if _is_placeholder(value.lower()) or _CODE.fullmatch(value) or not re.search(rb"[A-Za-z]", value):
        return False
    if quoted:
        return re.search(rb"\d|\w[!@#$%^&*]", value) is not None
    return bool(re.search(rb"\d", value)) and not (_IDENTIFIER.fullmatch(value) or _VARIABLE_OR_TYPE.fullmatch(value))


def _is_random(value: bytes) -> bool:
    if len(value) < 16 or _is_made_up(value) or _IDENTIFIER.fullmatch(value) or not re.search(rb"[A-Za-z]", value):
        return False
    if _CODE.fullmatch(value):
        return len(value) >= 40 and _wordiness(value) < 0.45 and b"://" not in value and b"\\" not in value
    return _wordiness(value) < (0.7 if re.search(rb"\d", value) else 0.5)


def _wordiness(value: bytes) -> float:
    """The share of it that reads as words."""
    return sum(len(word) for word in _WORD.findall(value) if not _UNPRONOUNCEABLE.search(word)) / len(value)


def _is_made_up(value: bytes) -> bool:
    return len(set(value)) < 8 or _PLACEHOLDER.search(value.lower()) is not None


def _is_placeholder(lowered: bytes) -> bool:
    return bool(_PLACEHOLDER.search(lowered) or _STOCK_PASSWORD.fullmatch(lowered))
