"""Each family, asked for something that was planted."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.voices import RATE, burst, clip
from wordprint.audio.clip import Clip
from wordprint.features import (
    Aligned,
    Blocks,
    Cepstra,
    Chunks,
    Encoder,
    HaarAligned,
    HaarRaw,
    KMeansAligned,
    KMeansMfcc,
    KMeansRaw,
    Mfcc,
    PcaAligned,
    Raw,
)
from wordprint.features.blocks import block_statistics
from wordprint.features.haar import haar, keep_largest
from wordprint.features.kmeans import KMeans
from wordprint.features.spectrograms import keep_loud, voiced_frames


def tone(hz, start=0.3, seconds=0.3):
    return Clip.from_samples(burst(hz, start, seconds))


def cosine(family, a, b):
    first, second = family.transform([a, b]).toarray()
    return first @ second


@pytest.mark.parametrize(
    ("shape", "n"), [((55, 129), 10), ((9, 129), 46), ((3, 4), 7), ((2000, 3), 20)]
)
def test_block_statistics_equal_a_plain_loop(shape, n):
    array = np.random.default_rng(0).normal(-40, 15, shape).astype(np.float32)
    blocks = []
    for i in range(n):
        for j in range(n):
            (top, bottom), (left, right) = (
                [k * size // n, (k + 1) * size // n] for k, size in zip((i, j), shape, strict=True)
            )
            blocks.append(
                array[top : max(bottom, top + 1), left : max(right, left + 1)].astype(float)
            )
    assert_allclose(
        block_statistics(array, n, n),
        [b.mean() for b in blocks] + [b.std() for b in blocks],
        atol=1e-5,
    )


def test_the_loudest_block_holds_the_tone():
    means = Blocks(n_rho=8, n_gamma=4).transform([tone(2500, 0.52, 0.2)])[0, :32].reshape(4, 8)
    assert np.unravel_index(means.argmax(), means.shape) == (2, 2)


def test_chunks_show_when_the_sound_is():
    deviations = Chunks(chunks=10).transform([tone(500, 0.3, 0.2)])[0, 10:]
    assert list(np.flatnonzero(deviations > 0.1)) == [3, 4]


def test_the_raw_spectrogram_keeps_the_tone_where_it_is():
    picture = Raw(kappa=3).transform([tone(1000)]).toarray().reshape(251, 1025)
    frames, bands = np.nonzero(picture)
    assert (frames.min(), frames.max()) == pytest.approx((75, 150), abs=4)
    assert bands.mean() * RATE / 2048 == pytest.approx(1000, abs=10)


def test_the_threshold_is_the_reports():
    assert list(keep_loud(np.array([0.0, 0, 3, 5]), kappa=0.5)) == [0, 0, 0, 5]


def test_a_voice_needs_four_loud_frames_in_a_row():
    norms = np.array([0, 9, 9, 9, 0, 5, 5, 5, 5, 0, 5, 5, 5, 5, 5, 0, 9.0])
    assert voiced_frames(norms, voice=0.3) == slice(5, 15)


@pytest.mark.parametrize(("aligned", "raw"), [(Aligned(), Raw()), (HaarAligned(), HaarRaw())])
def test_alignment_ignores_start_and_tempo_and_raw_does_not(aligned, raw):
    early, late = tone(700, 0.05, 0.25), tone(700, 0.55, 0.4)
    assert cosine(aligned, early, late) > 0.98
    assert cosine(raw, early, late) < 0.02
    assert cosine(aligned, early, tone(2000)) < 0.02


def test_a_hand_worked_haar_block():
    # The sum, and the differences along rows, down columns and across, each halved.
    coefficients = haar(np.array([[1.0, 2], [3, 5]]), 1)
    assert coefficients[0] == pytest.approx(5.5)
    assert_allclose(sorted(coefficients[1:]), [-2.5, -1.5, 0.5])
    assert_allclose(sorted(keep_largest(coefficients, 0.5)), [-2.5, 0, 0, 5.5])


def centroids(picture, clusters, **how):
    return KMeans(clusters=clusters).centroids(picture, picture != 0, **how).reshape(clusters, -1)


def test_centroids_are_the_planted_blobs_in_order():
    picture = np.zeros((100, 100))
    picture[69:72, 9:12], picture[19:22, 79:82] = 2, 1
    assert_allclose(centroids(picture, 2, keep_time=True), [[0.2, 0.8, 0.5], [0.7, 0.1, 1]])
    assert_allclose(centroids(picture, 2, keep_time=False), [[0.1, 1], [0.8, 0.5]])


def test_fewer_points_than_clusters_repeat():
    assert_allclose(centroids(np.array([[0, 0], [0, 4.0]]), 3, keep_time=True), [[0.5, 0.5, 1]] * 3)


@pytest.mark.parametrize(
    ("family", "column"),
    [(KMeansRaw(clusters=1, kappa=3), 0), (KMeansAligned(clusters=1, kappa=3), 1)],
)
def test_one_centroid_lies_on_the_tone(family, column):
    assert family.transform([tone(2000)])[0, column] == pytest.approx(0.25, abs=0.01)


def test_the_first_cepstral_slope_tells_low_from_high():
    low, high = Mfcc().transform([tone(300), tone(6000)]).reshape(2, 101, 13)[:, 45, 1]
    assert low > 0 > high


def test_the_first_mfcc_centroid_is_the_energy():
    first, *others = KMeansMfcc(clusters=4).transform([clip("aia", pause=0.3)]).reshape(4, 2)
    assert first[1] > max(other[1] for other in others)


def test_the_first_component_separates_two_tones():
    tones = [tone(hz, seconds=seconds) for hz in (500, 3000) for seconds in (0.2, 0.3, 0.4)]
    first = PcaAligned(components=2).fit(tones).transform(tones)[:, 0]
    assert_allclose(first * np.sign(first[0]), [0.707] * 3 + [-0.707] * 3, atol=0.02)


@pytest.mark.parametrize("family", [Cepstra(), Encoder()])
def test_a_word_is_nearer_its_slower_self_than_another_word(family):
    word, slower, other = family.transform(
        [clip("aia"), clip("aia", take=1, slow=1.3, pause=1), clip("uou")]
    )
    assert np.linalg.norm(word - slower) < 0.7 * np.linalg.norm(word - other)
