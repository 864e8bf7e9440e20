import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.voices import RATE, burst, clip
from wordprint.audio.augment import EFFECTS, add_noise, augment, pitch, stretch, telephone

TONE = burst(500, 0, seconds=1)


def peak_hz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


@pytest.mark.parametrize("factor", [0.7, 1.4])
def test_stretching_keeps_the_pitch(factor):
    stretched = stretch(TONE, factor)
    assert len(stretched) == round(factor * RATE)
    assert peak_hz(stretched) == pytest.approx(500, abs=3)


def test_a_change_of_pitch_keeps_the_length():
    shifted = pitch(TONE, np.random.default_rng(3))
    assert len(shifted) == pytest.approx(RATE, abs=2)
    assert abs(peak_hz(shifted) - 500) > 30


def test_a_telephone_passes_only_its_band():
    kept, lost = (telephone(burst(hz, 0, 1), np.random.default_rng(0)).std() for hz in (1000, 6000))
    assert lost < 0.01 * kept


def test_noise_has_the_level_asked_for():
    steady = np.sin(np.arange(RATE, dtype=np.float32))
    noise = add_noise(steady, np.random.default_rng(0), snr_db=20, tilt=0, pauses=(RATE, 0))[:RATE]
    assert noise.std() / steady.std() == pytest.approx(0.1, rel=0.05)


@pytest.mark.parametrize("effect", EFFECTS)
def test_each_effect_is_seeded_and_leaves_a_word(effect):
    first, again, other = (
        augment(clip("aia"), [effect], np.random.default_rng(seed)) for seed in (1, 1, 2)
    )
    assert first.status == "ok"
    assert_array_equal(first.samples, again.samples)
    assert not np.array_equal(first.samples, other.samples)
