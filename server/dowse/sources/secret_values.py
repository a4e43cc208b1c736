"""Tells a value that may be a secret from words, code and placeholders."""

import re

_PLACEHOLDER = re.compile(
    rb"example|sample|dummy|fake|placeholder|change[_-]?(?:me|this|it)|your|redacted|masked|replace|insert|todo"
    rb"|x{5}|\*{3}|\.{3}|0{8}"
)
_TEMPLATE = re.compile(
    rb"[$#%]\{|\{\{|\{[\w.]*\}|\$\([a-z_]+[ )]|[%\\]\(|<%|^[<{\[(].*[>}\])]$|^[$%@:&*!][a-z_][\w.:]*%?$"
    rb"|^%[-.\d]*[a-z]\b|^\$\w\w?\$|^\$argon|^__\w+__$|^@[\w./]+@?$"
)
_STOCK_PASSWORD = re.compile(
    rb"(?:my|the|some|db|new|old|bad|wrong|top|super|user|test|url|proxy|[_.:-])*+"
    rb"(?:p[a@]ss(?:w[o0]rd|wd)?|pwd|s[e3]cr[e3]t|test|foo|bar|baz|abc|admin|root|guest|postgres|mysql|user)?[\d_-]{0,6}"
)
_CODE = re.compile(
    rb"""
      [*&!@$:]?[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_][\w-]*)+[?!]?         # A member.
    | (?:[.~]{0,2}/|[A-Za-z]:\\).* | [\w.-]+(?:/[\w.-]+)+ | \w+://.* | arn:.*  # A path or an address.
    | [\w.+-]+@[a-z-]+(?:\.[a-z]+)+ | [\w.-]+\.[a-z]{2,4}                   # An email address, or a file.
    | \^.* | .*(?:\\[\ddwsux]|::|\[\w-\w|\(\?|\.[*+]).*                          # A regular expression.
    | [a-z_]+(?::[\w,]+)?(?:\|[a-z_]+(?::[^|]+)?)+ | [a-z_]+:[\d,]+         # Validation rules.
    | \#[0-9a-fA-F]{3,8} | [~^<>=v]*\d[\d.]*(?:[a-z%]{0,4}|-\w+)            # A colour, a version or a measure.
    | [\#.][a-z]+(?:[-_][a-z\d]+)+ | \w*\[[\w-]+=.*\]                       # A selector.
    | [A-Z][A-Z0-9]*(?:[_-]+[A-Z0-9]+)+ | [A-Z]{1,4}\d{2,5}                 # A constant, or an error's code.
    | (?i:n?varchar|char|text|string|binary|u?int)\d*\(?\d*\)? | --?[a-z][a-z\d-]*
    """,
    re.VERBOSE,
)
_NAMES_A_SECRET = re.compile(rb"(?i)pass|pwd|secret|token|key|cred|auth|base64|u?int\d|sha\d|utf|argon|crypt|pbkdf")
_SLUG = re.compile(rb"[a-z][a-z\d]*(?:[-_.:/][a-z\d]+)+")
_WORD = re.compile(rb"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_UNPRONOUNCEABLE = re.compile(rb"[^aeiouy]{5}|^[^aeiouy]{4}|[jqvx][^aeiouyclpst]|[^aeiouy][jqxz]", re.IGNORECASE)
_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# Types, algorithms and alphabets, which are as hard to pronounce as keys.
_TERM = re.compile(rb"(?:Key|Token|Secret|Password|Padding)$|(?:AES|SHA)[-_]?(?:128|256|384|512)|(?i:efghijk)")
_CAPITAL = re.compile(rb"[A-Z]")
_SEPARATOR = re.compile(rb"[-_./+]")
_HEXADECIMAL = re.compile(rb"[0-9a-f-]{16,}|[0-9A-F-]{16,}")


def is_random(value: bytes) -> bool:
    """Whether a machine seems to have drawn it."""
    if value.isdigit() or is_made_up(value) or _TERM.search(value):
        return False
    if _HEXADECIMAL.fullmatch(value):
        return not value.replace(b"-", b"").isdigit()
    if value.isalpha() and not (value.islower() or value.isupper()):
        # Chance makes half of the letters capitals; a name has one to a word.
        return len(_CAPITAL.findall(value)) * 10 > len(value) * 3 and wordiness(value) < 0.65
    # Names and paths are made of words, abbreviations and numbers, which seldom change kind between separators.
    parts = _SEPARATOR.split(value)
    changes = sum(max(len(_PIECE.findall(part)) - 1, 0) for part in parts)
    if len(parts) > 1 and (max(map(len, parts)) < 10 or changes <= 2):
        return changes * 3 > len(value)
    return wordiness(value) < (0.55 if changes * 4 < len(value) else 0.65)


def is_password(value: bytes, *, may_be_a_name: bool = False) -> bool:
    """Whether a person or a machine may have chosen it as one. Where it may be a name, words and numbers are none."""
    if len(value) >= 16 and b":" not in value and not _TEMPLATE.search(value.lower()) and is_random(value):
        return True
    if is_placeholder(value) or _CODE.fullmatch(value) or _TERM.search(value):
        return False
    if _SLUG.fullmatch(value):
        is_phrase = value.count(b"-") > 2 or re.search(rb"\d", value) is not None
        return is_phrase and not may_be_a_name and not _NAMES_A_SECRET.search(value)
    if value.isalpha():
        return len(value) >= 10 and not value.islower() and not value.isupper() and is_random(value)
    if may_be_a_name and re.fullmatch(rb"[A-Za-z_]+\d{1,3}[A-Za-z_]*\??", value) and _NAMES_A_SECRET.search(value):
        return False
    return bool(re.search(rb"[A-Za-z]", value) and re.search(rb"\d|\w[!@#$%^&*]+\w|\w[@#$%^&]", value))


def is_placeholder(value: bytes) -> bool:
    lowered = value.lower()
    return bool(_PLACEHOLDER.search(lowered) or _TEMPLATE.search(lowered) or _STOCK_PASSWORD.fullmatch(lowered))


def is_made_up(value: bytes) -> bool:
    return len(set(value)) < 8 or _PLACEHOLDER.search(value.lower()) is not None


def wordiness(value: bytes) -> float:
    """The share of it that reads as words."""
    return sum(len(word) for word in _WORD.findall(value) if not _UNPRONOUNCEABLE.search(word)) / len(value)
