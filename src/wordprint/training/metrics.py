"""Figures of merit. A prediction of `NO_WORD` is an error of the true word, and of no other."""

import numpy as np

from wordprint.base.arrays import Bools, Floats, Ints
from wordprint.inference.estimate import Estimate

NO_WORD = -1  # for a clip in which no speech is found


def confusion(truth: Ints, predicted: Ints, words: int) -> Ints:
    """Counts, with a row for each true word and a column for each predicted one."""
    cells = (truth * words + predicted)[predicted != NO_WORD]
    return np.bincount(cells, minlength=words**2).reshape(words, words)


def accuracy(truth: Ints, predicted: Ints) -> float:
    return float(np.mean(truth == predicted))


def balanced_accuracy(truth: Ints, predicted: Ints) -> float:
    return Estimate.balanced(truth == predicted, truth).value


def macro_f1(truth: Ints, predicted: Ints) -> float:
    """The mean F1 of the words that occur in either array."""
    mentions = np.bincount(np.concatenate([truth, predicted[predicted != NO_WORD]]))
    hits = np.bincount(truth[truth == predicted], minlength=len(mentions))
    return float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))


def calibration_error(confidence: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    ranges = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(ranges, confidence - right)).sum() / len(right))
