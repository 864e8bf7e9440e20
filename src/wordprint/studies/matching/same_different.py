"""Same or different: every pair of clips by different speakers, ranked by likeness."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score

from wordprint.base.arrays import Bools, Floats, Ints
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.matching.compare import similarities
from wordprint.matching.frames import MARGIN
from wordprint.studies.matching.methods import Method

_MAX_CLIPS = 2000  # two million pairs
_GROUPS = 5  # left out in turn for the interval


@dataclass(frozen=True)
class Pairs:
    pairs: Ints
    scores: Floats
    same: Bools

    @property
    def average_precision(self) -> float:
        return float(average_precision_score(self.same, self.scores))

    def metrics(self) -> dict[str, float]:
        """The interval is a jackknife over groups of clips, as pairs share their clips."""
        outside = ((self.pairs % _GROUPS != group).all(axis=1) for group in range(_GROUPS))
        parts = [
            average_precision_score(self.same[k], self.scores[k])
            for k in outside
            if self.same[k].any()
        ]
        value, margin = self.average_precision, 2.78 * np.std(parts or [0]) * np.sqrt(_GROUPS - 1)
        return {
            "average_precision": value,
            "average_precision_low": max(value - margin, 0),
            "average_precision_high": min(value + margin, 1),
            "clips": len(np.unique(self.pairs)),
            "pairs": len(self.pairs),
        }

    def error_rates(self, threshold: float) -> dict[str, float]:
        said = self.scores > threshold
        return {
            "missed": float((~said[self.same]).mean()),
            "false_alarms": float(said[~self.same].mean()),
        }


def score_pairs(corpus: Corpus, method: Method) -> Pairs:
    """With no word said by two known speakers, every pair counts."""
    corpus = corpus.take(splits.at_most(corpus, np.arange(len(corpus)), _MAX_CLIPS))
    words, speakers = (
        np.unique(labels, return_inverse=True)[1] for labels in (corpus.words, corpus.speakers)
    )
    pairs = np.transpose(np.triu_indices(len(corpus), 1))
    same = np.equal(*words[pairs].T)
    if same[strangers := np.not_equal(*speakers[pairs].T)].any():
        pairs, same = pairs[strangers], same[strangers]
    frames = list(
        parallel_map(lambda row: method.word(corpus[row], MARGIN), range(len(corpus)), local=True)
    )
    return Pairs(pairs, similarities(frames, pairs, method.steps), same)
