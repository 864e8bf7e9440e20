"""`train`: from a folder, a CSV or typed words to a tuned, tracked and registered model."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordprint.api.datasets import gather
from wordprint.api.inputs import Data
from wordprint.api.publish import Training, publish_training
from wordprint.audio import synthesis
from wordprint.base.errors import WordprintError
from wordprint.base.space import Choice, Range, Space, options
from wordprint.datasets import splits
from wordprint.datasets.ingest import log_findings, save_findings
from wordprint.datasets.listing import Finding, normalise_label
from wordprint.features import FAMILIES
from wordprint.inference.calibration import FALSE_ACCEPT, softmax
from wordprint.inference.classifiers.classifier import UNTRAINED
from wordprint.inference.setup import Search, Setup
from wordprint.studies.confusions import draw_confusions
from wordprint.tracking.names import check_name
from wordprint.tracking.record import ARTIFACTS
from wordprint.tracking.training_record import record_training
from wordprint.training.cross_validation import Assessor
from wordprint.training.data import TrainingData
from wordprint.training.train import Trained, fit_best, nests_for, tune_all

TRIALS = 6
# `make choices` picks these two, and the families' and classifiers' own spaces.
FAST: Space = {
    "size": "tiny", "layer": 2, "pooling": "trend", "seconds": 0, "augmented": [False, True],
    "classifier": "blend", "shrinkage": 0.25, "rival_weight": 0.5, "svm_weight": 0.03,
}  # fmt: skip
TYPED: Space = {"layer": 6, "span": 3, "margin": 0.1, "rival_weight": 0.5}
_MIN_TO_TUNE = 5  # clips of a typical word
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
) -> Training:
    """Train on `data`, typed `words` or both. `settings` pins or replaces what is searched."""
    check_name(name)
    if fast and features != "encoder":
        raise WordprintError(f"the fast setting is the encoder's, and does not apply to {features}")
    preset = FAST if fast else TYPED if data is None else {}
    search = _search(features, trials, preset, settings or {})
    wide = FAMILIES[features].sparse
    if not 0 < false_accept < 1:
        raise WordprintError(f"a false-accept target of {false_accept} is not between 0 and 1")
    typed = list(
        dict.fromkeys(
            filter(
                None, map(normalise_label, words.split(",") if isinstance(words, str) else words)
            )
        )
    )
    if data is None and len(typed) < 2:
        raise WordprintError("give a folder or a CSV of recordings, or at least 2 typed words")
    material, findings = gather(data, typed, pattern, voices, copy=not wide)
    outer = splits.cross_validation(material.corpus)
    if material.corpus.synthetic or np.median(np.bincount(material.labels)) < _MIN_TO_TUNE:
        reason = (
            "Synthetic voices cannot rank settings"
            if material.corpus.synthetic
            else "Too few clips to tune on"
        )
        log.info("%s, so the default settings are used.", reason)
        search = _defaults(search)
    log.info("Training %s.", features)
    outer_folds = nests_for(material, outer)
    trained = fit_best(
        Assessor(material),
        tune_all([search], material, outer_folds, 0),
        outer_folds,
        false_accept=false_accept,
    )
    if not material.corpus.synthetic:
        log_findings(doubts := _doubtful_labels(material, trained))
        findings += doubts

    def write(folder: Path) -> None:
        save_findings(folder / ARTIFACTS / "data-check.csv", findings)
        draw_confusions(trained.held, material.words, folder / ARTIFACTS / "confusion.png")
        source = (
            Path(data).resolve().name if isinstance(data, str | os.PathLike) else "given in Python"
        )
        where = "typed words" if data is None else source
        record_training(
            folder,
            trained.recogniser,
            material,
            trained.trials,
            experiment="train",
            name=name,
            data=where,
            register=name,
        )

    return publish_training(name, trained.recogniser, write, findings)


def _search(features: str, trials: int, preset: Space, settings: Space) -> Search:
    """The estimators' own spaces, then what applies of a preset, then `settings`."""
    given = {**preset, **settings}
    named = {"family": features, **{k: v for k, v in given.items() if k == "classifier"}}
    setup = Setup.parse(named)  # type: ignore[arg-type]
    augmented = not setup.family.sparse  # copies of so wide a matrix cost more than they give
    own = {**named, **setup.family.space, **setup.classifier.space, "augmented": augmented}
    own |= {key: choice for key, choice in preset.items() if key in setup.settings}
    if "layer" in settings and "span" in preset:
        own["span"] = 1  # the preset's span goes with its layer, and may not fit under another
    if "size" in settings and preset is not FAST:
        # The layers that suit one size of encoder do not suit another.
        own = {key: choice for key, choice in own.items() if key not in ("layer", "span")}
    return Search.parse(features, {**own, **settings, "trials": trials}).check()


def _defaults(search: Search) -> Search:
    """The first of each list, and the estimators' own value in place of each range."""
    firsts = {
        key: values[0]
        for key, choice in search.space.items()
        if not isinstance(choice, Range) and (values := options(choice))
    }
    return replace(search, space=firsts, trials=1)


def _doubtful_labels(material: TrainingData, trained: Trained) -> list[Finding]:
    """Clips for which a model that had not heard them was sure of another word."""
    calibration = trained.calibration
    chances = softmax(calibration.scores, trained.recogniser.sharpness)
    doubts = []
    for row, own, scores in zip(calibration.rows, chances, calibration.scores, strict=True):
        label = material.labels[row]
        if own.argmax() != label and own.max() > _SURE and scores[label] > UNTRAINED:
            detail = f"sounds like {material.words[own.argmax()]!r}, at {own.max():.0%}"
            doubts.append(
                Finding(material.corpus.items[row].path, "likely wrong label", detail, False)
            )
    return doubts
