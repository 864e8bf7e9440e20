from dataclasses import replace

import numpy as np

from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus


def test_no_speaker_lies_on_both_sides_and_every_clip_scores_once(corpus):
    folds = splits.cross_validation(corpus)
    assert [fold.protocol for fold in folds] == [splits.UNSEEN] * 4
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(corpus)))
    assert not any(set(corpus.speakers[f.train]) & set(corpus.speakers[f.test]) for f in folds)


def test_many_speakers_make_five_folds(corpus):
    crowd = Corpus(
        corpus.folder,
        [replace(item, speaker=str(row % 12)) for row, item in enumerate(corpus.items)],
    )
    assert len(splits.cross_validation(crowd)) == 5


def test_without_speakers_the_folds_say_so_and_share_out_each_word(corpus):
    for speaker in (lambda item: ""), (lambda item: "solo"), (lambda item: item.word):
        folds = splits.cross_validation(
            Corpus(corpus.folder, [replace(i, speaker=speaker(i)) for i in corpus.items])
        )
        assert {fold.protocol for fold in folds} == {splits.HELD_OUT}
        assert all(len(set(corpus.words[fold.test])) == 3 for fold in folds)


def test_a_holdout_is_a_stratified_quarter_of_the_named_speakers(corpus):
    first, second, *_ = splits.holdouts(corpus, speakers=["anna", "bo", "cem", "nobody"])
    assert set(corpus.speakers[np.r_[first.train, first.test]]) == {"anna", "bo", "cem"}
    assert list(np.unique(corpus.words[first.test], return_counts=True)[1]) == [2, 2, 2]
    assert not set(first.train) & set(first.test)
    assert set(first.test) != set(second.test)


def test_the_official_split_goes_by_take(corpus):
    (split,) = splits.official(corpus, takes=1)
    assert {corpus.items[row].path[-5] for row in split.test} == {"0"}
    assert splits.official(corpus, takes=9) == []
