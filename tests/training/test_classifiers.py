"""The arrays that a model keeps must answer as scikit-learn's own estimators do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from wordprint.inference.calibration import softmax
from wordprint.inference.classifiers import CLASSIFIERS, Forest, Liblinear, Prototypes, Svm
from wordprint.inference.estimate import Estimate
from wordprint.training.calibration import fit_inverse_temperature, fit_rejection
from wordprint.training.classifiers import fit_classifier
from wordprint.training.metrics import NO_WORD, balanced_accuracy, macro_f1
from wordprint.training.statistics import ClassStats


def blobs(words, features=12, spread=6):
    matrix, labels = make_blobs(240, features, centers=words, cluster_std=spread, random_state=0)
    matrix = matrix.astype(np.float32)
    return matrix[:120], labels[:120], matrix[120:], labels[120:]


@pytest.mark.parametrize("kernel", ["rbf", "linear", "sigmoid"])
@pytest.mark.parametrize("words", [2, 5])
def test_the_svm_is_libsvms(kernel, words):
    train, labels, test, _ = blobs(words)
    plain = make_pipeline(StandardScaler(), SVC(C=5, kernel=kernel)).fit(train, labels)
    scores = fit_classifier(Svm(C=5, kernel=kernel), train, labels).scores(test, words)
    undisputed = scores.max(axis=1) > 0.01  # one word beats every other
    assert undisputed.mean() > 0.9
    assert_array_equal(scores.argmax(axis=1)[undisputed], plain.predict(test)[undisputed])


def test_the_forest_is_scikit_learns():
    train, labels, test, _ = blobs(4)
    plain = RandomForestClassifier(20, random_state=0).fit(train, labels)
    scores = fit_classifier(Forest(trees=20), train, labels).scores(test, 4)
    assert_allclose(np.exp(scores) - 1e-3, plain.predict_proba(test), atol=1e-5)


def test_a_depth_limit_reads_the_top_of_the_same_trees():
    train, labels, test, _ = blobs(4)
    stumps = RandomForestClassifier(20, max_depth=1, random_state=0).fit(train, labels)
    scores = fit_classifier(Forest(trees=20, max_depth=1), train, labels).scores(test, 4)
    assert_allclose(np.exp(scores) - 1e-3, stumps.predict_proba(test), atol=1e-5)


def test_liblinear_through_inner_products_is_liblinear():
    train, labels, test, _ = blobs(4, features=900, spread=30)
    plain = LinearSVC(C=1, tol=1e-7, dual=False).fit(train / 900, labels)
    assert_allclose(
        fit_classifier(Liblinear(C=1), train / 900, labels).scores(test / 900, 4),
        plain.decision_function(test / 900),
        atol=2e-3,
    )


def test_prototypes_see_through_what_varies_within_a_word():
    rng, labels = np.random.default_rng(0), np.arange(200) % 2
    matrix = (
        rng.normal(0, 0.05, (200, 6))
        + rng.normal(0, 1, (200, 1))
        + np.outer(labels, [0.5, 0, 0, 0, 0, 0])
    )
    matrix = matrix.astype(np.float32)
    scores = fit_classifier(Prototypes(shrinkage=0.01), matrix[:100], labels[:100]).scores(
        matrix[100:], 2
    )
    assert_array_equal(scores.argmax(axis=1), labels[100:])


def test_a_background_word_scores_low_on_every_taught_word():
    train, labels, test, truth = blobs(8, features=40, spread=2)
    taught = labels < 3
    fitted = fit_classifier(
        Prototypes(),
        train[taught],
        labels[taught],
        ClassStats.measure(train[~taught], labels[~taught]),
    )
    best = fitted.scores(test, 3).max(axis=1)
    assert best[truth >= 3].max() < best[truth < 3].min()


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_word_without_training_clips_is_never_named(name):
    train, labels, test, _ = blobs(3)
    named = (
        fit_classifier(CLASSIFIERS[name](), train[labels != 1], labels[labels != 1])
        .scores(test, 3)
        .argmax(axis=1)
    )
    assert set(named) == {0, 2}


def test_calibration_recovers_a_planted_temperature():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(4000, 4))
    labels = np.array([rng.choice(4, p=row) for row in softmax(scores, 3)])
    assert fit_inverse_temperature(scores, labels) == pytest.approx(3, rel=0.1)


def test_the_threshold_holds_the_hardest_impostors_to_the_target():
    rng = np.random.default_rng(0)
    genuine, impostors = rng.normal(4, 1, 500), [rng.normal(0, 1, 5000), rng.normal(1, 1, 5000)]
    rejection = fit_rejection(genuine, impostors, 0.1, floor=0)
    assert fit_rejection(genuine, impostors, 0.1, floor=3).threshold == 3
    assert rejection.threshold == pytest.approx(1 + 1.28, abs=0.07)
    assert list(rejection.chance_taught(np.array([-1, 5])).round(1)) == [0, 1]


def test_metrics_agree_with_their_references():
    truth, predicted = np.random.default_rng(0).integers(0, 5, (2, 60))
    assert macro_f1(truth, predicted) == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert Estimate(0.9, 100).interval == pytest.approx((0.8256, 0.9448), abs=1e-4)
    assert balanced_accuracy(truth, predicted) == pytest.approx(
        balanced_accuracy_score(truth, predicted)
    )
    assert macro_f1(np.array([0, 0, 1]), np.array([0, NO_WORD, 1])) == pytest.approx(
        (2 / 3 + 1) / 2
    )


def test_naming_only_the_commonest_word_earns_no_more_than_chance():
    truth = np.repeat([0, 1, 2], [100, 2, 2])
    estimate = Estimate.balanced(truth == 0, truth)
    assert (estimate.value, estimate.clips) == (pytest.approx(1 / 3), 104)
    assert np.ptp(estimate.interval) > 0.4  # two clips say little about a word
