"""Fit one setup as a recogniser, and calibrate it on clips that each fold's model had not heard."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.negatives import hash_of
from wordprint.datasets.splits import Split
from wordprint.features import Encoder
from wordprint.inference.classifiers import Classifier, Prototypes
from wordprint.inference.classifiers.classifier import UNTRAINED
from wordprint.inference.recogniser import Card, Recogniser, hash_speakers
from wordprint.inference.setup import Setup
from wordprint.training.calibration import CalibrationScores, fit_inverse_temperature, fit_rejection
from wordprint.training.data import Examples, TrainingData, can_whiten
from wordprint.training.feature_cache import extract_clips
from wordprint.training.impostors import impostors
from wordprint.training.warping import with_rivals

_MAX_CALIBRATION = 6000  # clips
_MAX_IMPOSTORS = 500
# Shares of the median score of a word's own held-out clips.
_GAP_SHARE, _LEAST_SHARE = 0.55, 0.5  # where the floor lies for one word, and at the lowest
_GAP_GROWTH, _MANY_WORDS = 0.04, 10  # that each doubling of the words adds, up to so many
_NEGATIVES_SHARE = 0.8  # the most that negatives can raise the threshold to
_ENOUGH_WORDS = 5  # to stand in for untaught ones
_TAIL = 0.03  # of the held-out clips, that the floor may reject
# Cosines that a new voice reaches. Held-out clips of one speaker, or of Piper, reach far more.
_USUAL_SCORE, _TYPED_SCORE = 0.57, 0.4


def fit_recogniser(
    data: TrainingData,
    setup: Setup,
    *,
    false_accept: float | None,
    rows: Ints | None = None,
    folds: int = 5,
    negatives: Sequence[Clip] = (),
) -> tuple[Recogniser, CalibrationScores]:
    """A model of the corpus, or of some `rows` of it. With no `false_accept` it never rejects."""
    corpus, examples = data.corpus, data.examples(setup)
    rows = np.arange(len(corpus)) if rows is None else rows
    parts = splits.cross_validation(
        corpus, splits.at_most(corpus, rows, _MAX_CALIBRATION), folds=folds
    )
    models, by_fold = zip(*parallel_map(_fit_fold, parts, setup, examples), strict=True)
    scored, scores = np.concatenate([part.test for part in parts]), np.concatenate(by_fold)
    calibration = CalibrationScores(scored, data.labels[scored], scores, scores, np.zeros(0))
    fitted, temperature = (
        examples.fit(setup, rows),
        fit_inverse_temperature(scores, calibration.labels),
    )
    recogniser = Recogniser(
        data.words, fitted, None, temperature, None, _card(data, rows, examples)
    )
    if false_accept is None:
        return recogniser, calibration

    # No unknown word is needed for the threshold, as the held-out clips supply two kinds: each is
    # a non-target for every word but its own, and an impostor made from them is one for all words.
    count = _MAX_IMPOSTORS // len(parts)
    made = [extract_clips(setup.family, impostors(corpus, part.test, count)) for part in parts]
    unwanted = extract_clips(setup.family, negatives) if negatives else made[0][:0]
    shares = np.array_split(np.arange(len(negatives)), len(parts))
    jobs = list(zip(parts, models, made, shares, strict=True))
    verified = parallel_map(_verify_fold, jobs, examples, unwanted)
    verification, made_up, given = map(np.concatenate, zip(*verified, strict=True))
    calibration = replace(calibration, verification=verification, impostors=made_up)
    floor = lowest_threshold(setup, examples, calibration, typed=corpus.synthetic)
    if len(given):
        ceiling = _NEGATIVES_SHARE * np.median(calibration.targets)
        floor = max(floor, float(min(np.quantile(given, 1 - false_accept), ceiling)))
    rejection = fit_rejection(
        calibration.targets, [calibration.non_targets, made_up], false_accept, floor
    )
    verifier, fitted = fit_verifier(examples, fitted, rows), _against(fitted, unwanted)
    return replace(recogniser, setup=fitted, verifier=verifier, rejection=rejection), calibration


def fit_verifier(examples: Examples, fitted: Setup, rows: Ints) -> Classifier | None:
    """Prototypes that have heard the augmented clips, so that noise does not make a word strange.

    None where the classifier has such prototypes already, or the features are too wide to whiten.
    """
    own = fitted.classifier.verifier()
    heard = fitted.augmented or "copies" not in examples.origins
    if not can_whiten(fitted, examples.matrix) or (heard and isinstance(own, Prototypes)):
        return None
    wanted = own if isinstance(own, Prototypes) else Prototypes()
    return examples.fit(replace(fitted, classifier=wanted, augmented=True), rows).classifier


def _fit_fold(fold: Split, setup: Setup, examples: Examples) -> tuple[Setup, Floats]:
    fitted = examples.fit(setup, fold.train)
    return fitted, examples.scores(fitted, fold.test)


def _verify_fold(
    job: tuple[Split, Setup, Matrix, Ints], examples: Examples, negatives: Matrix
) -> tuple[Floats, Floats, Floats]:
    """A fold's verification scores: of its test clips, and the best of each impostor and negative.

    Only the other folds' negatives are its rivals.
    """
    fold, fitted, made, share = job
    verifier = fit_verifier(examples, fitted, fold.train) or fitted.classifier.verifier()
    fitted = _against(fitted, negatives[np.setdiff1d(np.arange(negatives.shape[0]), share)])

    def verify(matrix: Matrix) -> Floats:
        if not matrix.shape[0]:
            return np.zeros((0, examples.words))
        return fitted.assess(matrix, examples.words, verifier)[1]

    own = np.where(examples.spoken[fold.test, None], verify(examples.matrix[fold.test]), UNTRAINED)
    return own, verify(made).max(axis=1), verify(negatives[share]).max(axis=1)


def _against(fitted: Setup, negatives: Matrix) -> Setup:
    if not (fitted.warping and isinstance(fitted.family, Encoder)):
        return fitted
    return replace(fitted, warping=with_rivals(fitted.warping, fitted.family.sketches(negatives)))


def lowest_threshold(
    setup: Setup, examples: Examples, held: CalibrationScores, *, typed: bool = False
) -> float:
    """A floor, since with few words the stand-ins for other words are too easy."""
    if not can_whiten(setup, examples.matrix):
        return UNTRAINED
    words = min(len(set(held.labels)), _MANY_WORDS)
    # Pooled scores alone are centred on the background words: under 0, a clip points away.
    if not setup.warping or (not setup.warping.dtw_weight and words >= _ENOUGH_WORDS):
        return 0.0
    # In the gap under the words' own scores, but within reach of a voice that was not heard.
    highest = (_TYPED_SCORE if typed else _USUAL_SCORE) * (1 + setup.warping.dtw_weight)
    own = np.clip(np.median(held.targets), 0, highest)
    gap = own * (_GAP_SHARE + _GAP_GROWTH * np.log2(words))
    # Where the words' scores trail far down, there is no gap to lie in.
    tail = np.quantile(held.targets[held.targets > 0], _TAIL) if own else 0
    return float(min(max(tail, _LEAST_SHARE * own), gap))


def _card(data: TrainingData, rows: Ints, examples: Examples) -> Card:
    items = [data.corpus.items[row] for row in rows]
    sounds = sorted({item.sound for item in items})
    return Card(
        clips=sorted({*(item.sha256 for item in items), *map(hash_of, data.negatives)} - {""}),
        sounds=sounds,
        speakers=sorted(hash_speakers({item.speaker for item in items}, sounds).values()),
        synthetic="all" if data.corpus.synthetic else "some" if data.typed else "none",
        background=examples.background is not None,
    )
