"""What a recogniser learns from: the clips, and their features under one setup."""

import dataclasses
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wordprint.base.arrays import Bools, Floats, Ints, Matrix
from wordprint.base.files import fingerprint
from wordprint.base.space import Value
from wordprint.datasets.corpus import Corpus
from wordprint.features import Family
from wordprint.inference.classifiers import Classifier
from wordprint.inference.classifiers.classifier import ClassStats
from wordprint.inference.setup import Setup
from wordprint.training.feature_cache import extract, join

MAX_WHITENED = 4608  # features; a wider covariance costs too much to estimate or store
_RECENT_BYTES = 2**28  # of other setups' features, kept because trials come back to them


@dataclass(frozen=True)
class Examples:
    """Rows of features. The first belong to the corpus's own clips, and only those are scored."""

    matrix: Matrix
    labels: Ints
    sources: Ints  # the clip that a row is or was made from; -1 for synthetic voices
    copied: Bools
    words: int
    background: ClassStats | None

    def fit(self, setup: Setup, clips: Ints) -> tuple[Family, Classifier]:
        """New estimators, fitted on some clips, the typed words and, if wanted, the copies.

        A copy of no clip is a synthetic voice's, and is used only if the clips teach its word.
        """
        taught = np.isin(self.labels, self.labels[clips])
        wanted = np.isin(self.sources, clips) | (self.sources < 0) & (taught | ~self.copied)
        wanted &= setup.augmented | ~self.copied
        matrix, labels = self.matrix[np.flatnonzero(wanted)], self.labels[wanted]
        family = dataclasses.replace(setup.family).learn(matrix)
        classifier = dataclasses.replace(setup.classifier)
        return family, classifier.fit(family.project(matrix), labels, self.background)

    def __sizeof__(self) -> int:
        """By this, joblib sees that it is worth sending to a cluster once, not with each task."""
        return int(self.matrix.data.nbytes)


@dataclass
class TrainingData:
    corpus: Corpus
    copies: Corpus | None = None  # augmented; each stays with its source
    typed: Corpus | None = None  # synthetic clips of the same words; always trained on
    background: Corpus | None = None  # other words

    _recent: dict[str, Examples] = field(default_factory=dict, repr=False, init=False)

    @property
    def parts(self) -> dict[str, Corpus]:
        named = {name: getattr(self, name) for name in ("corpus", "copies", "typed", "background")}
        return {name: part for name, part in named.items() if part}

    @cached_property
    def words(self) -> list[str]:
        return sorted(
            {word for part in (self.corpus, self.typed) if part for word in part.words.tolist()}
        )

    @cached_property
    def labels(self) -> Ints:
        return np.searchsorted(self.words, self.corpus.words)

    @property
    def fingerprint(self) -> str:
        return fingerprint({name: part.fingerprint for name, part in self.parts.items()})

    def setup(self, settings: Mapping[str, Value]) -> Setup:
        """A model hears only the band that its recordings had, unless it is told another."""
        return Setup.parse({"band_hz": max(self.corpus.band_hz, 2000), **settings})

    def examples(self, setup: Setup) -> Examples:
        key = fingerprint(setup.family.name, setup.family.get_params())
        found = self._recent.pop(key, None) or self._examples(setup)
        while sum(map(sys.getsizeof, self._recent.values())) > _RECENT_BYTES:
            del self._recent[next(iter(self._recent))]
        self._recent[key] = found
        return found

    def _examples(self, setup: Setup) -> Examples:
        parts = [p for p in (self.corpus, self.copies, self.typed) if p]
        matrix = join([extract(setup.family, part) for part in parts])
        labels = np.searchsorted(self.words, np.concatenate([part.words for part in parts]))
        sources = np.concatenate(
            [np.arange(len(self.corpus)), *(part.sources for part in parts[1:])]
        )
        background = None
        if self.background and can_whiten(matrix):
            others = np.unique(self.background.words, return_inverse=True)[1]
            background = ClassStats.measure(extract(setup.family, self.background), others)
        copied = np.concatenate([np.full(len(part), part is self.copies) for part in parts])
        return Examples(matrix, labels, sources, copied, len(self.words), background)


def can_whiten(matrix: Matrix) -> bool:
    return isinstance(matrix, np.ndarray) and matrix.shape[1] <= MAX_WHITENED


def score_rows(fitted: tuple[Family, Classifier], matrix: Matrix, words: int) -> Floats:
    family, classifier = fitted
    return classifier.scores(family.project(matrix), words)
