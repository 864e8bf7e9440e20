"""The part of a model that finds its words in a stream: a cascade of two template matchers.

The coarse stage runs on every hop that has sound. Where a word scores well there, the fine stage
encodes the last two seconds or so and decides.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordprint.base.arrays import Floats
from wordprint.features.projections import Projection
from wordprint.features.whisper import shared_encoder
from wordprint.matching.dtw import StreamingDTW
from wordprint.matching.streaming import HISTORY, HOP_FRAMES, Encoders, FrameEncoder, Hop
from wordprint.matching.templates import Template

FALSE_ALARMS = 0.5  # an hour of running speech: the default budget of a whole model
NEAR = 0.08  # a score this close under its threshold is a near miss
SETTLE = 6  # frames that must follow a match before it counts as complete

_MIN_WINDOW = 7  # hops
_EAGER = 0.08  # off the wake of a word between pauses, for a sound that stands alone
_OVERLAP = 4  # frames that a word may share with the one before
_LONGER = 10  # frames by which one word must outlast another that it holds


@dataclass(frozen=True, eq=False)
class Keyword:
    """One way to say a word: between pauses, or within other speech."""

    word: int  # its place in the model's words
    coarse: Floats  # the template of the first stage
    wake: float  # the score there above which the second stage runs
    fine: Template
    threshold: float


@dataclass(frozen=True, eq=False)
class Detector:
    keywords: list[Keyword]
    false_alarms: float  # the budget that the thresholds were set for
    graphs: Mapping[str, bytes]  # each stage's encoder
    projections: Mapping[str, Projection]

    @classmethod
    def of(cls, keywords: list[Keyword], false_alarms: float, encoders: Encoders) -> Detector:
        graphs = {stage: own.network.graph for stage, own in vars(encoders).items()}
        projections = {stage: own.projection for stage, own in vars(encoders).items()}
        return cls(keywords, false_alarms, graphs, projections)

    @property
    def window(self) -> int:
        """The hops that the fine stage hears."""
        return window_hops(max(len(keyword.fine.rows) for keyword in self.keywords))

    @cached_property
    def encoders(self) -> Encoders:
        """Started on first use, so that `predict` does not pay for them."""
        return Encoders(
            **{
                stage: FrameEncoder(shared_encoder(graph), self.projections[stage])
                for stage, graph in self.graphs.items()
            }
        )


@dataclass(frozen=True, eq=False)
class Spot:
    """A keyword's match in a stream. Times are frames since the stream began."""

    keyword: Keyword
    start: int
    end: int
    score: float
    margin: float  # by how much the utterance passed; for a near miss, 0 or less
    after: int  # frames that had been heard beyond the match

    @property
    def accepted(self) -> bool:
        return self.margin > 0


def window_hops(rows: int) -> int:
    """How much the fine stage hears of a template's word: enough for one who speaks slowly."""
    return min(max(-(-(rows * 3 // 2 + SETTLE) // HOP_FRAMES) + 1, _MIN_WINDOW), HISTORY)


class Spotter:
    """A detector's state in one stream. Several may hear the same hops and share the encoding."""

    def __init__(self, detector: Detector) -> None:
        self._keywords = detector.keywords
        self._coarse = StreamingDTW([keyword.coarse for keyword in self._keywords])
        self._wakes = np.array([keyword.wake for keyword in self._keywords])
        self._eager = np.array([_EAGER * bool(keyword.fine.pause) for keyword in self._keywords])
        self._window = detector.window
        self._scores: Floats = np.zeros(len(self._keywords))  # the coarse best in the last hop
        self._pending: list[Keyword] = []  # to be heard again with the next hop
        self._skipped: Hop | None = None
        self._taken = self._missed = -HISTORY * HOP_FRAMES  # the ends of the last spots

    def hear(self, hop: Hop) -> Spot | None:
        """The word or near miss that this hop completes."""
        woken = dict.fromkeys([*self._pending, *self._woken(hop)])
        near = [s for k in woken if (s := self._match(k, hop)) and s.margin > -NEAR]
        self._pending = [spot.keyword for spot in near if spot.after < SETTLE + HOP_FRAMES]
        if any(spot.accepted for spot in near):
            others = (self._match(k, hop) for k in self._keywords if k not in woken)
            best = _best([*near, *filter(None, others)])
            if best.after < SETTLE:
                self._pending += [best.keyword]
                return None
            self._pending, self._taken = [], best.end
            return replace(best, margin=max(spot.margin for spot in near))
        fresh = [spot for spot in near if spot.start >= self._missed - _OVERLAP]
        if self._pending or not fresh:
            return None
        best = max(fresh, key=lambda spot: spot.margin)
        self._missed = best.end
        return best

    def _woken(self, hop: Hop) -> list[Keyword]:
        """The keywords whose coarse score is high enough, and has risen since the last hop."""
        if not hop.active:
            self._skipped = hop
            return []
        if self._skipped:  # it holds the pause before whatever opened the gate
            self._coarse.reset()
            self._scores = self._coarse.advance(self._skipped.coarse).max(axis=0)
            self._skipped = None
        before, self._scores = self._scores, self._coarse.advance(hop.coarse).max(axis=0)
        rising = self._scores > np.maximum(self._wakes - self._eager * hop.isolated, before)
        return [self._keywords[place] for place in np.flatnonzero(rising)]

    def _match(self, keyword: Keyword, hop: Hop) -> Spot | None:
        frames = hop.fine(self._window)
        first = max(hop.end - len(frames), self._taken - _OVERLAP - keyword.fine.pause)
        if not (found := keyword.fine.align(frames[first - hop.end :])):
            return None
        score = keyword.fine.score(found.frames)
        start, end = first + found.start, first + found.end
        return Spot(keyword, start, end, score, score - keyword.threshold, found.after)


def _best(spots: list[Spot]) -> Spot:
    """The word of the first utterance: the highest score, unless a longer word holds that one."""
    first = min((spot for spot in spots if spot.accepted), key=lambda spot: spot.end)
    rivals = [
        spot for spot in spots if spot.start < first.end - _OVERLAP and first.start < spot.end
    ]
    best = max(rivals, key=lambda spot: spot.score)
    longer = [
        spot
        for spot in rivals
        if spot.accepted
        and spot.end - spot.start >= best.end - best.start + _LONGER
        and spot.score > best.score - NEAR
    ]
    best = max(longer, key=lambda spot: spot.score, default=best)
    # Of one word's two templates, the one that is already complete saves a wait.
    own = [s for s in rivals if s.keyword.word == best.keyword.word and s.accepted]
    return max(own, key=lambda spot: (spot.after >= SETTLE, spot.score), default=best)
