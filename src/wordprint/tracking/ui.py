"""MLflow's own UI, on the project's store."""

import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

from wordprint.base.errors import WordprintError
from wordprint.tracking.store import Store


def run_ui(port: int) -> None:
    store = Store.find()
    if store.uri.startswith("http"):
        raise WordprintError(f"the store is a server with its own UI: open {store}")
    with store.open():  # which creates it, or follows its move
        pass
    command = [sys.executable, "-m", "mlflow", "ui", "--port", str(port), "--workers", "1"]
    command += ["--backend-store-uri", store.uri, "--no-serve-artifacts"]
    command += ["--default-artifact-root", store.artifact_location("") or ""]
    with subprocess.Popen(command) as server, ExitStack() as cleanup:
        cleanup.callback(server.terminate)
        if threading.current_thread() is threading.main_thread():
            former = signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
            cleanup.callback(signal.signal, signal.SIGTERM, former)
        failed = server.wait()
    if failed:
        raise WordprintError(
            f"the MLflow UI stopped; if port {port} is taken, give another with --port"
        )
