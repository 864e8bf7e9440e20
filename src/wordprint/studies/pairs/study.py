"""The pair protocol: one 70/30 split of each word, tuning on training clips, then every pair."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.base.parallel import one_blas_thread
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.inference.setup import Settings, Setup
from wordprint.studies.pairs.solver import PairSolver
from wordprint.training.data import TrainingData
from wordprint.training.search import Search
from wordprint.training.tuning import SCORE, Trial, run_search

MIN_CLIPS = 5  # two to test, and one in each of the three folds that choose settings

_TEST_SHARE = 0.3
_FOLDS = 3


@dataclass(frozen=True)
class PairErrors:
    """Each pair's error rates, as symmetric (words, words) arrays with an empty diagonal."""

    words: list[str]
    clips: Ints  # of each word
    test_clips: int
    train: Floats
    test: Floats

    @property
    def by_pair(self) -> Floats:
        return self.test[np.triu_indices(len(self.words), 1)]

    @property
    def by_word(self) -> Floats:
        return self.test.sum(axis=1) / (len(self.words) - 1)

    @property
    def learning_rate(self) -> float:
        """The fall in a word's mean test error for each clip more; 0 where all have as many."""
        return float(-np.polyfit(self.clips, self.by_word, 1)[0]) if np.ptp(self.clips) else 0.0

    def metrics(self) -> dict[str, float]:
        """The interval takes each word's mean as one observation, as pairs share their words."""
        margin = 1.96 * 2 * self.by_word.std() / np.sqrt(len(self.words))
        figures = {
            "train_error": self.train.sum() / 2 / len(self.by_pair),
            "test_error": self.by_pair.mean(),
            "test_error_std": self.by_pair.std(),
            "test_error_low": max(self.by_pair.mean() - margin, 0),
            "test_error_high": min(self.by_pair.mean() + margin, 1),
            "learning_rate": self.learning_rate,
            "pairs": len(self.by_pair),
            "test_clips": self.test_clips,
        }
        return {name: round(float(value), 5) for name, value in figures.items()}


class PairStudy:
    def __init__(self, corpus: Corpus, *, max_clips: int, selection_pairs: int, seed: int) -> None:
        order = np.random.default_rng(seed).permutation(len(corpus))
        of_words = (
            order[corpus.words[order] == word][:max_clips] for word in np.unique(corpus.words)
        )
        rows = sorted(row for rows in of_words if len(rows) >= MIN_CLIPS for row in rows)
        self.data = TrainingData(corpus.take(rows))
        self._selection_pairs, self._seed = selection_pairs, seed
        self.train, self.test = splits.stratified(
            self.data.corpus, np.arange(len(rows)), _TEST_SHARE, seed
        )

    @property
    def too_small(self) -> str | None:
        if len(self.data.corpus) and len(self.data.words) >= 2:
            return None
        return f"the pair study needs two words with at least {MIN_CLIPS} clips each"

    def tune(self, search: Search, *, adaptive: bool = True) -> list[Trial]:
        """Cross-validate on the training clips of the pairs that have the most clips."""
        pairs = self._selection
        rows = self.train[np.isin(self.data.labels[self.train], pairs)]
        corpus, labels = self.data.corpus.take(rows), self.data.labels[rows]
        folds = splits.by_clip(corpus, np.arange(len(rows)), _FOLDS)

        def objective(settings: Settings) -> dict[str, float]:
            setup = self.data.setup(settings)
            solver = PairSolver(
                setup, self.data.cache.extract(setup.family, corpus), np.arange(len(rows))
            )
            with one_blas_thread():  # on matrices this small, a second thread only spins
                errors = [
                    _errors(solver, labels, pair, f.train, f.test) for pair in pairs for f in folds
                ]
            fitted, validated = np.mean(errors, axis=0).round(6).tolist()
            return {
                SCORE: 1 - validated,
                "selection/train_error": fitted,
                "selection/error": validated,
            }

        inputs = (
            corpus.fingerprint,
            self.data.corpus.band_hz,
            pairs,
        )
        trials = run_search(search, objective, inputs=inputs, seed=self._seed, adaptive=adaptive)
        return [
            Trial(t.search, t.number, self.data.setup(t.settings).settings, t.metrics)
            for t in trials
        ]

    def evaluate(self, setup: Setup, matrix: Matrix) -> PairErrors:
        """Every pair of words, from the features of all the study's clips."""
        labels, words = self.data.labels, self.data.words
        solver = PairSolver(setup, matrix, self.train)
        errors = np.zeros((2, len(words), len(words)))
        with one_blas_thread():
            for a, b in itertools.combinations(range(len(words)), 2):
                errors[:, a, b] = errors[:, b, a] = _errors(
                    solver, labels, (a, b), self.train, self.test
                )
        return PairErrors(words, np.bincount(labels), len(self.test), *errors)

    @cached_property
    def _selection(self) -> list[tuple[int, int]]:
        clips = np.bincount(self.data.labels)
        pairs = list(itertools.combinations(range(len(clips)), 2))
        shuffled = [
            pairs[place] for place in np.random.default_rng(self._seed).permutation(len(pairs))
        ]
        return sorted(shuffled, key=lambda pair: -clips[list(pair)].sum())[: self._selection_pairs]


def best(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.metrics[SCORE])


def _errors(
    solver: PairSolver, labels: Ints, pair: tuple[int, int], train: Ints, test: Ints
) -> list[float]:
    train, test = (
        rows[(labels[rows] == pair[0]) | (labels[rows] == pair[1])] for rows in (train, test)
    )
    rows = np.concatenate([train, test])
    wrong = (solver.decide(train, labels[train] == pair[1], rows) > 0) != (labels[rows] == pair[1])
    return [wrong[: len(train)].mean(), wrong[len(train) :].mean()]
