"""What a recogniser learns from: the clips, and their features under one setup."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from wordprint.base.arrays import Bools, Floats, Ints, Matrix, Strings
from wordprint.base.files import fingerprint
from wordprint.base.space import Value
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.listing import Entry
from wordprint.features import Encoder
from wordprint.inference.classifiers.classifier import UNTRAINED
from wordprint.inference.setup import Setup
from wordprint.training.classifiers import fit_classifier
from wordprint.training.feature_cache import FeatureCache, join
from wordprint.training.statistics import ClassStats
from wordprint.training.warping import fit_warping

MAX_WHITENED = 4608  # features; a wider covariance costs too much to estimate or store
_RECENT_BYTES = 2**28  # of other setups' features, kept because trials come back to them


@dataclass(frozen=True)
class Examples:
    """Rows of features. The first belong to the recordings, and only those are ever scored."""

    matrix: Matrix
    labels: Ints
    origins: Strings  # "corpus", "copies" or "typed"
    sources: Ints  # the recording that a row is, or is a copy of
    spoken: Bools
    words: int
    background: ClassStats | None

    def fit(self, setup: Setup, clips: Ints) -> Setup:
        """A fitted setup, from some recordings, their copies if it asks, and the typed words."""
        wanted = np.isin(self.sources, clips) & (setup.augmented | (self.origins != "copies"))
        rows = np.flatnonzero((wanted | (self.origins == "typed")) & self.spoken)
        family, warping = replace(setup.family), setup.warping
        if warping and isinstance(family, Encoder):
            warping = fit_warping(warping, family, self.matrix, rows, self.labels[rows])
            matrix = family.project(self.matrix)[rows]  # which spares copying the sketches
        else:
            matrix = self.matrix[rows]
            matrix = family.learn(matrix).project(matrix)
        classifier = fit_classifier(setup.classifier, matrix, self.labels[rows], self.background)
        return replace(setup, family=family, classifier=classifier, warping=warping)

    def scores(self, fitted: Setup, clips: Ints) -> Floats:
        """(clips, words). No word is likely for a clip in which no speech was found."""
        return np.where(
            self.spoken[clips, None], fitted.scores(self.matrix[clips], self.words), UNTRAINED
        )

    def __sizeof__(self) -> int:
        """By this, joblib sees that it is worth sending to a cluster once, not with each task."""
        return int(self.matrix.data.nbytes)


@dataclass
class TrainingData:
    corpus: Corpus
    copies: Corpus | None = None  # augmented clips, each of which stays in its source's fold
    typed: Corpus | None = None  # synthetic clips of the taught words; trained on, never scored
    background: Corpus | None = None  # synthetic clips of other words
    cache: FeatureCache = field(default_factory=FeatureCache)
    negatives: Sequence[Entry] = ()  # recordings of any length that hold no taught word
    background_cache: FeatureCache | None = None  # one that projects share, in place of `cache`

    predictions: dict[str, Ints] = field(default_factory=dict, repr=False, init=False)  # of folds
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
        return Setup.parse({"band_hz": self.corpus.band_hz, **settings})

    def examples(self, setup: Setup) -> Examples:
        key = fingerprint(setup.family.name, setup.family.get_params())
        found = self._recent.pop(key, None) or self._examples(setup)
        while sum(map(sys.getsizeof, self._recent.values())) > _RECENT_BYTES:
            del self._recent[next(iter(self._recent))]
        self._recent[key] = found
        return found

    def _examples(self, setup: Setup) -> Examples:
        parts = {name: part for name, part in self.parts.items() if name != "background"}
        matrix = join([self.cache.extract(setup.family, part) for part in parts.values()])
        background = None
        if self.background and can_whiten(setup, matrix):
            cache = self.background_cache or self.cache
            others = pooled(setup, cache.extract(setup.family, self.background))
            background = ClassStats.measure(
                others, np.unique(self.background.words, return_inverse=True)[1]
            )
        own, *made = parts.values()
        return Examples(
            matrix,
            np.searchsorted(self.words, np.concatenate([part.words for part in parts.values()])),
            np.repeat(list(parts), list(map(len, parts.values()))),
            np.concatenate([np.arange(len(own)), *(part.sources for part in made)]),
            np.concatenate([part.spoken for part in parts.values()]),
            len(self.words),
            background,
        )


def pooled(setup: Setup, matrix: Matrix) -> Matrix:
    """The rows without their sketches."""
    return setup.family.project(matrix) if setup.warping else matrix


def can_whiten(setup: Setup, matrix: Matrix) -> bool:
    return isinstance(matrix, np.ndarray) and pooled(setup, matrix).shape[1] <= MAX_WHITENED
