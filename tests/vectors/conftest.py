import pytest

from endpoint_server import EndpointServer


@pytest.fixture
def server():
    with EndpointServer() as running:
        yield running
