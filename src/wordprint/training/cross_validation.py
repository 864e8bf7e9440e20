"""Nested cross-validation: each outer fold chooses among the trials on its own training clips."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wordprint.base.arrays import Ints
from wordprint.base.files import fingerprint
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.splits import FINAL, HOLDOUT, OFFICIAL, Split
from wordprint.inference.estimate import Estimate
from wordprint.inference.setup import Settings, Setup
from wordprint.training.data import Examples, TrainingData
from wordprint.training.metrics import NO_WORD, accuracy, balanced_accuracy, macro_f1
from wordprint.training.search import Search
from wordprint.training.tuning import SCORE, Trial, run_search

_INNER_FOLDS = 3
_TUNING_CLIPS = 1500  # of each split's training clips; more would rank the setups no differently


@dataclass(frozen=True)
class OuterFold:
    """A split, the inner folds of its training clips, and settings that it has chosen already."""

    split: Split
    folds: list[Split]
    settled: Settings = field(default_factory=dict)

    def choose(self, trials: Sequence[Trial]) -> Settings:
        """The settings of the first trial that no other beats on the inner folds."""
        return max(trials, key=self.score).settings | self.settled

    def score(self, trial: Trial) -> float:
        return trial.metrics[f"selection/{self.split.name}"]


@dataclass(frozen=True)
class OutOfFold:
    """What was predicted for held-out clips under one protocol, split by split."""

    splits: list[Split]
    truths: list[Ints]
    predictions: list[Ints]

    @property
    def rows(self) -> Ints:
        return np.concatenate([split.test for split in self.splits])

    @property
    def truth(self) -> Ints:
        return np.concatenate(self.truths)

    @property
    def predicted(self) -> Ints:
        return np.concatenate(self.predictions)

    def estimate(self, metric: Callable[[Ints, Ints], float] = accuracy) -> Estimate:
        """Folds are pooled. Holdouts overlap, so they are averaged, and count as one's clips."""
        if self.splits[0].protocol != HOLDOUT:
            return Estimate(metric(self.truth, self.predicted), len(self.truth))
        return Estimate(
            float(np.mean(list(map(metric, self.truths, self.predictions, strict=True)))),
            len(self.truths[0]),
        )


def nested_folds(
    corpus: Corpus, outer: Sequence[Split], *, clips: int = _TUNING_CLIPS
) -> list[OuterFold]:
    """Three folds of up to `clips` of each split's training clips, divided as the split is.

    The final model chooses as the splits of the first protocol did.
    """
    outer_folds = []
    for split in [*outer, splits.final_split(corpus)]:
        rows = splits.at_most(corpus, split.train, clips)
        by_clip = (outer[0] if split.protocol == FINAL else split).protocol in (HOLDOUT, OFFICIAL)
        divide = splits.by_clip if by_clip else splits.cross_validation
        outer_folds.append(OuterFold(split, divide(corpus, rows, folds=_INNER_FOLDS)))
    return outer_folds


def tune(
    searches: Sequence[Search],
    data: TrainingData,
    outer_folds: Sequence[OuterFold],
    *,
    seed: int,
    metric: Callable[[Ints, Ints], float] = balanced_accuracy,
) -> list[Trial]:
    """Score each trial on every outer fold's inner folds. The last is the final model's."""

    def objective(settings: Settings) -> dict[str, float]:
        scores = {}
        for setup, group in _by_setup(data, outer_folds, lambda outer: settings | outer.settled):
            found = iter(predict_folds(data, setup, [f for outer in group for f in outer.folds]))
            for outer in group:
                truth = data.labels[np.concatenate([fold.test for fold in outer.folds])]
                predicted = np.concatenate([next(found) for _ in outer.folds])
                scores[outer.split.name] = round(metric(truth, predicted), 6)
        return {SCORE: scores[FINAL], **{f"selection/{name}": s for name, s in scores.items()}}

    inputs = fingerprint(data.fingerprint, outer_folds, metric.__name__)
    return [
        replace(trial, settings=data.setup(trial.settings | outer_folds[-1].settled).settings)
        for search in searches
        for trial in run_search(search, objective, inputs=inputs, seed=seed)
    ]


def cross_validate(
    data: TrainingData, trials: Sequence[Trial], outer_folds: Sequence[OuterFold]
) -> dict[str, OutOfFold]:
    """By protocol, the outcome of choosing a trial, refitting and predicting in each outer fold."""
    scored = [outer for outer in outer_folds if len(outer.split.test)]
    keys = {outer.split.name: fingerprint(outer.choose(trials), outer.split) for outer in scored}
    new = [outer for outer in scored if keys[outer.split.name] not in data.predictions]
    for setup, group in _by_setup(data, new, lambda outer: outer.choose(trials)):
        found = predict_folds(data, setup, [outer.split for outer in group])
        data.predictions.update(zip((keys[o.split.name] for o in group), found, strict=True))
    outcomes: dict[str, OutOfFold] = defaultdict(lambda: OutOfFold([], [], []))
    for split in (outer.split for outer in scored):
        outcomes[split.protocol].splits.append(split)
        outcomes[split.protocol].truths.append(data.labels[split.test])
        outcomes[split.protocol].predictions.append(data.predictions[keys[split.name]])
    return dict(outcomes)


def summarise(outcomes: Mapping[str, OutOfFold]) -> dict[str, float]:
    """`{protocol}_accuracy` and `{protocol}_f1`, each with its interval and clip count."""
    metrics: dict[str, float] = {}
    for protocol, outcome in outcomes.items():
        metrics |= outcome.estimate().named(f"{protocol}_accuracy")
        metrics |= outcome.estimate(macro_f1).named(f"{protocol}_f1")
    return metrics


def predict_folds(data: TrainingData, setup: Setup, folds: Sequence[Split]) -> list[Ints]:
    """For each fold, the words that a model of its training clips gives its test clips."""
    return list(parallel_map(_predict_fold, folds, setup, data.examples(setup)))


def _predict_fold(fold: Split, setup: Setup, examples: Examples) -> Ints:
    if len(set(examples.labels[fold.train[examples.spoken[fold.train]]])) < min(examples.words, 2):
        return np.full(len(fold.test), NO_WORD)
    closest = examples.scores(examples.fit(setup, fold.train), fold.test).argmax(axis=1)
    return np.where(examples.spoken[fold.test], closest, NO_WORD)


def _by_setup(
    data: TrainingData, outer_folds: Sequence[OuterFold], settings: Callable[[OuterFold], Settings]
) -> Iterator[tuple[Setup, list[OuterFold]]]:
    """Group the folds that want the same setup, so that its features are made once."""
    groups = defaultdict(list)
    for outer in outer_folds:
        groups[fingerprint(settings(outer))].append(outer)
    return ((data.setup(settings(group[0])), group) for group in groups.values())
