"""Whether one version is clearly worse than another, by paired tests on the same clips."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordprint.base.arrays import Bools, Ints
from wordprint.base.files import read_json
from wordprint.base.labels import label_key
from wordprint.inference.estimate import Estimate

if TYPE_CHECKING:
    from wordprint.training.evaluation import Evaluated

EVIDENCE = "evidence.json"  # in a model's folder: its held-out `Outcomes`
ALPHA = 0.05  # one-sided
MIN_CLIPS = 5  # with fewer, not even losing them all is past chance

_DRAWS = 20_000


@dataclass(frozen=True)
class Outcomes:
    """What one model made of some clips. Keys are hashes of sound, and name no file or speaker."""

    words: dict[str, str]  # the label of each clip of a taught word
    right: list[str]  # those clips whose closest word is their label
    accepted: list[str]  # those that were not rejected
    others: dict[str, bool]  # whether each other sound was accepted

    @classmethod
    def of(cls, scored: Evaluated, taught: Bools, others: dict[str, bool]) -> Outcomes:
        items = scored.clips.items
        return cls(
            {items[row].sound: items[row].word for row in np.flatnonzero(taught)},
            sorted(items[row].sound for row in np.flatnonzero(taught & scored.right)),
            sorted(items[row].sound for row in np.flatnonzero(taught & scored.accepted)),
            others,
        )

    @classmethod
    def load(cls, model: Path) -> Outcomes | None:
        return cls(**read_json(model / EVIDENCE)) if (model / EVIDENCE).exists() else None

    def accuracy(self) -> Estimate:
        return Estimate.balanced(
            np.isin([*self.words], self.right), np.array([*self.words.values()])
        )

    def save(self, model: Path) -> None:
        (model / EVIDENCE).write_text(json.dumps(vars(self), sort_keys=True), encoding="ascii")


@dataclass(frozen=True)
class Comparison:
    measure: str
    champion: float
    candidate: float
    worse: bool
    # The rest are a paired test's, and are missing where two models' own estimates are compared.
    lost: int | None = None  # the cases that only the champion got right
    gained: int | None = None  # and those that only the candidate did
    p: float | None = None  # the chance that an equal version loses by as much


def compare_words(old: Outcomes, new: Outcomes) -> list[Comparison]:
    """Shares are balanced across words. A loss counts by clip or by word, whichever is clearer."""
    clips = sorted(old.words.keys() & new.words.keys())
    words = np.unique([label_key(old.words[clip]) for clip in clips], return_inverse=True)[1]
    comparisons = []
    for measure, passed in ("accuracy", _right), ("right_and_accepted", _answered):
        before, after = (np.isin(clips, list(passed(each))) for each in (old, new))
        lost, gained = before & ~after, after & ~before
        p = min(mcnemar(int(lost.sum()), int(gained.sum())), _sign_flip(lost, gained, words))
        was, now = (Estimate.balanced(hits, words).value for hits in (before, after))
        comparisons.append(
            Comparison(measure, was, now, p < ALPHA, int(lost.sum()), int(gained.sum()), p)
        )
    return comparisons


def compare_others(old: Outcomes, new: Outcomes) -> list[Comparison]:
    sounds = old.others.keys() & new.others.keys()
    before, after = ({sound for sound in sounds if each.others[sound]} for each in (old, new))
    return [compare_errors("false_accept", before, after, len(sounds))] if sounds else []


def compare_errors(
    measure: str, old: Collection[object], new: Collection[object], out_of: float
) -> Comparison:
    """Two sets of errors, made on `out_of` clips or hours."""
    lost, gained = len({*new} - {*old}), len({*old} - {*new})
    p = mcnemar(lost, gained)
    return Comparison(measure, len(old) / out_of, len(new) / out_of, p < ALPHA, lost, gained, p)


def worse_words(old: Outcomes, new: Outcomes) -> dict[str, tuple[float, float]]:
    """Each word that is right and accepted less often, with both shares, the biggest fall first."""
    clips, answered = defaultdict(set), (_answered(old), _answered(new))
    for clip in old.words.keys() & new.words.keys():
        clips[old.words[clip]].add(clip)
    shares = {
        word: (len(own & answered[0]) / len(own), len(own & answered[1]) / len(own))
        for word, own in clips.items()
    }
    falls = sorted((after - before, word) for word, (before, after) in shares.items())
    return {word: shares[word] for change, word in falls if change < 0}


def mcnemar(lost: int, gained: int) -> float:
    """McNemar's exact test: the chance of `lost` or more heads in `lost + gained` tosses."""
    from scipy.special import bdtr

    return float(bdtr(gained, int(lost + gained), 0.5)) if lost else 1.0


def _sign_flip(lost: Bools, gained: Bools, words: Ints) -> float:
    """A paired permutation test in which each word weighs the same, however many clips it has."""
    counts, losses = np.bincount(words), np.bincount(words, lost)
    if np.ptp(counts) == 0:
        return 1.0  # it would only estimate what McNemar's test gives exactly
    changed = np.bincount(words, lost | gained).astype(int)
    drawn = np.random.default_rng(0).binomial(changed, 0.5, (_DRAWS, len(counts)))
    return float(np.mean((drawn - losses) @ (1 / counts) > -1e-9))


def _right(outcomes: Outcomes) -> set[str]:
    return set(outcomes.right)


def _answered(outcomes: Outcomes) -> set[str]:
    return set(outcomes.right) & set(outcomes.accepted)
