import httpx
import pytest

from tests.processes import WORDPRINT, free_port, started


@pytest.fixture
def server(toy):
    """A client of a real `wordprint serve`, with the server's process as `server.process`."""
    port = free_port()
    with (
        started(*WORDPRINT, "serve", "--model", toy, "--port", port, port=port) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as client,
    ):
        client.process = process
        yield client
