"""What an edit changes and no more, since the text around it may hold other servers' keys."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_LEXEME = re.compile(r'"(?:[^"\\\n]|\\.)*"|\w+|.', re.DOTALL)
_ONLY_A_KEY = re.compile(r'\s*(?:"?\w+"?\s*[:=]\s*)?[\[{]?')
_ONLY_PUNCTUATION = re.compile(r"[\s,}\]]*")


def changed_lines(before: str, after: str) -> Iterator[str]:
    old, new = before.splitlines(), after.splitlines()
    head, tail = _shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind == "equal":
            continue
        removed, added = old[old_start:old_end], new[new_start:new_end]
        if kind == "replace":
            removed, added = _narrowed("\n".join(removed), "\n".join(added))
        yield f"@@ line {head + old_start + 1}"
        yield from (f"-{line}" for line in removed)
        yield from (f"+{line}" for line in added)


def _narrowed(before: str, after: str) -> tuple[list[str], list[str]]:
    """The changed part of some lines. The rest may be someone else's, if the whole file is on one line."""
    old, new = _LEXEME.findall(before), _LEXEME.findall(after)
    head, tail = _shared_ends(old, new)
    lead, trail = "".join(old[:head]), "".join(old[len(old) - tail :])
    lead = lead if _ONLY_A_KEY.fullmatch(lead) else "..."
    trail = trail if _ONLY_PUNCTUATION.fullmatch(trail) else "..."

    def shown(lexemes: list[str]) -> list[str]:
        middle = "".join(lexemes[head : len(lexemes) - tail])
        return f"{lead}{middle}{trail}".splitlines() if middle or "..." not in (lead, trail) else []

    return shown(old), shown(new)


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    return head, tail
