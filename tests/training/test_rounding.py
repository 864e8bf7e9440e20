"""Processors round differently. Samples that differ by as little must give the same results."""

import numpy as np
import pytest

from wordprint.audio.clip import Clip
from wordprint.audio.vad import find_speech
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.features import FAMILIES, KMeansMfcc, Raw
from wordprint.features.blocks import block_statistics
from wordprint.studies import searches
from wordprint.studies.blocks.study import BlockStudy, choose_n
from wordprint.studies.pairs.study import PairStudy, best
from wordprint.training.cross_validation import nested_folds, tune
from wordprint.training.data import TrainingData
from wordprint.training.search import Search


class Disturbed(Corpus):
    """Every sample is off by about float32's last bit at full scale."""

    def __getitem__(self, row):
        clip = super().__getitem__(row)
        noise = np.random.default_rng(row).normal(0, 6e-8, len(clip.samples))
        samples = (clip.samples + noise).astype(np.float32)
        return Clip(samples, *find_speech(samples))

    def take(self, rows):
        return Disturbed(self.folder, super().take(rows).items)

    @property
    def fingerprint(self):
        return f"disturbed {Corpus(self.folder, self.items).fingerprint}"


@pytest.fixture
def both(corpus):
    return corpus, Disturbed(corpus.folder)


@pytest.mark.parametrize("name", FAMILIES)
def test_no_familys_features_jump(name, both):
    family = FAMILIES[name]()
    plain, disturbed = (family.extract(each[row] for row in range(0, 36, 5)) for each in both)
    moved, length = (np.sqrt((m * m).sum(axis=1)) for m in (plain - disturbed, plain))
    # The encoder multiplies in 8 bits, so any change at all moves it by that much rounding.
    # In a thresholded spectrogram, one faint cell of thousands may cross the threshold.
    assert max(moved / length) < (
        0.03 if name == "encoder" else 0.005 if isinstance(family, Raw) else 1e-4
    )


@pytest.mark.parametrize("sampling", ["position", "rank"])
def test_the_residue_of_silence_counts_for_nothing(sampling, corpus):
    family = KMeansMfcc(sampling=sampling)
    analysis = family.analyse(corpus[0])
    analysis[:20] = 0
    residue = np.random.default_rng(0).choice(np.float32([0, 1e-12, -2e-5]), analysis.shape)
    assert np.allclose(*map(family.summarise, (analysis, analysis + residue)), atol=1e-5)
    assert not block_statistics(np.full((30, 30), -41.7), 7, 7)[49:].any()


def choices_of_blocks(corpus):
    outer = splits.cross_validation(corpus) + splits.holdouts(corpus, seeds=1)
    study = BlockStudy(TrainingData(corpus), outer, 0)
    sweep = searches.sweep_searches({}, [1, 2, 14])
    trials = study.sweep(
        [Search(s.name, {**s.space, "trees": 20}) if "forest" in s.name else s for s in sweep]
    )
    return [choose_n(fold, trials) for fold in study._eighty_twenty(0)], [t.metrics for t in trials]


def choices_of_pairs(corpus):
    study = PairStudy(corpus, max_clips=12, selection_pairs=3, seed=0)
    trials = study.tune(searches.family_search("kmeans_mfcc", {"clusters": [2, 5, 16]}))
    return best(trials).settings, [trial.metrics for trial in trials]


def choices_of_recognisers(corpus):
    folds = nested_folds(corpus, splits.cross_validation(corpus))
    spaces = {"family": "encoder", "layer": [2, 4]}, {"family": "cepstra", "steps": [1, 6]}
    trials = tune([Search("s", space) for space in spaces], TrainingData(corpus), folds, seed=0)
    return [fold.choose(trials) for fold in folds]


@pytest.mark.parametrize("choices", [choices_of_blocks, choices_of_pairs, choices_of_recognisers])
def test_no_searchs_choice_flips(choices, both):
    assert choices(both[0]) == choices(both[1])
