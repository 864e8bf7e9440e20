"""Nothing is chosen or fitted on the clips that score it."""

from dataclasses import replace

import numpy as np

from wordprint.corpus import splits
from wordprint.corpus.derived import EVERYDAY, make_copies
from wordprint.corpus.store import Corpus
from wordprint.learning.material import Material
from wordprint.learning.nested import Assessor, nest, tune
from wordprint.learning.setup import Search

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
        nests = nest(each, outer, clips=1000)
        trials = tune(SEARCH, Material(each), nests, seed=0)
        scores.append([[member.score(trial) for trial in trials] for member in nests[:2]])
    assert scores[0][0] == scores[1][0]
    assert scores[0][1] != scores[1][1]


def test_random_labels_score_at_chance_even_with_copies(corpus, project):
    words = np.random.default_rng(0).permutation(corpus.words).tolist()
    shuffled = Corpus(
        corpus.folder,
        [replace(i, word=w, speaker="") for i, w in zip(corpus.items, words, strict=True)],
    )
    # Copies that differ only in band are near twins, which would give their source away.
    copies = make_copies(
        shuffled, project / "copies", copies=3, limit=999, chances={"telephone": 1}, seed=0
    )
    material, nests = (
        Material(shuffled, copies),
        nest(shuffled, splits.cross_validation(shuffled), clips=1000),
    )
    search = Search("s", {"family": "cepstra", "band_hz": 3000, "augmented": True, "C": [10, 1000]})
    (held,) = Assessor(material).assess(tune(search, material, nests, seed=0), nests).values()
    assert held.estimate().clips == len(corpus)
    assert held.estimate().value < 0.55


def test_a_search_analyses_each_clip_once(corpus, project):
    material = Material(
        corpus, make_copies(corpus, project / "c", copies=1, limit=99, chances=EVERYDAY, seed=0)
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
    tune(search, material, nest(corpus, splits.cross_validation(corpus), clips=1000)[-1:], seed=0)
    assert len(list((project / ".wordprint/features").iterdir())) == len(material.parts)
