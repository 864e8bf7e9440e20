"""MLflow's own UI, on the project's store."""

import subprocess
import sys

from wordprint.base.errors import WordprintError
from wordprint.tracking.store import Store


def run_ui(port: int) -> None:
    store = Store.find()
    if store.uri.startswith("http"):
        raise WordprintError(f"the store is a server with its own UI: open {store}")
    if not store.exists:
        with store.open():
            pass
    command = [sys.executable, "-m", "mlflow", "ui", "--port", str(port), "--workers", "1"]
    command += ["--backend-store-uri", store.uri, "--no-serve-artifacts"]
    command += ["--default-artifact-root", store.artifact_location("") or ""]
    with subprocess.Popen(command) as server:
        try:
            failed = server.wait()
        finally:
            server.terminate()
    if failed:
        raise WordprintError(
            f"the MLflow UI stopped; if port {port} is taken, give another with --port"
        )
