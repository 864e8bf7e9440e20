"""Figures of merit, each with its clip count and interval."""

import numpy as np

from wordprint.base.arrays import Bools, Floats, Ints


def confusion(truth: Ints, predicted: Ints, words: int) -> Ints:
    """Counts, with a row for each true word and a column for each predicted one."""
    return np.bincount(truth * words + predicted, minlength=words**2).reshape(words, words)


def accuracy(truth: Ints, predicted: Ints) -> float:
    return float(np.mean(truth == predicted))


def macro_f1(truth: Ints, predicted: Ints) -> float:
    """The mean F1 of the words that occur in either array."""
    counts = confusion(truth, predicted, int(max(truth.max(), predicted.max())) + 1)
    mentions = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[mentions > 0] / mentions[mentions > 0]))


def calibration_error(confidence: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    ranges = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(ranges, confidence - right)).sum() / len(right))
