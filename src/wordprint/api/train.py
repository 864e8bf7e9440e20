"""`train`: from a folder, a CSV or typed words to a tuned, tracked and registered model."""

import logging
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordprint.api.datasets import prepare_data
from wordprint.api.inputs import Audio, Data, negative_entries
from wordprint.api.publish import Training, publish_training
from wordprint.audio import synthesis
from wordprint.base.errors import WordprintError
from wordprint.base.labels import normalise_label
from wordprint.base.space import Choice, Space
from wordprint.datasets.ingest import log_findings, save_findings
from wordprint.datasets.listing import Finding
from wordprint.features import FAMILIES
from wordprint.inference.calibration import softmax
from wordprint.inference.classifiers.classifier import UNTRAINED
from wordprint.inference.detector import FALSE_ALARMS
from wordprint.inference.setup import setting_names
from wordprint.studies.confusions import draw_confusions
from wordprint.tracking.names import check_name
from wordprint.tracking.record import ARTIFACTS
from wordprint.tracking.training_record import record_training
from wordprint.training.data import TrainingData
from wordprint.training.presets import FAST, TRIALS, TYPED, search_space, untuned
from wordprint.training.recipe import FALSE_ACCEPT, Recipe
from wordprint.training.train import Trained, train_recogniser

_MIN_TO_TUNE = 5  # clips of a typical word
_BUDGETS = 0.01, 100  # false alarms an hour that thresholds can be set for
_SURE = 0.8  # a held-out probability of another word, above which a label is doubted

log = logging.getLogger(__name__)


def train(
    data: Data | None = None,
    *,
    name: str,
    words: str | Sequence[str] = (),
    features: str = "encoder",
    fast: bool = False,
    trials: int = TRIALS,
    pattern: str | None = None,
    voices: Sequence[str] = synthesis.VOICES,
    settings: Mapping[str, Choice] | None = None,
    false_accept: float = FALSE_ACCEPT,
    negatives: Audio = (),
    false_alarms: float = FALSE_ALARMS,
) -> Training:
    """Train on `data`, typed `words` or both. `settings` pins or replaces what is searched.

    `negatives` are recordings of any length that hold no taught word. `false_alarms` is how many
    the whole model may give in an hour of running speech.
    """
    check_name(name)
    started = time.monotonic()
    if fast and features != "encoder":
        raise WordprintError(f"the fast setting is the encoder's, and does not apply to {features}")
    if not 0 < false_accept < 1:
        raise WordprintError(f"a false-accept target of {false_accept} is not between 0 and 1")
    if not _BUDGETS[0] <= false_alarms <= _BUDGETS[1]:
        raise WordprintError(
            f"{false_alarms} false alarms an hour is not between {_BUDGETS[0]} and {_BUDGETS[1]}"
        )
    labels = map(normalise_label, words.split(",") if isinstance(words, str) else words)
    typed = list(dict.fromkeys(filter(None, labels)))
    if data is None and not typed:
        raise WordprintError("give a folder or a CSV of recordings, or typed words")
    given = negative_entries(negatives)
    preset = FAST if fast else TYPED if data is None else {}
    space = search_space(features, preset, settings or {}, trials)
    recipe = Recipe({features: space}, false_accept=false_accept, false_alarms=false_alarms)
    if FAMILIES[features].sparse:  # too wide for either to repay its cost
        recipe = replace(recipe, copies=0, background_words=0)

    clips, findings = prepare_data(data, typed, pattern, voices, recipe)
    clips.negatives = [*clips.negatives, *given]
    if len(clips.words) == 1:
        if features != "encoder":
            raise WordprintError(f"{features} needs at least 2 words; the encoder can learn one")
        space = _for_one_word(space)
    if reason := _cannot_tune(clips):
        log.info("%s, so the default settings are used.", reason)
        recipe = replace(recipe, searches={features: untuned(space)})
    log.info("Training %s.", features)
    trained = train_recogniser(clips, recipe)
    log_findings(doubts := [] if clips.corpus.synthetic else _doubtful_labels(clips, trained))
    findings += doubts
    if trained.listening:
        log_findings(trained.listening.findings)
        findings += trained.listening.findings

    def write(folder: Path) -> None:
        save_findings(folder / ARTIFACTS / "data-check.csv", findings)
        draw_confusions(trained.outcomes, clips.words, folder / ARTIFACTS / "confusion.png")
        record_training(
            folder,
            trained,
            clips,
            experiment="train",
            name=name,
            source=_describe(data),
            seconds=time.monotonic() - started,
            register=name,
        )

    return publish_training(name, trained.recogniser, write, findings)


def _for_one_word(space: Space) -> Space:
    """Only prototypes can say how like a word a clip is with no other word to set it against."""
    names = setting_names({"family": "encoder", "classifier": "prototypes"})
    return {key: space[key] for key in names if key in space} | {"classifier": "prototypes"}


def _cannot_tune(data: TrainingData) -> str | None:
    if len(data.words) == 1:
        return "One word cannot rank settings"
    if data.corpus.synthetic:
        return "Synthetic voices cannot rank settings"
    return (
        "Too few clips to tune on" if np.median(np.bincount(data.labels)) < _MIN_TO_TUNE else None
    )


def _describe(data: Data | None) -> str:
    if isinstance(data, str | os.PathLike):
        return Path(data).resolve().name
    return "typed words" if data is None else "given in Python"


def _doubtful_labels(data: TrainingData, trained: Trained) -> list[Finding]:
    """Clips for which a model that had not heard them was sure of another word."""
    calibration = trained.calibration
    chances = softmax(calibration.scores, trained.recogniser.inverse_temperature)
    doubts = []
    for row, own, scores in zip(calibration.rows, chances, calibration.scores, strict=True):
        label = data.labels[row]
        if own.argmax() != label and own.max() > _SURE and scores[label] > UNTRAINED:
            detail = f"sounds like {data.words[own.argmax()]!r}, at {own.max():.0%}"
            doubts.append(Finding(data.corpus.items[row].path, "likely wrong label", detail, False))
    return doubts
