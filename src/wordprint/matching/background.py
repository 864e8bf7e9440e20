"""How high a template will score on ordinary speech, and so where its threshold must lie.

No recording is at hand, so speech is simulated: a Markov chain walks over the k-means centroids of
real frames. A regression turns a template's best scores on that walk into a score that real speech
reaches, and a table of ratios gives the tail beyond it. `make reference` fits all three.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import safetensors.numpy

from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.features.projections import REFERENCE, Frames
from wordprint.matching.dtw import BY_ROW, accumulate

_WALKS, _STEPS = 64, 400  # eight minutes in all
_BEST = 8  # of the walks, whose best scores are averaged


@dataclass(frozen=True)
class SpeechChain:
    centroids: Floats  # (states, width)
    transitions: Ints  # (states, states), in proportion to how often each follows each

    def describe(self, template: Floats) -> Floats:
        """The regression's inputs for a template."""
        unit = l2_normalise(template)
        cosines = (unit @ self.centroids.T)[:, self._walks]
        best = accumulate(cosines, BY_ROW, anywhere=True)[-1].max(axis=0) / len(unit)
        simulated = np.sort(best)[-_BEST:].mean()
        return np.array([1, simulated, len(unit) ** -0.5, np.linalg.norm(unit.mean(axis=0))])

    @cached_property
    def _walks(self) -> Ints:
        """(steps, walks) of states, the same every time."""
        limits = self.transitions.cumsum(axis=1, dtype=np.float32)
        limits /= limits[:, -1:]
        states = [np.arange(_WALKS) * len(limits) // _WALKS]
        for draws in np.random.RandomState(0).rand(_STEPS - 1, _WALKS, 1):  # a frozen sequence
            states.append((limits[states[-1]] <= draws).sum(axis=1))
        return np.array(states)


@dataclass(frozen=True)
class Background:
    chain: SpeechChain
    weights: Floats  # of the regression
    log_rates: Floats  # of false alarms an hour, rising
    ratios: Floats  # at each rate, of the threshold to the regression's score

    def threshold(self, template: Floats, per_hour: float) -> float:
        """The score that running speech is expected to pass so many times an hour."""
        level = self.chain.describe(template) @ self.weights
        return round(float(level * np.interp(np.log(per_hour), self.log_rates, self.ratios)), 4)

    def per_hour(self, template: Floats, thresholds: Floats) -> Floats:
        """The inverse: how often running speech is expected to pass each threshold."""
        level = self.chain.describe(template) @ self.weights
        return np.exp(np.interp(-thresholds / level, -self.ratios, self.log_rates))


@cache
def background(kind: Frames) -> Background:
    arrays = safetensors.numpy.load_file(REFERENCE / f"{kind}-background.safetensors")
    chain = SpeechChain(arrays.pop("centroids").astype(np.float32), arrays.pop("transitions"))
    return Background(chain, **arrays)
