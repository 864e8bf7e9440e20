import numpy as np
import pytest

from tests.voices import RATE, burst, say
from wordprint.audio.clip import Clip

WORD = say("esi", pause=0)
PADDED = np.pad(WORD, (2 * RATE, RATE))
TIME = np.arange(len(PADDED)) / RATE
HISS = np.random.default_rng(0).standard_normal(len(PADDED))
HUM = sum(np.sin(2 * np.pi * 50 * harmonic * TIME) / harmonic for harmonic in range(1, 8))
CLICKS = HISS * ((abs(TIME - 0.3) < 0.004) | (abs(TIME - 1.8) < 0.004) | (abs(TIME - 3.2) < 0.004))


@pytest.mark.parametrize(
    "samples",
    [
        PADDED,
        PADDED * 1e-4,
        PADDED * 3e4,
        PADDED + 0.5,
        PADDED + 0.01 * HISS,
        PADDED + 0.1 * HUM,
        PADDED + CLICKS + 1e-4 * HISS,
    ],
    ids=["pauses", "quiet", "loud", "offset", "hiss", "hum", "clicks"],
)
def test_the_word_is_found_where_it_was_planted(samples):
    clip = Clip.from_samples(samples)
    assert (clip.start / RATE, clip.end / RATE) == pytest.approx(
        (2, 2 + len(WORD) / RATE), abs=0.05
    )


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        HISS[:10],
        np.zeros(RATE),
        np.ones(RATE),
        HISS,
        HISS[:4000],
        HUM,
        CLICKS + 1e-3 * HISS,
    ],
    ids=["nothing", "ten samples", "silence", "offset", "hiss", "short hiss", "hum", "clicks"],
)
def test_what_is_not_speech(samples):
    assert Clip.from_samples(samples).status == "no_speech"


def test_a_three_second_phrase_with_pauses_is_kept_whole():
    phrase = np.concatenate(
        [
            say("aia", pause=0),
            np.zeros(RATE * 3 // 4),
            0.3 * say("ou", pause=0),
            np.zeros(RATE),
            WORD,
        ]
    )
    clip = Clip.from_samples(np.pad(phrase, RATE))
    assert len(phrase) > 2.9 * RATE
    assert clip.status == "ok"
    assert (clip.start, clip.end) == pytest.approx((RATE, RATE + len(phrase)), abs=0.05 * RATE)


def test_a_steady_sound_that_starts_and_stops_is_a_word():
    clip = Clip.from_samples(burst(440, 0.4))
    assert (clip.start / RATE, clip.end / RATE) == pytest.approx((0.4, 0.7), abs=0.04)


def test_many_words_are_too_long():
    assert Clip.from_samples(np.tile(say("aia"), 8)).status == "too_long"
