"""Sharing a budget among the sections of an overview."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dowse.api.overview import TITLES, OverviewEntry, Section
from dowse.core.text import visible_line

# What one section does not need goes to the others.
_SHARES: dict[Section, int] = {
    "about": 10,
    "parts": 50,
    "entry_points": 9,
    "routes": 17,
    "tests": 6,
    "definitions": 14,
    "outline": 90,
}


class Rows(NamedTuple):
    """A section. Its rows are made only as they are needed, since most read a file."""

    # The rows' positions in the section, most important first.
    ranked: Sequence[int]
    make: Callable[[int], OverviewEntry | None]

    @classmethod
    def of(cls, entries: Sequence[OverviewEntry]) -> "Rows":
        return cls(range(len(entries)), entries.__getitem__)


def fit(sections: dict[Section, Rows], room: int) -> tuple[list[OverviewEntry], dict[Section, int]]:
    """The rows that fit so many characters, in the order of the sections, and how many of each did not."""
    kept: dict[Section, dict[int, OverviewEntry]] = {name: {} for name in sections}
    taken, spent = dict.fromkeys(sections, 0), dict.fromkeys(sections, 0)
    waiting = [name for name, rows in sections.items() if rows.ranked]
    while waiting:
        name = min(waiting, key=lambda name: spent[name] / _SHARES[name])
        position = sections[name].ranked[taken[name]]
        if entry := sections[name].make(position):
            cost = len(visible_line(entry.row)) + 1 + (0 if kept[name] else len(TITLES[name]) + 3)
            if cost > room:
                waiting.remove(name)
                continue
            kept[name][position], room = entry, room - cost
            spent[name] += cost
        taken[name] += 1
        if taken[name] == len(sections[name].ranked):
            waiting.remove(name)
    left_out = {name: count for name, rows in sections.items() if (count := len(rows.ranked) - taken[name])}
    return [rows[position] for rows in kept.values() for position in sorted(rows)], left_out
