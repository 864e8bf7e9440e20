"""Nothing is chosen or fitted on the clips that score it."""

from dataclasses import replace

import numpy as np

from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.generated import EVERYDAY, augment_corpus
from wordprint.training.cross_validation import cross_validate, nested_folds, tune
from wordprint.training.data import TrainingData
from wordprint.training.search import Search

SEARCH = Search("s", {"family": "cepstra", "coefficients": [2, 8], "steps": [1, 4], "C": [0.01, 5]})


def test_a_split_chooses_the_same_whatever_its_test_clips_say(corpus):
    outer = splits.cross_validation(corpus)
    wrong = {"aia": "ou", "ou": "esi", "esi": "aia"}
    spoilt = Corpus(
        corpus.folder,
        [
            replace(i, word=wrong[i.word]) if row in outer[0].test else i
            for row, i in enumerate(corpus.items)
        ],
    )
    scores = []
    for each in corpus, spoilt:
        outer_folds = nested_folds(each, outer, clips=1000)
        trials = tune([SEARCH], TrainingData(each), outer_folds, seed=0)
        scores.append([[member.score(trial) for trial in trials] for member in outer_folds[:2]])
    assert scores[0][0] == scores[1][0]
    assert scores[0][1] != scores[1][1]


def test_random_labels_score_at_chance_even_with_copies(corpus, project):
    words = np.random.default_rng(0).permutation(corpus.words).tolist()
    shuffled = Corpus(
        corpus.folder,
        [replace(i, word=w, speaker="") for i, w in zip(corpus.items, words, strict=True)],
    )
    # Copies that differ only in band are near twins, which would give their source away.
    copies = augment_corpus(
        shuffled, project / "copies", copies=3, limit=999, chances={"telephone": 1}, seed=0
    )
    data, outer_folds = (
        TrainingData(shuffled, copies),
        nested_folds(shuffled, splits.cross_validation(shuffled), clips=1000),
    )
    search = Search("s", {"family": "cepstra", "band_hz": 3000, "augmented": True, "C": [10, 1000]})
    (held,) = cross_validate(data, tune([search], data, outer_folds, seed=0), outer_folds).values()
    assert held.estimate().clips == len(corpus)
    assert held.estimate().value < 0.55


def test_a_search_analyses_each_clip_once(corpus, project):
    data = TrainingData(
        corpus, augment_corpus(corpus, project / "c", copies=1, limit=99, chances=EVERYDAY, seed=0)
    )
    search = Search(
        "s",
        {
            "family": "encoder",
            "layer": [2, 4],
            "pooling": ["mean", "trend"],
            "augmented": [False, True],
        },
    )
    tune(
        [search],
        data,
        nested_folds(corpus, splits.cross_validation(corpus), clips=1000)[-1:],
        seed=0,
    )
    assert len(list((project / ".wordprint/features").iterdir())) == len(data.parts)
