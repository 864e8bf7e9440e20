"""Score a finished recogniser on labelled clips, of its own words and of others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Bools, Ints, Matrix
from wordprint.base.labels import label_key
from wordprint.datasets.corpus import Corpus
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Decisions, Recogniser
from wordprint.training.feature_cache import extract_clips
from wordprint.training.metrics import NO_WORD, calibration_error, macro_f1


@dataclass(frozen=True)
class Evaluated:
    """A clip in which no speech is found is neither named rightly nor accepted."""

    clips: Corpus
    truth: Ints  # -1 for a word that the model was not taught
    decisions: Decisions

    @property
    def closest(self) -> Ints:
        return np.where(self.clips.spoken, self.decisions.closest, NO_WORD)

    @property
    def accepted(self) -> Bools:
        return self.decisions.accepted & self.clips.spoken

    @property
    def right(self) -> Bools:
        return (self.decisions.closest == self.truth) & self.clips.spoken

    def estimates(self) -> dict[str, Estimate]:
        """The accuracies and `f1` go by the closest word; the others are with rejection on."""
        taught, figures = self.truth >= 0, {}
        if taught.any():
            truth, right = self.truth[taught], self.right[taught]
            figures["balanced_accuracy"] = Estimate.balanced(right, truth)
            figures["accuracy"] = Estimate.share(right)
            figures["f1"] = Estimate(macro_f1(truth, self.closest[taught]), len(truth))
            figures["right_and_accepted"] = Estimate.share(right & self.accepted[taught])
            figures["false_reject"] = Estimate.share(~self.accepted[taught])
        if not taught.all():
            figures["false_accept"] = Estimate.share(self.accepted[~taught])
        return figures

    def calibration_error(self) -> float:
        taught = (self.truth >= 0) & self.clips.spoken
        return calibration_error(self.decisions.confidence[taught], self.right[taught])


def score(
    recogniser: Recogniser,
    corpus: Corpus,
    synonyms: Mapping[str, str] | None = None,
    matrix: Matrix = None,
) -> Evaluated:
    """`synonyms` gives the model's spelling of words that the corpus spells otherwise.

    `matrix` holds the clips' features, where the caller has them already.
    """
    places = {label_key(word): place for place, word in enumerate(recogniser.words)}
    words = ((synonyms or {}).get(word, word) for word in corpus.words.tolist())
    truth = np.array([places.get(label_key(word), -1) for word in words])
    if matrix is None:
        matrix = extract_clips(recogniser.setup.family, corpus, local=True)
    return Evaluated(corpus, truth, recogniser.decide(matrix))
