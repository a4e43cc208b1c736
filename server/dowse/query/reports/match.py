"""Whether a workspace is the one that a report is about."""

from dowse.index.snapshot import Snapshot
from dowse.query.reports.reading import Report
from dowse.query.search.match import fits_well
from dowse.query.search.query import read_query
from dowse.query.search.retrieval import Evidence, Retrieval
from dowse.sources.scope import Scope

# A message of so few words may be any program's.
_FEW_WORDS = 3


def fits_report(snapshot: Snapshot, scope: Scope, report: Report, evidence: Evidence | None) -> bool:
    """It is if the report spells out one of its frames, messages, methods or paths, or if the title fits well."""
    if evidence is None:
        return False
    chunks, has_path = evidence.chunks, evidence.files["path"].max() == 1
    if has_path or chunks["frame"].any() or chunks["qualified"].any() or chunks["message"].max() > _FEW_WORDS:
        return True
    title = read_query(report.title.text)
    return fits_well(Retrieval(snapshot, scope, title, 1).evidence(None), title)
