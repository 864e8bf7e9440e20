"""Score a finished recogniser on labelled clips, of its own words and of others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Bools, Ints, Matrix
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.listing import label_key
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Decisions, Recogniser
from wordprint.training.feature_cache import extract_clips
from wordprint.training.metrics import calibration_error, macro_f1


@dataclass(frozen=True)
class Evaluated:
    """A clip in which no speech is found is neither named rightly nor accepted."""

    truth: Ints  # -1 for a word that the model was not taught
    spoken: Bools
    decisions: Decisions

    @property
    def right(self) -> Bools:
        return (self.decisions.closest == self.truth) & self.spoken

    def estimates(self) -> dict[str, Estimate]:
        """`accuracy` and `f1` go by the closest word; the others are with rejection on."""
        taught, accepted = self.truth >= 0, self.decisions.accepted & self.spoken
        figures = {}
        if taught.any():
            f1 = macro_f1(self.truth[taught], self.decisions.closest[taught])
            figures["accuracy"] = Estimate.share(self.right[taught])
            figures["f1"] = Estimate(f1, int(taught.sum()))
            figures["right_and_accepted"] = Estimate.share((self.right & accepted)[taught])
            figures["false_reject"] = Estimate.share(~accepted[taught])
        if not taught.all():
            figures["false_accept"] = Estimate.share(accepted[~taught])
        return figures

    def calibration_error(self) -> float:
        taught = (self.truth >= 0) & self.spoken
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
    spoken = np.array([item.end > item.start for item in corpus.items])
    if matrix is None:
        matrix = extract_clips(recogniser.setup.family, corpus, local=True)
    return Evaluated(truth, spoken, recogniser.decide(matrix))
