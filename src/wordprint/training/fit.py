"""Fit a recogniser, and calibrate it on clips that each fold's model had not heard."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.base.files import fingerprint
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.splits import HELD_OUT, UNSEEN, Split
from wordprint.inference.calibration import Rejection, fit_inverse_temperature
from wordprint.inference.classifiers import Blend, Classifier, Prototypes
from wordprint.inference.classifiers.classifier import UNTRAINED
from wordprint.inference.recogniser import Card, Evidence, Recogniser
from wordprint.inference.setup import Setup
from wordprint.training.cross_validation import OutOfFold, summarise
from wordprint.training.data import Examples, TrainingData, can_whiten, score_rows
from wordprint.training.feature_cache import extract_clips
from wordprint.training.impostors import impostors

_MAX_CALIBRATION = 6000  # clips
_MAX_IMPOSTORS = 500


@dataclass(frozen=True)
class CalibrationScores:
    """How a setup scored clips that it was not fitted on."""

    rows: Ints
    scores: Floats  # the classifier's, (rows, words)
    verification: Floats  # the verifier's, likewise
    impostors: Floats  # the verifier's best, for made-up words in the same voices


def fit_recogniser(
    material: TrainingData,
    setup: Setup,
    *,
    false_accept: float | None,
    rows: Ints | None = None,
    folds: int = 5,
) -> tuple[Recogniser, CalibrationScores]:
    """A model of the corpus, or of some `rows` of it. With no `false_accept` it never rejects.

    No unknown word is needed to set the threshold, as held-out clips supply two kinds: a clip is
    an unknown word to every prototype but its own, and an impostor is one to them all.
    """
    corpus, examples = material.corpus, material.examples(setup)
    rows = np.arange(len(corpus)) if rows is None else rows
    sample = splits.at_most(corpus, rows, _MAX_CALIBRATION)
    parts = splits.cross_validation(corpus, sample, folds=folds)
    count = _MAX_IMPOSTORS // len(parts)
    jobs = [
        (fold, false_accept and extract_clips(setup.family, impostors(corpus, fold.test, count)))
        for fold in parts
    ]
    tried = list(parallel_map(_rehearse, jobs, setup, examples))
    calibration = CalibrationScores(*map(np.concatenate, zip(*tried, strict=True)))
    labels = material.labels[calibration.rows]
    family, classifier = examples.fit(setup, rows)
    verifier = fit_verifier(examples, setup, classifier, rows) if false_accept else None
    rejection = None
    if false_accept:
        genuine, *strange = familiarities(calibration, labels)
        # With few words the stand-ins are too easy; but a clip under 0 points away from its word.
        floor = 0.0 if can_whiten(examples.matrix) else UNTRAINED
        rejection = Rejection.fit(genuine, [*filter(len, strange)], false_accept, floor)
    recogniser = Recogniser(
        material.words,
        replace(setup, family=family, classifier=classifier),
        verifier,
        fit_inverse_temperature(calibration.scores, labels),
        rejection,
        _card(material, rows, examples, copied=setup.augmented or verifier is not None),
    )
    return recogniser, calibration


def with_results(
    recogniser: Recogniser, corpus: Corpus, held: Mapping[str, OutOfFold]
) -> Recogniser:
    """Put figures on the model's card. Those of synthetic voices say so, and are no evidence."""
    metrics, evidence = summarise(held), None
    if corpus.synthetic:
        metrics = {f"synthetic_{name}": value for name, value in metrics.items()}
    elif protocol := next((name for name in (UNSEEN, HELD_OUT) if name in held), None):
        scored = [
            sorted((corpus.items[r].sound, corpus.items[r].word) for r in s.test)
            for s in held[protocol].splits
        ]
        evidence = Evidence(fingerprint(scored), protocol, held[protocol].estimate())
    return replace(recogniser, card=replace(recogniser.card, evidence=evidence, metrics=metrics))


def fit_verifier(
    examples: Examples, setup: Setup, fitted: Classifier, rows: Ints
) -> Classifier | None:
    """Prototypes that have heard the copies, so that noise or a room does not make a word strange.

    None where the `fitted` classifier is that already, or the features are too wide to whiten.
    """
    if not can_whiten(examples.matrix):
        return None
    if not isinstance(fitted, Prototypes):
        return examples.fit(replace(setup, classifier=Prototypes(), augmented=True), rows)[1]
    own = fitted.prototypes() if isinstance(fitted, Blend) else fitted
    if not setup.augmented and examples.copied.any():
        return examples.fit(replace(setup, classifier=own, augmented=True), rows)[1]
    return None if own is fitted else own


def _rehearse(
    job: tuple[Split, Matrix | None], setup: Setup, examples: Examples
) -> tuple[Ints, Floats, Floats, Floats]:
    """A fold comes with its impostors' features, unless the model rejects nothing."""
    fold, made = job
    family, classifier = examples.fit(setup, fold.train)
    own = examples.matrix[fold.test]
    scores = score_rows((family, classifier), own, examples.words)
    if made is None:
        return fold.test, scores, scores, np.zeros(0)
    verifier = family, fit_verifier(examples, setup, classifier, fold.train) or classifier
    verification, others = (score_rows(verifier, rows, examples.words) for rows in (own, made))
    return fold.test, scores, verification, others.max(axis=1)


def familiarities(calibration: CalibrationScores, labels: Ints) -> list[Floats]:
    """Of held-out clips to their own word, of the same to another word, and of the impostors."""
    own = labels[:, None] == np.arange(calibration.verification.shape[1])
    rivals = np.where(own, UNTRAINED, calibration.verification).max(axis=1)
    kinds = calibration.verification[own], rivals, calibration.impostors
    return [kind[kind > UNTRAINED] for kind in kinds]


def _card(material: TrainingData, rows: Ints, examples: Examples, *, copied: bool) -> Card:
    items = [material.corpus.items[row] for row in rows]
    added = np.any((examples.sources < 0) & (copied | ~examples.copied))
    return Card(
        clips=sorted({item.sha256 for item in items} - {""}),
        sounds=sorted({item.sound for item in items}),
        speakers=sorted({item.speaker for item in items} - {""}),
        synthetic="all" if material.corpus.synthetic else "some" if added else "none",
        background=examples.background is not None,
    )
