"""Whether a search says that nothing fits."""

from types import SimpleNamespace

import pytest

from cli.replies import index_status
from dowse.index.vectors import QueryVector
from dowse.query.search.match import WEIGHTS, fits_well, match_of
from dowse.query.search.query import asks_for_overview, read_query
from dowse.query.search.retrieval import Retrieval
from dowse.sources.scope import EVERYTHING
from indexing import model, snapshot_of
from support import LIBRARY, function, paths, write

WEAK = "Weak match: "
# Its answer holds few of its words, so it takes vectors to see that it fits.
PARAPHRASE = "penalty charged when a book is handed back after the deadline"


def evidence_for(text, embed):
    query = read_query(text)
    query_vector = QueryVector.of(model().fingerprint, model().embed_query(query.gist)) if embed else None
    return Retrieval(snapshot_of(LIBRARY, embed), EVERYTHING, query, 10).evidence(query_vector), query


@pytest.mark.parametrize("embed", [False, True])
@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("money owed for a late book", True),
        ("send email", True),
        ("return the user list", False),
        ("kubernetes operator reconcile loop", False),
        ("???", False),
        # A name fits if it is defined, is used or names a file, and not because its parts are there.
        ("overdueFee", True),
        ("Loan.settle", True),
        ("smtplib.SMTP", True),
        ("covers", True),
        ("fines.py", True),
        ("send_email", False),
        ("Invoice.settle", False),
        ("database", False),
    ],
)
def test_what_fits_in_a_tiny_workspace(text, fits, embed):
    assert fits_well(*evidence_for(text, embed)) is fits


def test_only_the_cosines_of_the_fitted_model_count():
    evidence, query = evidence_for(PARAPHRASE, embed=True)
    assert evidence.model == WEIGHTS.model and fits_well(evidence, query)
    assert not fits_well(evidence._replace(model="another"), query)


def test_words_are_enough_while_vectors_are_missing():
    evidence, query = evidence_for("send email", embed=False)
    assert fits_well(evidence._replace(model=WEIGHTS.model, coverage=0.5), query)
    assert not fits_well(evidence._replace(model=WEIGHTS.model, coverage=1), query)


def test_a_weak_reply_has_a_note_and_keeps_its_hits(keyword_host, tmp_path):
    keyword_host.index(root := write(tmp_path / "library", LIBRARY))
    strong, weak = (keyword_host.search(root, text) for text in ("overdue fee", "return the user list"))
    assert strong["match"] == "strong" and WEAK not in str(strong["notes"])
    assert weak["match"] == "weak" and WEAK in str(weak["notes"]) and weak["results"]
    filtered = keyword_host.search(root, "overdue fee", extensionFilter=[".ts"])
    assert (filtered["match"], filtered["results"]) == ("weak", [])


@pytest.mark.parametrize(
    ("text", "is_general"),
    [
        ("What are the main parts of this project?", True),
        ("how is the code organised", True),
        ("the main parts of a URL", False),
        ("layout", False),
    ],
)
def test_a_question_about_the_whole_repository_is_told_from_others(text, is_general):
    assert asks_for_overview(read_query(text)) == is_general


@pytest.mark.parametrize("changes", [{"keyword": "building"}, {"pending_files": 2}, {"state": "indexing"}])
def test_a_weak_match_in_a_partial_index_is_not_final(changes):
    context = SimpleNamespace(workspaces=[SimpleNamespace(index=index_status(**changes))], notes=[])
    assert match_of(context, is_strong=False) == "weak"
    assert context.notes == ["Weak match: nothing that is indexed so far fits well."]


def test_one_good_fit_among_several_workspaces_is_enough(keyword_host, tmp_path):
    roots = write(tmp_path / "other", {"a.py": function("fee_table")}), write(tmp_path / "library", LIBRARY)
    for root in roots:
        keyword_host.index(root)
    keyword_host.roots = tuple(map(str, roots))
    assert keyword_host.search(roots[0], "overdue_fee")["match"] == "weak"
    reply = keyword_host.search(None, "overdue_fee")
    assert reply["match"] == "strong" and WEAK not in str(reply["notes"]) and paths(reply)[0] == "lending/fines.py"
