"""Nested evaluation: each split chooses among a pool of trials on its own training clips."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy.linalg  # noqa: F401  (loaded before `parallel_map` limits the threads of every BLAS)

from wordprint.base.arrays import Floats, Ints
from wordprint.base.files import fingerprint
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.splits import FINAL, HOLDOUT, OFFICIAL, Split
from wordprint.inference.estimate import Estimate
from wordprint.inference.setup import Search, Settings, Setup
from wordprint.training.data import Examples, TrainingData, score_rows
from wordprint.training.metrics import accuracy, macro_f1
from wordprint.training.tuning import SCORE, Trial, run_search

_INNER_FOLDS = 3


@dataclass(frozen=True)
class OuterFold:
    """A split, the folds of its training clips that choose for it, and what it chose earlier."""

    split: Split
    folds: list[Split]
    settled: Settings = field(default_factory=dict)

    def choose(self, trials: Sequence[Trial]) -> Settings:
        """The settings of the first trial that no other beats on this nest's folds."""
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
            float(np.mean(list(map(metric, self.truths, self.predictions)))), len(self.truths[0])
        )


def nested_folds(corpus: Corpus, outer: Sequence[Split], *, clips: int) -> list[OuterFold]:
    """Three folds of up to `clips` of each split's training clips, divided as the split is.

    The final model chooses as the splits of the first protocol did.
    """
    outer_folds = []
    for split in [*outer, splits.final_split(corpus)]:
        rows = splits.at_most(corpus, split.train, clips)
        if (outer[0] if split.protocol == FINAL else split).protocol in (HOLDOUT, OFFICIAL):
            outer_folds.append(OuterFold(split, splits.by_clip(corpus, rows, _INNER_FOLDS)))
        else:
            outer_folds.append(
                OuterFold(split, splits.cross_validation(corpus, rows, folds=_INNER_FOLDS))
            )
    return outer_folds


def tune(
    search: Search,
    material: TrainingData,
    outer_folds: Sequence[OuterFold],
    *,
    seed: int,
    metric: Callable[[Ints, Ints], float] = accuracy,
) -> list[Trial]:
    """Try each setup of a search on every nest's folds. The last nest is the final model's."""

    def objective(settings: Settings) -> dict[str, float]:
        scores = {}
        for setup, group in _by_setup(material, [(settings | n.settled, n) for n in outer_folds]):
            found = held_out_scores(material, setup, [fold for n in group for fold in n.folds])
            for member in group:
                truth = material.labels[np.concatenate([fold.test for fold in member.folds])]
                predicted = np.concatenate([found.pop(0).argmax(axis=1) for _ in member.folds])
                scores[member.split.name] = round(metric(truth, predicted), 6)
        return {SCORE: scores[FINAL], **{f"selection/{name}": s for name, s in scores.items()}}

    inputs = material.fingerprint, outer_folds, metric.__name__
    trials = run_search(search, objective, inputs=fingerprint(inputs), seed=seed)
    whole = (material.setup(trial.settings | outer_folds[-1].settled).settings for trial in trials)
    return [
        Trial(t.search, t.number, settings, t.metrics)
        for t, settings in zip(trials, whole, strict=True)
    ]


class Assessor:
    """Scores pools of trials on the nests' test clips, and fits no setup on a split twice."""

    def __init__(self, material: TrainingData) -> None:
        self.material = material
        self._predictions: dict[tuple[str, str], Ints] = {}

    def assess(
        self, trials: Sequence[Trial], outer_folds: Sequence[OuterFold]
    ) -> dict[str, OutOfFold]:
        """By protocol, the outcome of choosing, refitting and predicting in each split."""
        chosen = [(n.choose(trials), n) for n in outer_folds if len(n.split.test)]
        keys = {n.split.name: (fingerprint(settings), n.split.name) for settings, n in chosen}
        new = [(s, n) for s, n in chosen if keys[n.split.name] not in self._predictions]
        for setup, group in _by_setup(self.material, new):
            found = held_out_scores(self.material, setup, [member.split for member in group])
            for member, scores in zip(group, found, strict=True):
                self._predictions[keys[member.split.name]] = scores.argmax(axis=1)
        held: dict[str, OutOfFold] = defaultdict(lambda: OutOfFold([], [], []))
        for split in (member.split for _, member in chosen):
            held[split.protocol].splits.append(split)
            held[split.protocol].truths.append(self.material.labels[split.test])
            held[split.protocol].predictions.append(self._predictions[keys[split.name]])
        return dict(held)


def summarise(held: Mapping[str, OutOfFold]) -> dict[str, float]:
    """`{protocol}_accuracy` and `{protocol}_f1`, each with its interval and clip count."""
    metrics: dict[str, float] = {}
    for protocol, outcome in held.items():
        metrics |= outcome.estimate().named(f"{protocol}_accuracy")
        metrics |= outcome.estimate(macro_f1).named(f"{protocol}_f1")
    return metrics


def held_out_scores(material: TrainingData, setup: Setup, folds: Sequence[Split]) -> list[Floats]:
    """For each fold, its test clips' scores from a model fitted on its training clips."""
    return list(parallel_map(_score_fold, folds, setup, material.examples(setup)))


def _score_fold(fold: Split, setup: Setup, examples: Examples) -> Floats:
    if len(set(examples.labels[fold.train])) < 2:
        return np.zeros((len(fold.test), examples.words))
    return score_rows(examples.fit(setup, fold.train), examples.matrix[fold.test], examples.words)


def _by_setup(
    material: TrainingData, wanted: Sequence[tuple[Settings, OuterFold]]
) -> Iterator[tuple[Setup, list[OuterFold]]]:
    for key in sorted({fingerprint(settings) for settings, _ in wanted}):
        group = [(settings, n) for settings, n in wanted if fingerprint(settings) == key]
        yield material.setup(group[0][0]), [member for _, member in group]
