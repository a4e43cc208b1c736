import pytest

from support import Installation


@pytest.fixture(scope="session")
def keywords(tmp_path_factory):
    """A shared installation with no model."""
    installation = Installation(tmp_path_factory.mktemp("keywords")).without_model()
    yield installation
    installation.stop()


@pytest.fixture
def connect(keywords):
    clients = []

    def connect(*arguments, **options):
        clients.append(keywords.client(*arguments, **options))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()
