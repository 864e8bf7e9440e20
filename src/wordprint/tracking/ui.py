"""MLflow's UI and Optuna's dashboard, on the project's store."""

import logging
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

from wordprint.base.errors import WordprintError
from wordprint.tracking.descriptions import VIEW, VIEW_TAG
from wordprint.tracking.names import FINGERPRINT
from wordprint.tracking.store import Store, all_pages

log = logging.getLogger(__name__)


def run_ui(port: int) -> None:
    store = Store.find()
    if store.uri.startswith("http"):
        raise WordprintError(f"the store is a server with its own UI: open {store}")
    _log_links(store, f"http://127.0.0.1:{port}")
    command = [sys.executable, "-m", "mlflow", "ui", "--port", str(port), "--workers", "1"]
    command += ["--backend-store-uri", store.uri, "--no-serve-artifacts"]
    command += ["--default-artifact-root", store.artifact_location("") or ""]
    command += ["--uvicorn-opts", "--log-level warning"]  # or each request scrolls the links away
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


def run_dashboard(port: int) -> None:
    """Each logged search as a study, so that it is the same in every clone of the store."""
    try:
        from optuna_dashboard import run_server
    except ImportError:
        raise WordprintError("Optuna's dashboard needs the `dashboard` extra") from None
    from optuna.storages import InMemoryStorage

    from wordprint.tracking.trials import by_search, to_study

    storage = InMemoryStorage()
    with Store.existing().open() as client:
        from wordprint.tracking.logged_trials import logged_trials

        for run, trials in logged_trials(client).items():
            for search, own in by_search(trials).items():
                to_study(own, f"{run}: {search}", storage)
    log.info("Optuna's dashboard is at http://127.0.0.1:%d/dashboard", port)
    run_server(storage, "127.0.0.1", port)


def _log_links(store: Store, address: str) -> None:
    """MLflow's own front page is about generative AI, and hides the runs and the registry."""
    mode, links = "workflowType=machine_learning", {}
    with store.open() as client:  # which also creates the store, or follows its move
        for experiment in all_pages(client.search_experiments):
            if FINGERPRINT in experiment.tags:
                view = f"&viewStateShareKey={VIEW}" * (VIEW_TAG in experiment.tags)
                links[experiment.name] = f"experiments/{experiment.experiment_id}/runs?{mode}{view}"
    log.info("In a few seconds, open:")
    for name, link in [*sorted(links.items()), ("registered models", f"models?{mode}")]:
        log.info("  %-18s %s/#/%s", name, address, link)
