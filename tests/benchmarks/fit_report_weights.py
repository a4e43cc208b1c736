"""Fit the ranking of reports by keywords, and report its accuracy, cross-validated by repository.

`reports.py` describes the labels and the clones. Filling the cache takes 20 minutes and 8 GB; a fit, a minute.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from fit_weights import compare_with_shipped, fit_profile
from labels import Case
from reports import fill_cache, read_reports, snapshot_of

from dowse.query.reader import Reader
from dowse.query.reports import ranking
from dowse.query.reports.match import fits_report
from dowse.query.reports.ranking import ReportWeights, rank_for_report, report_features
from dowse.query.reports.reading import read_report
from dowse.query.reports.retrieval import ReportRetrieval
from dowse.query.search.ranking import Profile
from dowse.sources.scope import EVERYTHING

BEST_CHUNK_SHARE = 0.25
# The labels hold no pasted code, and few long logs in which a message is the only clue.
PRIOR = {"is_pasted": 4.0, "file_is_pasted": 8.0, "holds_message": 2.0, "file_holds_message": 2.0}
# These are not fitted, since embedding every revision takes hours. They are in deviations of the shortlist's cosines.
MEANING = Profile({"meaning": 0.5}, {"meaning_of_file": 0.3})


def cases(reports, clones, cache):
    """Also prints how often a report is a weak match, in its own repository and in another."""
    latest, is_weak = {report.github: report for report in reports}, defaultdict(list)
    for number, report in enumerate(reports):
        read, others = read_report(report.text), [other for other in latest.values() if other.github != report.github]
        for where, home in (("elsewhere", others[number % len(others)]), ("at home", report)):
            snapshot = snapshot_of(home, clones, cache)
            evidence = ReportRetrieval(Reader(snapshot), EVERYTHING, read).evidence(None)
            is_weak[where].append(not fits_report(snapshot, EVERYTHING, read, evidence))
        yield Case(report.github, report.set, read, report.targets, {"keyword": evidence})
    print("weak", *(f"{where} {np.mean(verdicts):.1%};" for where, verdicts in is_weak.items()))


def fit(training, examples):
    # A repository with many reports counts for more than one with few, but not in proportion.
    sizes = Counter(case.repository for case in training)
    weighted = [(*examples[id(case)], (sizes[case.repository] + 20) ** -0.5 / len(case.targets)) for case in training]
    keyword = fit_profile(weighted, "keyword", (), PRIOR)
    semantic = Profile(keyword.chunks | MEANING.chunks, keyword.files | MEANING.files)
    return ReportWeights(BEST_CHUNK_SHARE, {"semantic": semantic, "keyword": keyword})


def outcomes(case, weights):
    """All or nothing: the top k must hold every target, or k of them."""
    hits = rank_for_report(case.evidence["keyword"], 50, weights=weights)
    files, wanted = list(dict.fromkeys(hit.place.path for hit in hits)), {path for path, *_ in case.targets}
    spans = [(hit.place.path, *hit.segment.chunks[["start_line", "end_line"]][hit.chunk]) for hit in hits[:10]]
    found = [
        any(at == path and start <= last and end >= first for at, start, end in spans)
        for path, first, last in case.targets
    ]
    return {f"file@{k}": len(wanted.intersection(files[:k])) >= min(k, len(wanted)) for k in (1, 5)} | {
        "function@10": sum(found) >= min(10, len(found)),
    }


def show(label, everything, weights_of):
    by_set = defaultdict(list)
    for case in everything:
        by_set[case.set].append(outcomes(case, weights_of[case.repository]))
    for name, rows in by_set.items():
        print(f"{label:16}{name:10}", *(f"{key} {100 * np.mean([row[key] for row in rows]):.1f};" for key in rows[0]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("labels", "clones", "cache"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    options = parser.parse_args()
    reports = read_reports(options.labels)
    fill_cache(reports, options.clones, options.cache)
    everything = list(cases(reports, options.clones, options.cache))
    examples = {
        id(case): (report_features(case.evidence["keyword"]), case.touched(case.evidence["keyword"]))
        for case in everything
    }
    fitted, repositories = fit(everything, examples), {case.repository for case in everything}
    show("fitted", everything, dict.fromkeys(repositories, fitted))
    held_out = {each: fit([case for case in everything if case.repository != each], examples) for each in repositories}
    show("cross-validated", everything, held_out)
    compare_with_shipped(fitted, ranking, "weights.json", options.write)


if __name__ == "__main__":
    main()
