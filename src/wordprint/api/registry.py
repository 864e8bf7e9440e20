"""The registry's commands: list the versions, roll back, log what is waiting, browse."""

import logging

from wordprint.api.promote import RefusedError
from wordprint.base.errors import WordprintError
from wordprint.tracking.publish import Registration, publish_pending, report
from wordprint.tracking.registry import Registry, Version
from wordprint.tracking.store import Store
from wordprint.tracking.ui import run_dashboard, run_ui

__all__ = ["RefusedError", "models", "rollback", "sync", "ui"]

log = logging.getLogger(__name__)


def models() -> list[Version]:
    """Every registered version."""
    if not (store := Store.find()).exists:
        return []
    with store.open() as client:
        return Registry(client).versions()


def rollback(name: str, version: int | None = None) -> int:
    """Restore the champion before this one, or the `version` named, and return its number."""
    with Store.existing().open(write=True) as client:
        version = Registry(client).roll_back(name, version)
    log.info("%s version %d is the champion again.", name, version)
    return version


def sync() -> list[Registration]:
    """Log and register the trainings that finished while the store could not take them."""
    outcomes = list(publish_pending().values())
    report(outcomes)
    if not outcomes:
        log.info("No training is waiting.")
    done = [outcome for outcome in outcomes if isinstance(outcome, Registration)]
    if failed := len(outcomes) - len(done):
        raise WordprintError(f"{failed} of {len(outcomes)} waiting trainings were not registered")
    return done


def ui(*, port: int = 5000, optuna: bool = False) -> None:
    """Serve MLflow's UI, or Optuna's dashboard, on the project's store until interrupted."""
    (run_dashboard if optuna else run_ui)(port)
