"""What holds for every family."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from tests.voices import RATE, SPEAKERS, WORDS, burst, clip, say
from wordprint.audio.clip import Clip
from wordprint.features import FAMILIES, Cepstra
from wordprint.training.feature_cache import FeatureCache

CLIPS = [clip(word, speaker) for word in WORDS for speaker in SPEAKERS]
words = st.builds(
    say,
    st.text("aeious", min_size=1, max_size=6),
    st.sampled_from(list(SPEAKERS)),
    pause=st.floats(0, 1),
    slow=st.floats(0.4, 2),
)


@pytest.fixture(scope="module", params=FAMILIES)
def family(request):
    return FAMILIES[request.param]().fit(CLIPS)


def dense(matrix):
    return matrix.toarray() if issparse(matrix) else matrix


@given(samples=words, gain=st.floats(1e-3, 1e3))
def test_a_vector_has_one_length_and_ignores_gain_and_the_batch(family, samples, gain):
    alone = dense(family.transform([Clip.from_samples(samples)]))[0]
    among = dense(family.transform([CLIPS[0], Clip.from_samples(samples), CLIPS[1]]))[1]
    scaled = dense(family.transform([Clip.from_samples(samples * gain)]))[0]
    assert np.isfinite(alone).all()
    assert_allclose(among, alone, atol=1e-6)
    # Rounding can tip a cell over a threshold, or an 8-bit value to the next.
    assert np.linalg.norm(scaled - alone) < 0.05 * np.linalg.norm(alone)


def test_silent_short_and_all_voice_clips_break_nothing(family):
    odd = [
        np.zeros(RATE),
        np.zeros(0),
        np.array([1.0, -1]),
        say("a")[4000:4300],
        burst(300, 0, 1),
        np.tile(say("a"), 14),
    ]
    matrix = dense(family.transform(map(Clip.from_samples, odd)))
    assert matrix.shape == (len(odd), family.transform(CLIPS[:1]).shape[1])
    assert np.isfinite(matrix).all()


def test_cached_features_are_the_familys_own(family, corpus):
    few = corpus.take(range(5))
    for _ in "made", "read back":
        assert_allclose(
            dense(FeatureCache().extract(family, few)),
            dense(family.extract(few[row] for row in range(5))),
            rtol=1e-3,  # the encoder's are rounded to 16 bits
            atol=1e-6,
        )


def test_a_family_works_in_scikit_learn():
    pipeline = make_pipeline(Cepstra(), StandardScaler(), LinearSVC()).set_params(cepstra__steps=4)
    assert clone(pipeline)[0].steps == 4
    assert cross_val_score(pipeline, CLIPS, np.repeat(WORDS, 4), cv=4).mean() == 1
