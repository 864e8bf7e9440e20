"""From searches to a recogniser: the steps that `wordprint train` and the pipeline share."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordprint.datasets.splits import Split
from wordprint.inference.recogniser import Recogniser
from wordprint.inference.setup import Search
from wordprint.training.cross_validation import Assessor, OuterFold, OutOfFold, nested_folds, tune
from wordprint.training.data import TrainingData
from wordprint.training.fit import CalibrationScores, fit_recogniser, with_results
from wordprint.training.tuning import Trial

_TUNING_CLIPS = 1500  # of each split's training clips; more would rank the setups no differently


@dataclass(frozen=True)
class Trained:
    recogniser: Recogniser
    trials: list[Trial]
    held: dict[str, OutOfFold]  # the outer folds' outcome of the whole procedure, choice included
    calibration: CalibrationScores


def nests_for(material: TrainingData, outer: Sequence[Split]) -> list[OuterFold]:
    return nested_folds(material.corpus, outer, clips=_TUNING_CLIPS)


def tune_all(
    searches: Sequence[Search], material: TrainingData, outer_folds: Sequence[OuterFold], seed: int
) -> list[Trial]:
    return [
        trial for search in searches for trial in tune(search, material, outer_folds, seed=seed)
    ]


def fit_best(
    assessor: Assessor,
    trials: Sequence[Trial],
    outer_folds: Sequence[OuterFold],
    *,
    false_accept: float | None,
    folds: int = 5,
) -> Trained:
    """Score the procedure on the outer splits, and refit the last nest's choice on every clip."""
    material = assessor.material
    held = assessor.assess(trials, outer_folds)
    setup = material.setup(outer_folds[-1].choose(trials))
    recogniser, calibration = fit_recogniser(
        material, setup, false_accept=false_accept, folds=folds
    )
    return Trained(with_results(recogniser, material.corpus, held), list(trials), held, calibration)
