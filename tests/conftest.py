import pytest

from hosting import InProcess
from support import LIBRARY, Installation, write


@pytest.fixture(scope="session")
def dowse(tmp_path_factory):
    """An installation that many tests share, since a daemon takes seconds to load the model."""
    installation = Installation(tmp_path_factory.mktemp("home"))
    yield installation
    installation.stop()


@pytest.fixture
def own_dowse(tmp_path):
    """An installation for one test, to kill, damage or configure."""
    installation = Installation(tmp_path / "home")
    yield installation
    installation.stop()


@pytest.fixture
def library(tmp_path):
    return write(tmp_path / "library", LIBRARY)


@pytest.fixture(scope="session")
def spare_workers():
    """The idle worker processes that one test's host leaves to the next, by pool."""
    spares = {}
    yield spares
    for workers in spares.values():
        for worker in workers:
            worker.end()


@pytest.fixture
def host(tmp_path, monkeypatch, spare_workers):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("DOWSE_HOME", str(home))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    host = InProcess(home)
    host.take_on(spare_workers)
    yield host
    host.close(spare_workers)


@pytest.fixture
def fresh_workers(host):
    """For tests of how workers start and end."""
    for pool in host.pools.values():
        pool.rest()


@pytest.fixture
def keyword_host(host):
    host.configure('[embedding]\nmodel = "none"\n')
    return host
