"""The protocols: which clips train and which score, and the folds that choose among settings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.base.arrays import Ints
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.listing import recording_of

UNSEEN, HOLDOUT, OFFICIAL, FINAL = "unseen_speaker", "holdout", "official", "final"
HELD_OUT = "held_out_clip"  # stands in for UNSEEN where the speakers cannot be told apart

_FOLDS = 5
_LEAVE_ONE_OUT = 8  # with no more speakers than this, each is a fold


@dataclass(frozen=True)
class Split:
    """Rows of a corpus to train on and to score. The final split trains on all and scores none."""

    protocol: str
    index: int
    train: Ints
    test: Ints

    @property
    def name(self) -> str:
        return (
            self.protocol if self.protocol in (OFFICIAL, FINAL) else f"{self.protocol}_{self.index}"
        )


def final_split(corpus: Corpus) -> Split:
    return Split(FINAL, 0, np.arange(len(corpus)), np.arange(0))


def cross_validation(
    corpus: Corpus, rows: Ints | None = None, *, folds: int = _FOLDS
) -> list[Split]:
    """Folds of `rows` by speaker where that leaves every word to train on, else by clip."""
    rows = np.arange(len(corpus)) if rows is None else rows
    return _by_speaker(corpus, rows, folds) or by_clip(corpus, rows, folds)


def by_clip(corpus: Corpus, rows: Ints, folds: int) -> list[Split]:
    """Folds that share out each word's clips evenly, and keep those of one recording together."""
    order = np.random.default_rng(0).permutation(rows)
    order = order[np.lexsort((~corpus.spoken[order], corpus.words[order]))]
    return _splits(HELD_OUT, order, _recordings(corpus, order) % folds)


def holdouts(corpus: Corpus, *, speakers: Sequence[str] = (), seeds: int = 5) -> list[Split]:
    """The block report's setting: a stratified 75/25 split, of some speakers' clips or of all."""
    named = np.flatnonzero(np.isin(corpus.speakers, speakers))
    rows = named if len(named) else np.arange(len(corpus))
    return [Split(HOLDOUT, seed, *stratified(corpus, rows, 0.25, seed)) for seed in range(seeds)]


def official(corpus: Corpus, *, takes: int) -> list[Split]:
    """Clips whose names end in a number under `takes` score. No split if none or all do."""
    numbers = (re.search(r"\d+$", Path(recording_of(item.path)).stem) for item in corpus.items)
    scored = np.array([bool(number and int(number[0]) < takes) for number in numbers])
    if scored.all() or not scored.any():
        return []
    return [Split(OFFICIAL, 0, np.flatnonzero(~scored), np.flatnonzero(scored))]


def stratified(corpus: Corpus, rows: Ints, share: float, seed: int) -> tuple[Ints, Ints]:
    """Set aside a seeded `share` of each word's rows: at least one, and never its only one."""
    order = np.random.default_rng(seed).permutation(rows)
    aside = np.zeros(len(order), bool)
    for word in np.unique(corpus.words[order]):
        places = np.flatnonzero(corpus.words[order] == word)
        aside[places[: min(max(round(share * len(places)), 1), len(places) - 1)]] = True
    return np.sort(order[~aside]), np.sort(order[aside])


def at_most(corpus: Corpus, rows: Ints, count: int) -> Ints:
    """About `count` of the rows, with the words in proportion."""
    return rows if len(rows) <= count else stratified(corpus, rows, count / len(rows), 0)[1]


def _recordings(corpus: Corpus, rows: Ints) -> Ints:
    """Number the rows' recordings. A word that has only one could not be scored unless split."""
    items = [corpus.items[row] for row in rows]
    sources = Counter(word for word, _ in {(i.word, recording_of(i.path)) for i in items})
    numbers: dict[str | int, int] = {}
    keys = (
        source if (source := recording_of(item.path)) != item.path and sources[item.word] > 1 else n
        for n, item in enumerate(items)
    )
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def _by_speaker(corpus: Corpus, rows: Ints, folds: int) -> list[Split]:
    """A clip without a speaker could be anyone's, so it can lie on neither side."""
    named = rows[corpus.speakers[rows] != ""]
    speakers, who, sizes = np.unique(
        corpus.speakers[named], return_inverse=True, return_counts=True
    )
    if len(speakers) < 2 or len(named) < 0.8 * len(rows):
        return []
    count = len(speakers) if folds == _FOLDS and len(speakers) <= _LEAVE_ONE_OUT else folds
    fold_of, filled = np.zeros(len(speakers), int), np.zeros(min(count, len(speakers)))
    for speaker in np.argsort(-sizes, kind="stable"):
        fold_of[speaker] = filled.argmin()
        filled[fold_of[speaker]] += sizes[speaker]
    splits = _splits(UNSEEN, named, fold_of[who])
    taught = sum(np.isin(corpus.words[s.test], corpus.words[s.train]).sum() for s in splits)
    least = min(len(set(corpus.words[named])), 2)
    trainable = all(
        len(set(corpus.words[s.train[corpus.spoken[s.train]]])) >= least for s in splits
    )
    return splits if trainable and taught >= 0.8 * len(named) else []


def _splits(protocol: str, rows: Ints, fold_of: Ints) -> list[Split]:
    return [
        Split(protocol, index, np.sort(rows[fold_of != index]), np.sort(rows[fold_of == index]))
        for index in range(int(fold_of.max()) + 1)
    ]
