"""The report's procedure, and a joint search beyond it, repeated inside every split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.splits import HOLDOUT, Split
from wordprint.studies.searches import BLOCK_CLASSIFIERS
from wordprint.training.cross_validation import OuterFold, nested_folds, tune
from wordprint.training.data import TrainingData
from wordprint.training.metrics import macro_f1
from wordprint.training.recipe import Recipe
from wordprint.training.search import Search
from wordprint.training.train import Trained, train_recogniser
from wordprint.training.tuning import SCORE, Trial

MIN_CLIPS = 6  # of each word: a quarter scores, and a fifth of the rest validates

_DEVELOPMENT = 1500  # clips that choose the settings, as in the report
_OTHER_DEVELOPMENT = 400  # under the protocols that it lacks, as the sweep's forests are slow
# A fifth of those is too few to validate on: one clip, which rounding can turn, would choose n.
_OTHER_VALIDATION = 1200


@dataclass(frozen=True)
class BlockStudy:
    data: TrainingData
    outer: list[Split]
    seed: int

    def sweep(self, searches: Sequence[Search]) -> list[Trial]:
        """Each n with a default forest and a default SVM."""
        return self._tune(searches, self._eighty_twenty(0))

    def table(self, searches: Sequence[Search], sweep: Sequence[Trial]) -> list[Trial]:
        """Table I, at each split's own n, on another 80/20 division."""
        return self._tune(searches, self._at_chosen_n(sweep))

    def joint(self, search: Search) -> list[Trial]:
        return self._tune([search], self._folds())

    def fit_best(
        self, sweep: Sequence[Trial], table: Sequence[Trial], joint: Sequence[Trial], naive: Search
    ) -> dict[str, Trained]:
        """Refit and score each method, and fit its final model."""
        plain = self._eighty_twenty(0)
        methods = {
            **{c: (of_classifier(table, c), self._at_chosen_n(sweep)) for c in BLOCK_CLASSIFIERS},
            "joint": (list(joint), self._folds()),
            "naive": (self._tune([naive], plain), plain),
        }
        trained = {
            name: train_recogniser(
                self.data, Recipe(false_accept=None), outer_folds, trials, folds=2
            )
            for name, (trials, outer_folds) in methods.items()
        }
        for name in BLOCK_CLASSIFIERS:
            trained[name] = replace(trained[name], trials=of_classifier([*sweep, *table], name))
        return trained

    def best(self, trained: dict[str, Trained]) -> str:
        """The method whose final setup does best on one set of folds, the joint search's."""
        last = self._folds()[-1:]
        finalists = {
            name: Search(name, trained[name].recogniser.setup.settings) for name in trained
        }
        return max(trained, key=lambda name: self._tune([finalists[name]], last)[0].metrics[SCORE])

    def _tune(self, searches: Sequence[Search], outer_folds: Sequence[OuterFold]) -> list[Trial]:
        return tune(searches, self.data, outer_folds, seed=self.seed, metric=macro_f1)

    def _folds(self) -> list[OuterFold]:
        return nested_folds(self.data.corpus, self.outer, clips=_DEVELOPMENT)

    def _eighty_twenty(self, draw: int) -> list[OuterFold]:
        """The final models choose on the first holdout's development set, as the report's do."""
        corpus, outer_folds = self.data.corpus, []
        for split in self.outer:
            size = _DEVELOPMENT if split.protocol == HOLDOUT else _OTHER_DEVELOPMENT
            rows = splits.at_most(corpus, split.train, size)
            train, test = splits.stratified(corpus, rows, 0.2, 2 * self.seed + draw + 100)
            if split.protocol != HOLDOUT:
                test = splits.at_most(corpus, np.setdiff1d(split.train, train), _OTHER_VALIDATION)
            outer_folds.append(OuterFold(split, [Split("validation", draw, train, test)]))
        first = next(outer for outer in outer_folds if outer.split.protocol == HOLDOUT)
        return [*outer_folds, OuterFold(splits.final_split(corpus), first.folds)]

    def _at_chosen_n(self, sweep: Sequence[Trial]) -> list[OuterFold]:
        return [replace(n, settled={"n_rho": choose_n(n, sweep)}) for n in self._eighty_twenty(1)]


def choose_n(outer: OuterFold, sweep: Sequence[Trial]) -> int:
    """The report wants one n that suits both classifiers: here, the best mean of the two."""
    totals: dict[int, float] = {}
    for trial in sweep:
        totals[n_of(trial)] = totals.get(n_of(trial), 0) + outer.score(trial)
    return max(totals, key=totals.__getitem__)


def n_of(trial: Trial) -> int:
    return int(str(trial.settings["n_rho"]))


def of_classifier(trials: Sequence[Trial], name: str) -> list[Trial]:
    return [trial for trial in trials if trial.settings["classifier"] == name]


def too_small(corpus: Corpus) -> str | None:
    """Why the study cannot run on this corpus, if it cannot."""
    count, word = min(
        (int((corpus.words == word).sum()), word) for word in set(corpus.words.tolist())
    )
    if count < MIN_CLIPS:
        return f"{word!r} has {count} clips, and the block study needs {MIN_CLIPS} of each word"
    return None
