"""Fit each kind of classifier, by setting the arrays that it predicts from."""

from dataclasses import replace

import numpy as np

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.inference.classifiers import Classifier, Forest, Liblinear, Prototypes, Svm
from wordprint.inference.classifiers.svm import half_squares
from wordprint.training.statistics import ClassStats, deviations, wccn

_MAX_PRECOMPUTED = 7000  # rows; BLAS computes a kernel far faster than libsvm, in n² of memory


def fit_classifier(
    settings: Classifier, matrix: Matrix, labels: Ints, background: ClassStats | None = None
) -> Classifier:
    """A fitted copy of `settings`. scikit-learn takes a second to import, so only if needed."""
    fitted = replace(settings)
    fitted.classes_, labels = np.unique(labels, return_inverse=True)
    if isinstance(fitted, Prototypes):
        _fit_prototypes(fitted, matrix, labels, background)
    if isinstance(fitted, Svm):
        # In a blend the SVM only refines, so it is spared the quadratic cost of very many rows.
        rows = _thinned(labels) if isinstance(fitted, Prototypes) else slice(None)
        _fit_svm(fitted, matrix[rows], labels[rows])
    if isinstance(fitted, Forest):
        from wordprint.training.forest import fit_forest

        fit_forest(fitted, matrix, labels)
    if isinstance(fitted, Liblinear):
        from wordprint.training.liblinear import fit_liblinear

        fit_liblinear(fitted, matrix, labels)
    return fitted


def _fit_prototypes(
    prototypes: Prototypes, matrix: Floats, labels: Ints, background: ClassStats | None
) -> None:
    """Background words lend a covariance, which few clips cannot estimate, and a neutral origin."""
    own = ClassStats.measure(matrix, labels)
    sources = [own, background] if background else [own]
    prototypes.origin_ = np.mean([source.centres.mean(axis=0) for source in sources], axis=0)
    within = np.mean([source.within for source in sources], axis=0)
    centres = np.concatenate([source.centres for source in sources])
    scale = np.hypot(deviations(centres), np.sqrt(within.diagonal()))
    prototypes.whitening_ = wccn(within, scale, prototypes.shrinkage)
    prototypes.prototypes_ = prototypes.embed(centres)


def _fit_svm(svm: Svm, matrix: Floats, labels: Ints) -> None:
    from sklearn.svm import SVC

    svm.mean_, svm.scale_ = matrix.mean(axis=0), deviations(matrix)
    scaled = (matrix - svm.mean_) / svm.scale_
    svm.gamma_ = np.array([1 / (scaled.shape[1] * (scaled.var() or 1))], np.float32)
    if len(scaled) <= _MAX_PRECOMPUTED:
        kernel = svm.kernel_matrix(scaled, scaled, half_squares(scaled))
        svc = SVC(C=svm.C, kernel="precomputed").fit(kernel, labels)
    else:
        svc = SVC(C=svm.C, kernel=svm.kernel, gamma=float(svm.gamma_[0])).fit(scaled, labels)
    sign = -1 if len(svm.classes_) == 2 else 1  # scikit-learn turns the two-class case round
    svm.vectors_, svm.counts_ = scaled[svc.support_], svc.n_support_
    svm.halves_ = half_squares(svm.vectors_)
    svm.weights_ = (sign * svc.dual_coef_.T).astype(np.float32, order="C")
    svm.intercepts_ = sign * svc.intercept_


def _thinned(labels: Ints) -> Ints:
    step = -(-len(labels) // _MAX_PRECOMPUTED)
    return np.concatenate([np.flatnonzero(labels == own)[::step] for own in np.unique(labels)])
