"""Hand a trained model to the store, and say what came of it."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write
from wordprint.datasets.listing import Finding
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Recogniser
from wordprint.tracking.publish import pending, pending_lock, publish_pending, report

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    name: str
    version: int
    alias: str | None  # None where this very model was registered already
    run_id: str
    protocol: str | None  # what `accuracy` was measured on; None for typed words alone
    accuracy: Estimate | None
    metrics: dict[str, float]
    findings: list[Finding]


def publish_training(
    name: str, recogniser: Recogniser, write: Callable[[Path], None], findings: list[Finding]
) -> Training:
    """Keep the work on disk first, so that it outlives a store that fails; then log it."""
    with pending_lock():
        folder = pending() / str(time.time_ns())
        with atomic_write(folder) as partial:
            write(partial)
        outcomes = publish_pending()
    registration = outcomes.pop(folder)
    report(outcomes.values())
    if isinstance(registration, WordprintError):
        raise registration
    log.info("%s", registration)
    evidence = recogniser.card.evidence
    protocol, accuracy = (evidence.protocol, evidence.accuracy) if evidence else (None, None)
    return Training(
        name,
        registration.version,
        registration.alias,
        registration.run_id,
        protocol,
        accuracy,
        recogniser.card.metrics,
        findings,
    )
