"""Score a finished recogniser on labelled clips, of its own words and of others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Bools, Ints, Matrix
from wordprint.corpus.listing import same_label
from wordprint.corpus.store import Corpus
from wordprint.learning.extraction import extract_clips
from wordprint.learning.metrics import Estimate, calibration_error, macro_f1
from wordprint.learning.recogniser import Recogniser, Verdicts


@dataclass(frozen=True)
class Scored:
    """A clip in which no speech is found is neither named rightly nor accepted."""

    truth: Ints  # -1 for a word that the model was not taught
    spoken: Bools
    verdicts: Verdicts

    @property
    def right(self) -> Bools:
        return (self.verdicts.closest == self.truth) & self.spoken

    def estimates(self) -> dict[str, Estimate]:
        """`accuracy` and `f1` go by the closest word; the others are with rejection on."""
        taught, accepted = self.truth >= 0, self.verdicts.accepted & self.spoken
        figures = {}
        if taught.any():
            f1 = macro_f1(self.truth[taught], self.verdicts.closest[taught])
            figures["accuracy"] = Estimate.share(self.right[taught])
            figures["f1"] = Estimate(f1, int(taught.sum()))
            figures["right_and_accepted"] = Estimate.share((self.right & accepted)[taught])
            figures["false_reject"] = Estimate.share(~accepted[taught])
        if not taught.all():
            figures["false_accept"] = Estimate.share(accepted[~taught])
        return figures

    def calibration_error(self) -> float:
        taught = (self.truth >= 0) & self.spoken
        return calibration_error(self.verdicts.confidence[taught], self.right[taught])


def score(
    recogniser: Recogniser,
    corpus: Corpus,
    synonyms: Mapping[str, str] | None = None,
    matrix: Matrix = None,
) -> Scored:
    """`synonyms` gives the model's spelling of words that the corpus spells otherwise.

    `matrix` holds the clips' features, where the caller has them already.
    """
    places = {same_label(word): place for place, word in enumerate(recogniser.words)}
    words = ((synonyms or {}).get(word, word) for word in corpus.words.tolist())
    truth = np.array([places.get(same_label(word), -1) for word in words])
    spoken = np.array([item.end > item.start for item in corpus.items])
    if matrix is None:
        matrix = extract_clips(recogniser.setup.family, corpus, here=True)
    return Scored(truth, spoken, recogniser.judge(matrix))
