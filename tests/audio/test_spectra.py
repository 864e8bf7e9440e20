import librosa
import numpy as np
from numpy.testing import assert_allclose
from scipy.fft import dct

from tests.voices import RATE, say
from wordprint.audio.spectra import cosine_basis, mel_power, resize, stft

WORD = say("esi")


def test_the_stft_is_librosas():
    expected = np.abs(librosa.stft(WORD, n_fft=2048, win_length=512, hop_length=64)).T
    assert_allclose(stft(WORD, window=512, hop=64, size=2048), expected, atol=1e-4)


def test_the_mel_spectrogram_is_librosas():
    expected = librosa.feature.melspectrogram(
        y=WORD, sr=RATE, n_fft=400, hop_length=160, n_mels=80
    ).T
    assert_allclose(mel_power(WORD, window=400, bands=80), expected, rtol=1e-3, atol=1e-7)


def test_the_cosine_basis_is_scipys():
    assert_allclose(
        cosine_basis(24, 8) @ WORD[4000:4024], dct(WORD[4000:4024], norm="ortho")[:8], atol=1e-6
    )


def test_resizing_averages_what_each_row_covers():
    assert_allclose(resize(np.array([0.0, 3, 6]), 2), [1, 5], rtol=1e-6)
    assert_allclose(resize(np.array([1.0, 2]), 4), [1, 1, 2, 2])
