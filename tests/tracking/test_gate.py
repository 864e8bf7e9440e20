"""The paired tests behind `promote`, on planted outcomes."""

import numpy as np
import pytest
from scipy.stats import binomtest

from wordprint.tracking.champions import History
from wordprint.tracking.gate import Outcomes, compare_others, compare_words, mcnemar, worse_words


def outcomes(counts, wrong=(), rejected=(), others=()):
    """`counts` clips of each word, with keys such as `a0`."""
    words = {f"{word}{n}": word for word, count in counts.items() for n in range(count)}
    right, accepted = ([clip for clip in words if clip not in out] for out in (wrong, rejected))
    return Outcomes(words, right, accepted, dict(enumerate(others)))


def faults(old, new):
    return [c.measure for c in [*compare_words(old, new), *compare_others(old, new)] if c.worse]


def clips(word, *span):
    return [f"{word}{n}" for n in range(*span)]


@pytest.mark.parametrize(("lost", "gained"), [(5, 0), (4, 0), (12, 4), (0, 3), (300, 280)])
def test_mcnemar_is_the_exact_binomial_test(lost, gained):
    expected = binomtest(lost, lost + gained, alternative="greater").pvalue
    assert mcnemar(lost, gained) == pytest.approx(expected)


def test_rejecting_right_words_is_a_fault_though_the_closest_word_ties():
    counts = {"a": 20, "b": 20}
    old, new = outcomes(counts), outcomes(counts, rejected=[*clips("b", 8), "a0"])
    assert faults(old, new) == ["right_and_accepted"]
    assert list(worse_words(old, new).items()) == [("b", (1, 0.6)), ("a", (1, 0.95))]
    assert faults(new, old) == []


def test_accepting_other_sound_is_a_fault():
    old, new = (outcomes({"a": 9}, others=np.arange(100) < n) for n in (19, 94))
    assert (faults(old, new), faults(new, old)) == (["false_accept"], [])


def test_losing_the_rare_words_is_not_hidden_by_gains_on_a_common_one():
    counts = {"a": 500, "b": 10, "c": 10}
    old = outcomes(counts, wrong=clips("a", 25))
    new = outcomes(counts, wrong=[*clips("b", 10), *clips("c", 10)])
    assert "accuracy" in faults(old, new)


def test_equal_versions_are_seldom_refused():
    rng, counts = np.random.default_rng(0), {"a": 60, "b": 60, "c": 60}

    def version():
        return outcomes(
            counts, wrong={c for w in counts for c in clips(w, 60) if rng.random() < 0.1}
        )

    assert np.mean([bool(faults(version(), version())) for _ in range(300)]) <= 0.05


@pytest.mark.parametrize(
    ("turns", "champion", "known", "possible"),
    [
        ([1, 2], 2, 1, []),
        ([1], 3, 1, [2]),  # moved by hand, perhaps by way of 2
        ([1, [2], 3, 1], 1, 3, []),
        ([], 2, None, [1, 3]),
    ],
)
def test_the_champion_before(turns, champion, known, possible):
    before = History(turns).found(champion, [1, 2, 3]).before({1, 2, 3} - {champion})
    assert (before.known, before.possible) == (known, possible)
