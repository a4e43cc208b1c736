"""Which of all that a change reaches is listed, in what order, and what is said of the rest."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from dowse.core.text import counted
from dowse.query.graph.cases import is_test_file
from dowse.query.graph.changes import Change
from dowse.query.graph.impact import Impact, Reach, head_of
from dowse.query.graph.shared_words import SharedWords

# Of callers, and again of tests.
_MOST_SURE = 100
_MOST_DOUBTFUL = 20
_MOST_LEFT_BEHIND = 500
_MOST_GUESSES = 5
_GUESS_CONFIDENCE = 0.1
# What the best match by words adds to a test's odds.
_WORDS_WEIGHT = 0.5
_BY_WORDS = "a guess: it only shares words with the change"


class Selection(NamedTuple):
    callers: list[Reach]
    # Best first, as are their files.
    tests: list[Reach]
    test_files: list[str]
    # Sentences on what lies past the question's depth, and on what was cut from its answer.
    beyond: list[str]
    gaps: list[str]


def select(impact: Impact, reached: list[Reach], changes: list[Change]) -> Selection:
    reached = sorted(reached, key=lambda it: (*it.rank, it.site.file.path, it.site.line))
    # A request in a helper leads to tests, but the helper uses nothing of the change.
    users = [each for each in reached if not each.is_test and each.site.name]
    callers = [each for each in users if not each.is_far]
    callers.sort(key=lambda it: (*it.rank[:2], impact.suites[it.site.file].is_test_code(it.site.line)))
    tests = _best_first(impact, [each for each in reached if each.is_test], changes)
    edited = [each.file for each in changes if impact.graph.files.at(each.file.path) is each.file]
    files = [file for file in dict.fromkeys(edited) if is_test_file(file) and impact.suites[file].cases]
    test_files = list(dict.fromkeys(file.path for file in (*files, *(each.site.file for each in tests))))
    chosen = _within_limits(callers), _within_limits(tests)
    beyond = []
    if far := len(users) - len(callers):
        beyond.append(
            f"Callers are listed to depth {impact.depth}, and not past a type or an override: "
            f"at least {far:,} more beyond that. Raise the depth, or ask about those listed."
        )
    if far := sum(impact.unfollowed.values()):
        beyond.append(f"The search for tests stopped at {counted(far, 'distant definition')}: more tests may run it.")
    return Selection(*chosen, test_files, beyond, _gaps(impact, callers + tests, chosen[0] + chosen[1]))


def _best_first(impact: Impact, tests: list[Reach], changes: list[Change]) -> list[Reach]:
    """The tests by their odds and their words, with a few guesses unless a test surely uses the change itself."""
    definitions = [each.definition for each in changes if each.definition and each.file.place.is_code]
    words = SharedWords(impact.graph.files, impact.reader, definitions)
    scored = [(each.odds + _WORDS_WEIGHT * words.score(each.site.file, each.site.line), each) for each in tests]
    if not any(each.depth == 1 and not each.is_doubtful for each in tests):
        known = {(each.site.file, each.holder) for each in tests}
        guesses: dict[object, tuple[float, Reach]] = {}
        for file, case, score in words.best_cases(impact.suites):
            if (file, case) not in known and not any(it.file is file and case.holds(it.lines[1]) for it in changes):
                guess = Reach(head_of(file, case), case, None, None, "ambiguous", _GUESS_CONFIDENCE, 0)
                guesses.setdefault((file, case), (_WORDS_WEIGHT * score, guess._replace(reason=_BY_WORDS)))
        scored += islice(guesses.values(), _MOST_GUESSES)
    return [each for _, each in sorted(scored, key=lambda entry: -entry[0])]


def _within_limits(reached: list[Reach]) -> list[Reach]:
    kept, taken = [], Counter[tuple[bool, bool]]()
    for each in reached:
        is_weak = each.is_doubtful or each.is_far
        taken[group := (is_weak, each.is_left_behind)] += 1
        if each.is_left_behind:
            most = _MOST_SURE if is_weak else _MOST_LEFT_BEHIND
        else:
            most = _MOST_DOUBTFUL if is_weak else _MOST_SURE
        if taken[group] <= most:
            kept.append(each)
    return kept


def _gaps(impact: Impact, found: list[Reach], listed: list[Reach]) -> list[str]:
    gaps = []
    left, shown = (sum(each.is_left_behind for each in group) for group in (found, listed))
    if shown < left:
        gaps.append(f"Of {left:,} sites that are left behind, {left - shown:,} are not listed.")
    if len(listed) < len(found):
        tests = sum(each.is_test for each in found)
        counts = f"{counted(len(found) - tests, 'caller')} and {counted(tests, 'test')}"
        gaps.append(f"The list is cut: it has the nearest {len(listed):,} of {counts}.")
    if near := sum(not is_far for is_far in impact.unfollowed.values()):
        gaps.append(
            f"All direct callers were looked for, but not the callers of {near:,} of those found, "
            "since the change reaches far: ask about them for more."
        )
    return gaps
