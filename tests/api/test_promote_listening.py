"""The gate on what a listener hears. Versions are one model with its thresholds moved."""

from dataclasses import replace

import pytest

from tests.voices import RATE, WORDS, talk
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
