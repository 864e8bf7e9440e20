import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import issparse
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tests.voices import write_corpus
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.features import FAMILIES
from wordprint.studies.pairs.claims import check_claims
from wordprint.studies.pairs.solver import PairSolver
from wordprint.studies.pairs.study import PairErrors, PairStudy
from wordprint.studies.searches import family_search
from wordprint.training.feature_cache import FeatureCache

NINE = [name for name, family in FAMILIES.items() if family.classifier == "liblinear"]


def study_of(corpus):
    return PairStudy(corpus, max_clips=30, selection_pairs=3, seed=0)


@pytest.mark.parametrize("family", NINE)
def test_the_fast_path_is_linear_svc_on_the_full_features(family, corpus):
    study = study_of(corpus)
    setup = study.data.setup(
        {"family": family, "C": 3, **({"components": 4} if "pca" in family else {})}
    )
    matrix, labels = FeatureCache().extract(setup.family, study.data.corpus), study.data.labels
    solver, full = (
        PairSolver(setup, matrix, study.train),
        matrix.toarray() if issparse(matrix) else matrix,
    )
    train, test = (rows[labels[rows] < 2] for rows in (study.train, study.test))
    plain = make_pipeline(
        *[PCA(4, svd_solver="full")] * ("pca" in family), LinearSVC(C=3, tol=1e-6, max_iter=10**6)
    )
    expected = plain.fit(full[train], labels[train]).decision_function(full[test])
    assert_allclose(solver.decide(train, labels[train] == 1, test), expected, atol=0.01)


def test_tuning_never_hears_a_test_clip(corpus):
    study, search = study_of(corpus), family_search("mfcc", {"C": [0.1, 10]})
    items = list(study.data.corpus.items)
    for row in study.test:  # each test clip becomes the sound of some other clip
        items[row] = type(items[row])(
            **vars(items[(row + 13) % len(items)]) | {"word": items[row].word}
        )
    assert study_of(Corpus(corpus.folder, items)).tune(search) == study.tune(search)
    assert list(np.bincount(study.data.labels[study.test])) == [4, 4, 4]


@pytest.mark.slow
def test_a_hundred_words_make_4950_pairs(project):
    words = ["".join(letters) for letters in itertools.product("aeiou", repeat=3)][:100]
    data = write_corpus(project / "data", words, ["anna", "bo", "cem"], takes=[0, 1])
    study = study_of(ingest(list_recordings(data), project / "corpus")[0])
    setup = study.data.setup({"family": "haar_aligned", "C": 10})
    metrics = study.evaluate(
        setup, FeatureCache().extract(setup.family, study.data.corpus)
    ).metrics()
    assert metrics["pairs"] == 4950
    assert metrics["test_error"] < 0.35


def planted(by_word, words, clips):
    test = (by_word[:, None] + by_word) / 2 * (1 - np.eye(len(words)))
    return PairErrors(words, clips, 0, 0 * test, test)


def test_claims_hold_fail_or_stay_open_as_planted():
    words = [f"s{i}" for i in range(6)] + [f"m{i}" for i in range(6)] + [f"x{i}" for i in range(6)]
    clips, rates = np.tile([10, 30], 9), np.repeat([0.1, 0.0, 0.3], 6) + np.linspace(0, 0.01, 18)
    errors = {"aligned": planted(rates, words, clips), "raw": planted(rates + 0.1, words, clips)}
    errors["pca_aligned"] = planted(rates / 2, words, clips)
    decisions = {claim.claim: claim.verdict for claim in check_claims(errors, spelt_as_spoken=True)}
    assert decisions == {
        "Alignment helps": "holds",
        "Reducing does not help": "fails",
        "Words in s are easy": "inconclusive",
        "Words in m or n are hard": "fails",
        "More clips help": "inconclusive",
    }


def test_the_learning_rate_is_the_fall_in_error_for_each_clip():
    errors = PairErrors(
        ["a", "b", "c"],
        np.array([10, 20, 30]),
        0,
        np.zeros((3, 3)),
        np.array([[0, 0.3, 0.2], [0.3, 0, 0.1], [0.2, 0.1, 0]]),
    )
    assert errors.learning_rate == pytest.approx(0.005)
