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


@pytest.fixture
def host(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("DOWSE_HOME", str(home))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    host = InProcess(home)
    yield host
    host.core.close()


@pytest.fixture
def keyword_host(host):
    host.configure('[embedding]\nmodel = "none"\n')
    return host
