"""Which of a library's files are worth indexing, as patterns for the gate."""

import re

from dowse.sources.libraries.library import Library

_READABLE = {
    "pypi": "*.py *.pyi METADATA PKG-INFO",
    "npm": "*.ts *.mts *.cts *.tsx *.js *.mjs *.cjs *.jsx *.vue *.svelte",
    "cargo": "*.rs",
    "go": "*.go",
}
_GUIDES = "*.md *.mdx *.markdown *.rst llms*.txt README*"
_NOISE = (
    "tests/ test/ __tests__/ testdata/ fixtures/ benches/ _vendor/ vendor/ __pycache__/ *.min.js *.test.* *.spec.* "
    "*_test.go !example*_test.go CHANGELOG* changelog* History.md LICENSE* LICENCE* CODE_OF_CONDUCT* CONTRIBUTING*"
)
_WILDCARD = re.compile(r"[\\*?\[\] !#]")


def patterns(library: Library) -> list[str]:
    """Patterns in gitignore syntax for what is left out of a library. Later lines win."""
    kinds = f"{_READABLE.get(library.ecosystem, '*.txt')} {_GUIDES}".split()
    lines = ["*", "!*/", *(f"!{kind}" for kind in kinds)]
    if library.parts:
        parts = [_WILDCARD.sub(r"\\\g<0>", part).split("/") for part in library.parts]
        leading = sorted({"/".join(steps[:count]) for steps in parts for count in range(len(steps))})
        lines += [f"/{folder}/*".replace("//", "/") for folder in leading]
        lines += [f"!/{path}" for path in (*leading, *map("/".join, parts)) if path]
    if library.ecosystem == "docs":
        return lines
    own = {part.partition("/")[0] for part in library.parts}
    return lines + [line for line in _NOISE.split() if line.rstrip("/") not in own or "*" in line]
