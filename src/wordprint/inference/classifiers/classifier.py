"""What every classifier is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wordprint.base.arrays import Floats, Matrix
from wordprint.base.component import Component

UNTRAINED = -1e4  # the score of a word that had no training clips


@dataclass(kw_only=True)
class Classifier(Component):
    """Scores each word for each row. `classes_` holds its words' places in the vocabulary."""

    sparse: ClassVar[bool] = False  # whether it takes the thresholded spectrograms

    def scores(self, matrix: Matrix, words: int) -> Floats:
        """(rows, words), higher for likelier words."""
        scores = np.full((matrix.shape[0], words), UNTRAINED)
        scores[:, self.classes_] = self._scores(matrix)
        return scores

    def verifier(self) -> Classifier:
        """The part of it whose scores say whether a clip is a taught word at all."""
        return self

    def _scores(self, matrix: Matrix) -> Floats:
        raise NotImplementedError

    if TYPE_CHECKING:

        def __getattr__(self, learned: str) -> Any: ...
        def __setattr__(self, learned: str, array: Any) -> None: ...
