"""The gate on what a listener hears. Most versions are one model with its thresholds moved."""

from dataclasses import replace

import pytest

import wordprint
from tests.voices import RATE, WORDS, talk, write_corpus
from wordprint.api.comparisons import compare_listening, unheard_negatives
from wordprint.inference.storage import load_model


@pytest.fixture(scope="module")
def model(listening_model):
    return load_model(listening_model)


def moved(model, by=0.0, **changes):
    keywords = [replace(k, threshold=k.threshold + by) for k in model.detector.keywords]
    return replace(model, detector=replace(model.detector, keywords=keywords, **changes))


def faults(pair, clips=None, negatives=()):
    found = compare_listening(pair, clips, unheard_negatives(pair, negatives))
    return [comparison.measure for comparison in found if comparison.worse]


def test_a_deaf_version_is_worse(model, corpus):
    assert faults([model, moved(model, 9)], corpus.take(range(0, 36, 4))) == ["listening_missed"]
    assert faults([model, replace(model, detector=None)]) == ["listens"]


def test_more_false_alarms_are_worse(model):
    alarming = [(talk(*WORDS * 3)[0], RATE)]  # the words themselves, as if they were none
    assert faults([moved(model, 9), model], negatives=alarming) == ["false_alarms_per_hour"]
    assert faults([model, model], negatives=alarming) == []


def test_a_higher_budget_is_worse_where_nothing_measures_it(model):
    assert faults([model, moved(model, false_alarms=50)]) == ["false_alarm_budget"]
    assert faults([moved(model, false_alarms=50), model]) == []


@pytest.mark.slow
def test_promote_refuses_a_version_that_fires_on_the_negatives(project):
    """The second version is also taught the word that the negatives hold."""
    taught, other = WORDS[:2]
    for words in [taught], [taught, other]:
        folder = write_corpus(project / "-".join(words), words=words, takes=[0])
        wordprint.train(folder, name="x", trials=1)
    held_out = write_corpus(project / "held-out", words=[taught], takes=[7, 8])
    with pytest.raises(wordprint.WordprintError, match="raises more false alarms an hour"):
        wordprint.promote("x", 2, on=held_out, negatives=[(talk(*[other] * 8)[0], RATE)])
    assert other not in wordprint.load("x").words
