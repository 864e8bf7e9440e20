"""One MLflow server on PostgreSQL, with authentication, for every test that needs a server."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.processes import free_port, lacking, run, started, wait_for

PASSWORD = "only-for-these-tests"
# Without the cache, the server hashes the password at every request.
AUTHENTICATION = """[mlflow]
default_permission = READ
database_uri = sqlite:///users.db
admin_username = admin
auth_cache_ttl_seconds = 3600
"""


@contextmanager
def postgres():
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not any(found):
        lacking("PostgreSQL")
    programs, port = Path(next(filter(None, found))).resolve().parent, free_port()
    with tempfile.TemporaryDirectory() as data:
        # It refuses to run as root.
        user = {"user": "postgres", "cwd": data} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(data, "postgres")
        run(programs / "initdb", "-D", data, "-U", "mlflow", "-A", "trust", "--no-sync", **user)
        options = ["-D", data, "-p", port, "-h", "127.0.0.1", "-k", "", "-F"]
        with started(programs / "postgres", *options, port=port, **user) as server:
            wait_for(lambda: "ready" in (Path(data) / "postmaster.pid").read_text())
            yield f"postgresql+psycopg2://mlflow@127.0.0.1:{port}/postgres"
            server.send_signal(2)
            server.wait(30)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The server's address and its database's. Its users are `admin` and `guest`."""
    folder, port = tmp_path_factory.mktemp("server"), free_port()
    address, settings = (
        f"http://127.0.0.1:{port}",
        {
            "MLFLOW_FLASK_SERVER_SECRET_KEY": PASSWORD,
            "MLFLOW_AUTH_ADMIN_PASSWORD": PASSWORD,
            "MLFLOW_AUTH_CONFIG_PATH": str(folder / "auth.ini"),
        },
    )
    (folder / "auth.ini").write_text(AUTHENTICATION)
    options = ["--port", port, "--workers", 1, "--app-name", "basic-auth"]
    with (
        postgres() as database,
        started(
            *["mlflow", "server", "--backend-store-uri", database, *options],
            port=port,
            cwd=folder,
            env=os.environ | settings,
        ),
    ):
        httpx.post(
            f"{address}/api/2.0/mlflow/users/create",
            json={"username": "guest", "password": PASSWORD},
            auth=("admin", PASSWORD),
            timeout=120,
        ).raise_for_status()
        yield address, database


@pytest.fixture
def on_server(server, monkeypatch):
    """Make the server the store, as `admin`, and give the URI of its database."""
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server[0])
    monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "admin")
    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", PASSWORD)
    return server[1]
