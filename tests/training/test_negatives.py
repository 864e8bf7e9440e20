"""A false alarm that is given as a negative stays away, wherever it falls in a later stream."""

from dataclasses import replace

import numpy as np
import pytest

import wordprint
from tests.voices import RATE, WORDS, say, write_wav
from wordprint.audio import synthesis
from wordprint.datasets.listing import UNKNOWN, Entry
from wordprint.training.negatives import mine

PHRASE, NEAR = "hey kettle", "hey cattle"


def said(text, take, seed=0):
    """In a quiet room, at a position that the seed picks."""
    rng = np.random.default_rng(seed)
    samples = np.pad(synthesis.speak(text, synthesis.VOICES[1], take), rng.integers(RATE, 2 * RATE))
    return 0.5 * samples + rng.normal(0, 3e-4, len(samples)), RATE


def heard(model, text, take):
    return list(wordprint.listen([said(text, take, seed) for seed in range(8)], model=model))


@pytest.mark.slow
def test_a_near_phrase_in_the_same_voice_is_refused_at_every_position(project):
    for take in range(5):
        write_wav(project / f"clips/kettle/anna_{take}.wav", said(PHRASE, take)[0])
    wordprint.train("clips", name="before")
    alarms = heard("before", NEAR, 0)
    assert len(alarms) == 8
    wordprint.train("clips", name="after", negatives=(alarms[0].samples, RATE))
    assert (len(heard("after", NEAR, 0)), len(heard("after", PHRASE, 6))) == (0, 8)


def test_a_clip_that_listening_passes_by_is_still_learnt(listening_model):
    detector = wordprint.load(listening_model).detector
    asleep = replace(detector, keywords=[replace(k, wake=2) for k in detector.keywords])
    entries = [Entry(word, UNKNOWN, "", (say(word), RATE)) for word in (WORDS[0], "ss")]
    (found,) = mine(asleep, entries).found
    assert (found.path, found.aligned) == (WORDS[0], {})
    assert 0 in {asleep.keywords[place].word for place in found.typical}
