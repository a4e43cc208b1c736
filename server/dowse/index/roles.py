"""What a file is for, judged by its path."""

import re
from enum import IntEnum

from dowse.sources.translations import is_translation


class Role(IntEnum):
    SOURCE = 0
    TEST = 1
    EXAMPLE = 2
    PROSE = 3
    DATA = 4
    HEADER = 5


_PATTERNS = {
    Role.TEST: re.compile(
        r"(^|/)([Tt]ests?|__tests__|specs?|testdata|test_suite|fixtures|e2e|\w+[a-z.]Tests?)/"
        r"|(^|/)(test_[^/]*|conftest\.py|tests?\.\w+)$|[._-](test|spec|tests|unittest)\.\w+$|[a-z](Tests?|Spec)\.\w+$|\.bats$"
        r"|^x?t/|\.t$|\.Tests\.ps1$|(^|/)(runtests\.jl|testthat\.[Rr])$"
    ),
    Role.EXAMPLE: re.compile(r"(?i)(^|/)_?(examples?|samples?|demos?|bench(mark)?e?s?|docs_src)/|_benchmark\.\w+$"),
    Role.PROSE: re.compile(
        r"(?i)\.(md|mdx|markdown|rst|txt|adoc)$|(^|/)(licen[cs]e|copying|notice|authors|changes|metadata)$"
    ),
    Role.DATA: re.compile(
        r"(?i)\.((geo|nd)?jsonl?|ya?ml|toml|xml|ini|cfg|csv|tsv|svg|html?|snap|stderr|log(\.[\d-]+)?|\w*proj|mod)$"
    ),
    Role.HEADER: re.compile(r"\.(h|mli|pyi|d\.ts)$"),
}
# The folders below a source root spell a package's name, such as `com.example.demo`, so none of them marks an example.
_PACKAGE = re.compile(
    r"((?:^|/)(?:src/\w+/(?:java|kotlin|scala|groovy)|(?:src|java|kotlin|scala|groovy)(?=/(?:com|org|net|io|dev)/)))/.*"
    r"(?=/[^/]*\.(?:java|kts?|scala|groovy)$)"
)


def role_of(path: str) -> Role:
    if is_translation(path):
        return Role.DATA
    unpackaged = _PACKAGE.sub(r"\1", path)
    fitting = (
        role for role, pattern in _PATTERNS.items() if pattern.search(unpackaged if role is Role.EXAMPLE else path)
    )
    return next(fitting, Role.SOURCE)
