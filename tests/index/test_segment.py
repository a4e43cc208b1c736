import numpy as np
import pytest

from dowse.core.words import split_words
from dowse.extract.passages import passage_at
from dowse.index import container
from dowse.index.segment import SEGMENT_VERSION, IndexedFile, Segment, merge
from indexing import segment_of
from support import LIBRARY, function


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPHeader2", "parse http header 2"),
        ("MAX_URLs_seen", "max urls seen"),
        ("größePrüfen déjà", "grosse prufen deja"),
        ("ПолучитьДанные", "получитьданные"),
        ("计算总价", "计算 算总 总价"),
    ],
)
def test_words(text, words):
    assert split_words(text) == words.split()


def test_merging_keeps_just_the_live_files_with_their_vectors():
    segments = [segment_of(path, text, embed=True) for path, text in LIBRARY.items()]
    everything = merge([(segment, np.ones(1, bool)) for segment in segments])
    kept = merge([(everything, np.array([True, False, True, False]))])
    expected = merge([(segment, np.ones(1, bool)) for segment in segments[::2]])
    assert kept.to_bytes() == expected.to_bytes()
    assert kept.vectors.to_bytes() == expected.vectors.to_bytes()
    assert Segment.from_bytes(kept.to_bytes()).names == ["Loan", "Loan.__init__", "Loan.settle", "notify_member"]


@pytest.mark.parametrize("path", LIBRARY)
def test_a_key_stands_for_the_passage_that_is_later_embedded(path):
    text = f"# Copyright someone\n\n{LIBRARY[path]}"
    segment = segment_of(path, text)
    rows = np.flatnonzero(segment.vector_keys)
    assert [passage_at(segment, row, text).key() for row in rows] == segment.vector_keys[rows].tolist() != []


def test_an_edit_keeps_the_vectors_of_what_it_left_alone():
    before = segment_of("loans.py", LIBRARY["lending/loans.py"], embed=True)
    after = segment_of("loans.py", LIBRARY["lending/loans.py"] + "\n\n" + function("renew"))
    after.inherit_vectors(0, IndexedFile(before, 0))
    lacking = np.flatnonzero((after.vector_keys != 0) & (after.vectors.scales == 0))
    assert lacking.tolist() == [len(after.chunks) - 1, len(after.chunks)]


def test_a_segment_holds_no_source_text():
    assert b"owed" not in segment_of("fines.py", LIBRARY["lending/fines.py"]).to_bytes().lower()


def test_any_damage_or_other_version_is_noticed():
    data = segment_of("fines.py", LIBRARY["lending/fines.py"]).to_bytes()
    for position in range(0, len(data), 7):
        for damaged in (data[:position], data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]):
            with pytest.raises(container.DamagedError):
                Segment.from_bytes(damaged)
    with pytest.raises(container.DamagedError):
        container.unpack(data, SEGMENT_VERSION + 1)
