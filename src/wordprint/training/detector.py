"""Fit a detector: templates for each word, thresholds for a budget, and the user's negatives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.arrays import Bools, Floats, Ints
from wordprint.base.parallel import parallel_map, progress
from wordprint.base.space import extremes
from wordprint.datasets.listing import Finding
from wordprint.inference.detector import Detector, Keyword
from wordprint.inference.estimate import Estimate, Rate
from wordprint.inference.setup import Settings
from wordprint.matching.background import background
from wordprint.matching.streaming import Encoders
from wordprint.matching.templates import SLACK, Template
from wordprint.training.data import TrainingData
from wordprint.training.enrolment import Enrolled, enrol, record
from wordprint.training.negatives import HardNegative, folds, harden, mine
from wordprint.training.recipe import Recipe
from wordprint.training.search import Search
from wordprint.training.tuning import SCORE, Trial, run_search

_TAKES_A_WORD = 12, 60  # the fewest and the most
_ENOUGH = 5  # recordings of a word, with which it can be tuned and needs no typed clips
_WAKES = 200  # of the fine stage in an hour of speech, for one word; more words add a few
_DISTINCT = 0.39  # a word whose like comes higher 4 times an hour is heard only between pauses
_HELD_BY = 0.5  # and so is one that scores this within another word
_NEW_VOICE = 0.12  # what a score is taken to lose on a speaker who was not enrolled
_SOFTNESS = 0.03  # of the loss's step at the threshold
_MISS_COST = 4  # beside an impostor that passes


@dataclass(frozen=True)
class Listening:
    """A detector, and what was measured while it was fitted."""

    detector: Detector
    trials: list[Trial]
    metrics: dict[str, float]
    hard_negatives: list[Clip]
    findings: list[Finding]


def fit_detector(data: TrainingData, recipe: Recipe) -> Listening:
    encoders, count = Encoders.pretrained(), _takes_a_word(data, recipe)

    def enrol_word(word: int) -> list[Enrolled]:
        recorded = record(_clips(data, word, recipe), count, encoders, recipe.seed + word)
        return [enrol(recorded, paused=paused) for paused in (True, False)]

    words = parallel_map(enrol_word, range(len(data.words)), local=True)
    by_word = list(progress(words, "enrolling", len(data.words)))
    keywords, enrolled = _keywords(by_word, recipe.false_alarms)
    trials = _tune(keywords, enrolled, data, recipe)
    best = max(trials, key=lambda trial: trial.metrics[SCORE]).settings
    keywords = [_settle(keyword, best) for keyword in keywords]
    detector = Detector.of(keywords, recipe.false_alarms, encoders)
    metrics = {"estimated_false_alarms_per_hour": recipe.false_alarms}
    mined = mine(detector, data.negatives)
    if mined.hours:
        allowed = int(recipe.false_alarms * mined.hours / len(keywords))
        held_out = 0
        for train, test in folds(len(mined.found)):
            fitted = _harden(detector, enrolled, [mined.found[row] for row in train], allowed)
            held_out += sum(mined.found[row].passes(fitted) for row in test)
        metrics |= Rate(held_out, mined.hours).named("false_alarms")
        detector = replace(detector, keywords=_harden(detector, enrolled, mined.found, allowed))
    metrics |= _missed(detector.keywords, enrolled).named("augmented_missed")
    findings = mined.findings + _doubts(keywords, enrolled, mined.found)
    fired = [each.clip for each in mined.found if each.aligned]
    return Listening(detector, trials, metrics, fired, findings)


def enrolled_rows(data: TrainingData, word: int, recipe: Recipe) -> Ints:
    """The recordings that a word's templates are made from: at most one for each take."""
    rows = np.flatnonzero((data.labels == word) & data.corpus.spoken)
    return np.random.default_rng(0).permutation(rows)[: _takes_a_word(data, recipe)]


