"""From clips and a recipe to a scored recogniser: what `wordprint train` and the pipeline run."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordprint.base.arrays import Bools
from wordprint.base.files import fingerprint
from wordprint.datasets import splits
from wordprint.datasets.negatives import as_clips
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Evidence, Recogniser
from wordprint.training.calibration import CalibrationScores
from wordprint.training.cross_validation import (
    OuterFold,
    OutOfFold,
    cross_validate,
    nested_folds,
    summarise,
    tune,
)
from wordprint.training.data import TrainingData
from wordprint.training.detector import Listening, fit_detector
from wordprint.training.evaluation import Evaluated
from wordprint.training.fit import fit_recogniser
from wordprint.training.recipe import Recipe
from wordprint.training.search import parse_searches
from wordprint.training.tuning import Trial

_MAX_NEGATIVES = 2000  # clips


@dataclass(frozen=True)
class Trained:
    recogniser: Recogniser
    trials: list[Trial]
    outcomes: dict[str, OutOfFold]  # by protocol, of the whole procedure with its choice of trial
    calibration: CalibrationScores
    held_out: Evaluated  # the first protocol's clips, with what `predict` would say of each
    false_accepts: Bools  # whether each of those would pass if its own word had not been taught
    listening: Listening | None = None


def train_recogniser(
    data: TrainingData,
    recipe: Recipe,
    outer_folds: Sequence[OuterFold] = (),
    trials: Sequence[Trial] = (),
    *,
    folds: int = 5,
) -> Trained:
    """Divide, search, score, fit and calibrate. With `trials`, the search is done already."""
    outer_folds = outer_folds or nested_folds(data.corpus, splits.cross_validation(data.corpus))
    trials = trials or tune(parse_searches(recipe.searches), data, outer_folds, seed=recipe.seed)
    outcomes = cross_validate(data, trials, outer_folds)
    setup = data.setup(outer_folds[-1].choose(trials))
    # A model that rejects nothing is a study's, and has no use for a stream.
    listens = setup.family.name == "encoder" and recipe.false_accept is not None
    listening = fit_detector(data, recipe) if listens else None
    # As clips, the negatives are the short ones and what the detector nearly took for a word.
    short = (clip for _, clip in as_clips(data.negatives))
    clips = itertools.chain(listening.hard_negatives if listening else (), short)
    negatives = list(itertools.islice((c for c in clips if c.status == "ok"), _MAX_NEGATIVES))
    recogniser, calibration = fit_recogniser(
        data, setup, false_accept=recipe.false_accept, folds=folds, negatives=negatives
    )
    held_out, false_accepts = _judge(data, recogniser, calibration, next(iter(outcomes.values())))
    recogniser = with_results(recogniser, data, outcomes, held_out)
    if listening:
        prefix = "synthetic_" * data.corpus.synthetic
        metrics = {prefix * ("missed" in key) + key: v for key, v in listening.metrics.items()}
        card = replace(recogniser.card, metrics=recogniser.card.metrics | metrics)
        recogniser = replace(recogniser, detector=listening.detector, card=card)
    return Trained(
        recogniser, list(trials), outcomes, calibration, held_out, false_accepts, listening
    )


def with_results(
    recogniser: Recogniser,
    data: TrainingData,
    outcomes: Mapping[str, OutOfFold],
    held_out: Evaluated | None = None,
) -> Recogniser:
    """Put figures on the model's card. Those of synthetic voices say so, and are no evidence."""
    protocol, first = next(iter(outcomes.items()))
    metrics, evidence = summarise(outcomes), None
    headline = Estimate.balanced(first.truth == first.predicted, first.truth)
    metrics |= headline.named(f"{protocol}_balanced_accuracy")
    if held_out and recogniser.rejection:
        for name in "right_and_accepted", "false_reject":
            metrics |= held_out.estimates()[name].named(f"{protocol}_{name}")
        if len(data.words) == 1:  # the closest word is always right
            headline = held_out.estimates()["right_and_accepted"]
    if data.corpus.synthetic:
        metrics = {f"synthetic_{name}": value for name, value in metrics.items()}
    elif protocol in (splits.UNSEEN, splits.HELD_OUT):
        items = data.corpus.items
        scored = [sorted((items[r].sound, items[r].word) for r in s.test) for s in first.splits]
        evidence = Evidence(fingerprint(scored), protocol, headline)
    return replace(recogniser, card=replace(recogniser.card, evidence=evidence, metrics=metrics))


def _judge(
    data: TrainingData, recogniser: Recogniser, calibration: CalibrationScores, outcome: OutOfFold
) -> tuple[Evaluated, Bools]:
    """The outer folds' words, accepted or not by their out-of-fold verification scores."""
    rows, named, scored = np.intersect1d(outcome.rows, calibration.rows, return_indices=True)
    decisions = recogniser.judge(
        outcome.predicted[named], calibration.scores[scored], calibration.verification[scored]
    )
    threshold = recogniser.rejection.threshold if recogniser.rejection else -np.inf
    held_out = Evaluated(data.corpus.take(rows), data.labels[rows], decisions)
    return held_out, calibration.non_targets[scored] > threshold
