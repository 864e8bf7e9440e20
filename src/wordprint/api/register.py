"""`register`: make a version of a run's model, or of one of its trials, refitted."""

import logging
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordprint.api.datasets import shared_features
from wordprint.api.publish import publish_training
from wordprint.base.errors import WordprintError
from wordprint.base.files import project_root
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.listing import UNKNOWN, Entry
from wordprint.inference.detector import FALSE_ALARMS
from wordprint.tracking.names import check_name
from wordprint.tracking.publish import Registration, add_version
from wordprint.tracking.registry import Registry, model_of
from wordprint.tracking.store import Store
from wordprint.tracking.training_record import record_training
from wordprint.training.data import TrainingData
from wordprint.training.recipe import STRICTNESS, Recipe
from wordprint.training.train import train_recogniser

log = logging.getLogger(__name__)


def register(run: str, *, name: str) -> Registration:
    """`run` is a run's id or name. A trial has no model, so it is refitted on its data."""
    check_name(name)
    with Store.find().open(write=True) as client:
        from wordprint.tracking.runs import find_run, recipe_of, settings_of

        found = find_run(client, run)
        if model_of(client, found):
            registration = add_version(Registry(client), name, found)
            log.info("%s", registration)
            return registration
        parent = client.get_parent_run(found.info.run_id)
        if parent is None:
            raise WordprintError(
                f"the run {found.info.run_name!r} has no model, and is not a trial"
            )
        recipe = recipe_of(client, parent.info.run_id)
    return _refit(name, settings_of(found), recipe, found.info.run_name, parent.data.tags["data"])


def _refit(
    name: str, settings: dict[str, Any], recipe: dict[str, Any], trial: str, data: str
) -> Registration:
    parts: dict[str, Any] = {part: _reopen(*place) for part, place in recipe["material"].items()}
    negatives = [_negative(*each) for each in recipe.get("negatives", ())]
    clips = TrainingData(**parts, negatives=negatives, background_cache=shared_features())
    log.info("Refitting %s.", trial)
    strictness = {key: settings.pop(key, choices) for key, choices in STRICTNESS.items()}
    refit = Recipe(
        {"refit": settings},
        false_accept=recipe["false_accept"],
        false_alarms=recipe.get("false_alarms", FALSE_ALARMS),
        strictness=strictness,
    )
    started = time.monotonic()
    trained = replace(train_recogniser(clips, refit), trials=[])

    def write(folder: Path) -> None:
        record_training(
            folder,
            trained,
            clips,
            experiment="train",
            name=f"{trial}, refitted",
            source=data,
            seconds=time.monotonic() - started,
            about="One trial of another run, refitted by `wordprint register`.",
            register=name,
        )

    done = publish_training(name, trained.recogniser, write, [])
    return Registration(name, done.version, done.alias, done.run_id)


def _negative(path: str, span: list[float] | None) -> Entry:
    if not (project_root() / path).is_file():
        raise WordprintError(f"that trial's negative {path or 'from Python'} is gone; train again")
    return Entry(path, UNKNOWN, "", project_root() / path, (span[0], span[1]) if span else None)


def _reopen(path: str, fingerprint: str) -> Corpus:
    folder = project_root() / path
    if (folder / "manifest.csv").exists() and (corpus := Corpus(folder)).fingerprint == fingerprint:
        return corpus
    raise WordprintError(
        f"{path} no longer holds the clips of that trial; `dvc checkout` them or train again"
    )
