"""The registry's commands: list the versions, promote one on evidence, roll back, browse."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from wordprint.api.inputs import Data
from wordprint.api.predict import load
from wordprint.base.errors import WordprintError
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Recogniser
from wordprint.tracking.names import CHALLENGER, CHAMPION
from wordprint.tracking.publish import Registration, publish_pending, report
from wordprint.tracking.registry import Registry, Version
from wordprint.tracking.store import Store
from wordprint.tracking.ui import run_ui

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Contender:
    role: str  # "champion" or "candidate"
    version: int
    features: str
    accuracy: Estimate | None
    evidence: str  # what the accuracy was measured on


@dataclass(frozen=True)
class Promotion:
    name: str
    version: int
    contenders: list[Contender]


class RefusedError(WordprintError):
    """A version was not promoted. `contenders` holds the figures that decided it."""

    def __init__(self, message: str, contenders: list[Contender]) -> None:
        super().__init__(message)
        self.contenders = contenders


def models() -> list[Version]:
    """Every registered version."""
    if not (store := Store.find()).exists:
        return []
    with store.open() as client:
        return Registry(client).versions()


def promote(
    name: str,
    version: int | None = None,
    *,
    on: Data | None = None,
    force: bool = False,
    pattern: str | None = None,
) -> Promotion:
    """Make a version, by default the challenger, the champion: unless it is worse, or may be."""
    with _existing_store().open() as client:
        aliases = Registry(client).aliases(name)
    champion = aliases.get(CHAMPION)
    version = aliases.get(CHALLENGER) if version is None else version
    if version is None:
        raise WordprintError(
            f"{name} has no challenger; name a version, as `wordprint models` lists them"
        )
    if version == champion:
        log.info("%s version %d is the champion already.", name, version)
        return Promotion(name, version, [])
    load(f"{name}/{version}")
    contenders, objection = (
        _contest(name, champion, version, on, pattern) if champion else ([], None)
    )
    if objection and not force:
        raise RefusedError(f"not promoted: {objection}", contenders)
    with Store.find().open(write=True) as client:
        if Registry(client).aliases(name).get(CHAMPION) != champion:
            raise WordprintError(
                f"the champion of {name} changed during the comparison; promote again"
            )
        Registry(client).set_champion(name, version)
    log.info("%s version %d is now the champion.", name, version)
    return Promotion(name, version, contenders)


def rollback(name: str, version: int | None = None) -> int:
    """Restore the champion before this one, or the `version` named, and return its number."""
    with _existing_store().open(write=True) as client:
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


def ui(*, port: int = 5000) -> None:
    """Serve MLflow's UI on the project's store until interrupted."""
    run_ui(port)


def _existing_store() -> Store:
    if not (store := Store.find()).exists:
        raise WordprintError(
            f"no model is registered: there is no store at {store}; train one first"
        )
    return store


def _contest(
    name: str, champion: int, version: int, on: Data | None, pattern: str | None
) -> tuple[list[Contender], str | None]:
    """Both side by side, and the reason to keep the champion, if there is one."""
    try:
        pair = [load(f"{name}/{number}") for number in (champion, version)]
    except WordprintError as error:
        return [], f"the champion cannot be loaded ({error}); use --force to replace it"
    if on is not None:
        figures, comparable = _on_new_clips(pair, on, pattern), True
    else:
        evidence = [model.card.evidence for model in pair]
        figures = [
            (e.accuracy, f"{e.protocol.replace('_', ' ')} folds {e.folds[:8]}")
            if e
            else (None, "synthetic speech")
            for e in evidence
        ]
        comparable = all(evidence) and len({e.folds for e in evidence if e}) == 1
    contenders = [
        Contender(role, number, model.setup.family.name, *figure)
        for role, number, model, figure in zip(
            ("champion", "candidate"), (champion, version), pair, figures, strict=True
        )
    ]
    old, new = (contender.accuracy for contender in contenders)
    if not (comparable and old and new):
        return contenders, (
            f"versions {champion} and {version} were not scored on the same real clips and folds; "
            "compare them on recordings that neither trained on with --on DATA, or use --force"
        )
    worse = f"version {version} is less accurate than the champion; improve it, or use --force"
    return contenders, worse if new.value < old.value else None


def _on_new_clips(
    pair: Sequence[Recogniser], data: Data, pattern: str | None
) -> list[tuple[Estimate | None, str]]:
    """A word that only one of them knows counts against the other."""
    from wordprint.api.evaluate import unheard
    from wordprint.training.evaluation import score

    with unheard(data, pair, pattern) as (corpus, _, _):
        old, new = (score(model, corpus) for model in pair)
    if not (taught := (old.truth >= 0) | (new.truth >= 0)).any():
        raise WordprintError(
            "neither version knows any word of that data, so it cannot compare them"
        )
    return [
        (Estimate.share(scored.right[taught]), "clips that neither trained on")
        for scored in (old, new)
    ]