def _takes_a_word(data: TrainingData, recipe: Recipe) -> int:
    return int(np.clip(recipe.takes // len(data.words), *_TAKES_A_WORD))


def _clips(data: TrainingData, word: int, recipe: Recipe) -> list[Clip]:
    clips = [data.corpus[row] for row in enrolled_rows(data, word, recipe).tolist()]
    if data.typed and len(clips) < _ENOUGH:
        rows = np.flatnonzero(data.typed.words == data.words[word])
        clips += [data.typed[row] for row in rows.tolist() if not data.typed.items[row].effects]
    return clips


def _keywords(
    by_word: Sequence[Sequence[Enrolled]], false_alarms: float
) -> tuple[list[Keyword], list[Enrolled]]:
    """Each word between pauses and, if it is distinct enough, amid talk. Words share the budget."""
    coarse, fine, keywords, enrolled = background("coarse"), background("fine"), [], []
    for word, (paused, bare) in enumerate(by_word):
        others = (own[0] for other, own in enumerate(by_word) if other != word)
        distinct = fine.threshold(bare.fine.rows, 4) < _DISTINCT
        ways = [paused, bare] if distinct and not any(_holds(o, bare) for o in others) else [paused]
        share = 1 / len(by_word) / len(ways)
        for way in ways:
            wake = coarse.threshold(way.coarse, _WAKES * len(by_word) ** 0.25 * share)
            threshold = fine.threshold(way.fine.rows, false_alarms * share)
            keywords.append(Keyword(word, way.coarse, wake, way.fine, threshold))
        enrolled += ways
    return keywords, enrolled


def _holds(longer: Enrolled, bare: Enrolled) -> bool:
    """Whether one word is the start of another, and would be answered before that one ends."""
    spoken = longer.fine.rows[longer.fine.pause : -longer.fine.pause]
    found = len(spoken) > len(bare.fine.rows) + longer.fine.pause and bare.fine.align(spoken)
    return bool(
        found and found.after > longer.fine.pause and bare.fine.score(found.frames) > _HELD_BY
    )


def _settle(keyword: Keyword, settings: Settings) -> Keyword:
    """Both settings can only make a keyword stricter, so the budget holds whatever they are."""
    slack, gap = (float(settings[key]) for key in ("slack", "gap"))  # type: ignore[arg-type]
    fine = replace(keyword.fine, slack=min(slack, SLACK))
    return replace(keyword, fine=fine, threshold=round(keyword.threshold + max(gap, 0), 4))


def _tune(
    keywords: Sequence[Keyword], enrolled: Sequence[Enrolled], data: TrainingData, recipe: Recipe
) -> list[Trial]:
    """How far into the gap between held-out takes and impostors the thresholds should go."""

    def objective(settings: Settings) -> dict[str, float]:
        missed, passed = [], []
        for keyword, own in zip((_settle(k, settings) for k in keywords), enrolled, strict=True):
            missed.append(keyword.threshold - own.held_scores(keyword.fine) + _NEW_VOICE)
            scores = np.array(list(map(keyword.fine.score, own.impostors)))
            passed.append(scores - keyword.threshold if len(scores) else -np.ones(1))
        misses, passes = (_soft_share(np.concatenate(kind)) for kind in (missed, passed))
        return {SCORE: round(-_MISS_COST * misses - passes, 6)}

    search = Search.parse("listening", recipe.strictness)
    if np.median(np.bincount(data.labels)) < _ENOUGH:  # too few to say how far a word strays
        search = replace(search, space={key: extremes(c)[0] for key, c in search.space.items()})
    inputs = data.fingerprint, [keyword.threshold for keyword in keywords]
    return run_search(search, objective, inputs=inputs, seed=recipe.seed)


def _soft_share(margins: Floats) -> float:
    return float(np.mean(1 + np.tanh(margins / _SOFTNESS / 2)) / 2)


def _harden(
    detector: Detector, enrolled: Sequence[Enrolled], found: Sequence[HardNegative], allowed: int
) -> list[Keyword]:
    return [
        harden(keyword, place, found, allowed, partial(_ceiling, own))
        for place, (keyword, own) in enumerate(zip(detector.keywords, enrolled, strict=True))
    ]


def _ceiling(own: Enrolled, template: Template) -> float:
    return float(np.median(own.held_scores(template))) - _NEW_VOICE


def _missed(keywords: Sequence[Keyword], enrolled: Sequence[Enrolled]) -> Estimate:
    """Of the takes between pauses, those that no template made from the other clips finds."""
    found: dict[int, Bools] = {}
    for keyword, own in zip(keywords, enrolled, strict=True):
        passed = (own.held_coarse > keyword.wake) & (
            own.held_scores(keyword.fine) > keyword.threshold
        )
        found[keyword.word] = found.get(keyword.word, False) | passed[own.alone]
    return Estimate.share(~np.concatenate(list(found.values())))


def _doubts(
    keywords: Sequence[Keyword],
    enrolled: Sequence[Enrolled],
    found: Sequence[HardNegative],
) -> list[Finding]:
    """Negatives that match a word better than most of its own takes do."""
    typical = [
        replace(keyword, threshold=float(np.median(own.held_scores(keyword.fine))))
        for keyword, own in zip(keywords, enrolled, strict=True)
    ]
    problem = "a negative that may hold a word"
    return [
        Finding(each.path, problem, f"listen to it at {each.start:.1f} s", False)
        for each in found
        if each.passes(typical)
    ]
