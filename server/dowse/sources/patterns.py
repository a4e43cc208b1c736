"""Lists of patterns in gitignore syntax, matched as git does: one entry at a time, on the way down."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from dowse.core.spelling import EXACT, Naming, composed

# Each further `**` multiplies the time that a failing match can take.
_MOST_DOUBLE_STARS = 4
# Between two stars of one name, the first fit is as good as any; trying the others takes exponential time.
_BETWEEN_STARS = re.compile(r"\[\^/]\*((?:\[\^/]|[^/])+?)(?=\[\^/]\*)")
_TRAILING_SPACES = re.compile(r"(?<![\\ ]) +$|(?<=\\ ) +$")
_WILDCARD = re.compile(r"[*?\[\\]")
_POSIX_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
    "[:blank:]": " \t",
    "[:space:]": " \t",
}


class Rule(NamedTuple):
    text: str
    number: int
    negated: bool
    folders_only: bool
    anchored: bool
    regex: re.Pattern[str]


class Patterns:
    """The rules of one list. `invalid` numbers the lines that have no effect."""

    def __init__(self, lines: Iterable[str], naming: Naming = EXACT) -> None:
        self._composes = naming.ignores_form
        self.invalid: list[int] = []
        self._rules: list[Rule] = []
        for number, line in enumerate(lines, 1):
            try:
                if rule := _parse(composed(line) if self._composes else line, number):
                    self._rules.append(rule)
            except (ValueError, re.error):
                self.invalid.append(number)
        self._rules.reverse()
        self._any_name = _union(rule for rule in self._rules if not rule.anchored)
        self._any_path = _union(rule for rule in self._rules if rule.anchored)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def match(self, path: str, name: str, is_folder: bool) -> Rule | None:
        """The last rule that matches this very entry; rules that match only a folder above it don't count."""
        if self._composes:
            path, name = composed(path), composed(name)
        if self._rules and (self._any_name.fullmatch(name) or self._any_path.fullmatch(path)):
            for rule in self._rules:
                if (is_folder or not rule.folders_only) and rule.regex.fullmatch(path if rule.anchored else name):
                    return rule
        return None

    def may_match_below(self, folder: str) -> bool:
        """Whether a rule could leave out something in a folder. It errs towards yes."""
        folder = composed(folder) if self._composes else folder
        for rule in self._rules:
            literal, *wild = _WILDCARD.split(rule.text.strip("/"), maxsplit=1)
            leads_there = literal.startswith(f"{folder}/") or (wild and f"{folder}/".startswith(literal))
            if not rule.negated and (leads_there or not rule.anchored):
                return True
        return False


def folders_leading_to(lines: Iterable[str], naming: Naming) -> Patterns:
    """Matches the folders that the patterns spell out on the way to their targets."""
    routes = [line.strip("/").split("/") for line in lines if not line.startswith(("!", "#", "**", "/**"))]
    return Patterns((f"/{'/'.join(names[:depth])}/" for names in routes for depth in range(1, len(names))), naming)


def _parse(line: str, number: int) -> Rule | None:
    text = _TRAILING_SPACES.sub("", line)
    glob = text.removeprefix("!").removesuffix("/")
    if text.startswith("#") or not glob.strip("/") or "//" in glob:
        return None
    anchored = "/" in glob
    names = [
        "**" if len(name) > 1 and not name.strip("*") else re.sub(r"(?<!\\)\*+", "*", name)
        for name in glob.removeprefix("/").split("/")
    ]
    if names.count("**") > _MOST_DOUBLE_STARS:
        raise ValueError("too many wildcards")
    if names[-1] == "**":
        names.append("*")
    glob = "/" + "/".join(names)
    for posix_class, characters in _POSIX_CLASSES.items():
        glob = glob.replace(posix_class, characters)
    # pathspec's expressions also match whatever lies below an entry; `fullmatch` leaves only the entry itself.
    regex, _ = GitIgnoreSpecPattern.pattern_to_regex(glob)
    if regex is None:
        raise ValueError("not a pattern")
    regex = ".+" if regex == "." else regex.replace("(?P<ps_d>", "(?:").removeprefix("^")
    regex = _BETWEEN_STARS.sub(r"(?>[^/]*?\1)", regex)
    return Rule(text, number, text.startswith("!"), text.endswith("/"), anchored, re.compile(regex, re.DOTALL))


def _union(rules: Iterable[Rule]) -> re.Pattern[str]:
    return re.compile("|".join(rule.regex.pattern for rule in rules), re.DOTALL)
