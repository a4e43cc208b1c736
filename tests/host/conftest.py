import pytest

from dowse.index.snapshot import Snapshot


@pytest.fixture
def no_stored_occurrences(monkeypatch):
    """Queries then parse what they need, as they do before the layer is built."""
    monkeypatch.setattr(Snapshot, "lacking_occurrences", lambda _: iter(()))
