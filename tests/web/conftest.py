import pytest

from tests.web.clients import serving


@pytest.fixture
def server(toy):
    with serving("--model", toy) as client:
        yield client
