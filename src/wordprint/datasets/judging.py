"""Let the sound choose among the readings of a folder's names.

A reading says which clips hold one word. Two are compared on the pairs of clips that they disagree
about: those that the right one joins sound alike, and those that it splits do not.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Bools, Floats
from wordprint.datasets.likeness import Sample
from wordprint.datasets.readings import Reading
from wordprint.datasets.speakers import groups_voices, possible_speakers

_CLEAR = 0.04  # a mean likeness that is further from 0 than this is evidence
_MIXED = 0.4  # a word is several if more of its pairs than this are unlike
_TWIN = 0.35  # how much less alike one word's clips may be under two names than under one
_TWINNED = 0.6  # words are fewer than their names if more of them than this sound like another


def choose(readings: list[Reading], sample: Sample) -> list[Reading]:
    """The readings that the sound leaves. The encoder runs only where cepstra leave doubt."""
    usual, *rivals = readings
    folders = usual.folder_a_word
    if len(sample.clips) < 2:
        plain = folders or usual.word.level is None
        return [usual] if plain else [r for r in readings if r.word.level is not None] or readings
    rough = _Judge(readings, sample, sample.cepstral_likeness)
    named = [c for c in possible_speakers(usual.word, usual.others) if not c.numeric]
    plain = folders or all(groups_voices(column, usual.word, sample) for column in named)
    if folders and not any(rough.doubts(usual, rival, -_CLEAR) for rival in rivals):
        return [usual]
    if plain and named and rough.left() == [usual]:
        return [usual]
    if sample.encoder_likeness is None:
        crossing = [rival for rival in rivals if not (folders and rival.merges_folders)]
        doubts = [rival for rival in crossing if rough.doubts(usual, rival, _CLEAR)]
        return [usual, *doubts] if plain else readings
    judge = _Judge(readings, sample, sample.encoder_likeness)
    left = judge.left()
    if not folders:
        return left
    doubts = [rival for rival in rivals if judge.doubts(usual, rival, _CLEAR)]
    # Two groups are too little to overrule folders on, and folders that sound alike may be words.
    sure = len(left) == 1 and len(left[0].word.distinct) > 2 and not left[0].merges_folders
    return left if sure and left[0] in doubts else [usual, *doubts]


@dataclass(frozen=True)
class _Judge:
    """Weighs readings by one measure of likeness."""

    readings: list[Reading]
    sample: Sample
    likeness: Floats

    def left(self) -> list[Reading]:
        """One reading only if it clearly beats each other one; none if even that one is wrong."""
        beats = {(a, b): self._beats(a, b) for a, b in itertools.permutations(self.readings, 2)}
        for best in self.readings:
            if all(beats[best, other] for other in self.readings if other is not best):
                longer = [r for r in self.readings if self._may_lengthen(best, r)]
                return [] if self._mixed(best) or self._twinned(best) else [best, *longer]
        unbeaten = [r for r in self.readings if not any(beats.get((o, r)) for o in self.readings)]
        close = [r for r in self.readings if not all(beats.get((u, r)) for u in unbeaten)]
        return sorted(close or self.readings, key=lambda r: -self.likeness[self._same(r)].sum())

    def doubts(self, usual: Reading, rival: Reading, margin: float) -> bool:
        """Whether a rival groups the clips better, by `margin`, or by more if it groups voices."""
        joined, split = self._disputed(rival, usual)
        if not joined.any():
            return False
        if not split.any():  # the folders may be people who all say the same
            alike = min(0, 1.5 * margin, self._mean(self._same(usual), 1) - margin) - _CLEAR
            return self._mean(joined) > alike and groups_voices(usual.word, rival.word, self.sample)
        if not rival.word.numeric:
            voices = self.sample.voice_distance
            margin += -_CLEAR if voices[joined].mean() > voices[split].mean() else _CLEAR
        return self._mean(split) + margin < min(self._mean(joined), _CLEAR / 2)

    def _beats(self, reading: Reading, rival: Reading) -> bool:
        joined, split = self._disputed(reading, rival)
        heard = joined.any() or split.any()
        return bool(heard and self._mean(joined, 1) > _CLEAR and self._mean(split, -1) < -_CLEAR)

    def _mixed(self, reading: Reading) -> bool:
        within = self.likeness[self._same(reading)]
        return bool(len(within) and np.mean(within < -_CLEAR) > _MIXED)

    def _twinned(self, reading: Reading) -> bool:
        """As `dooranna` and `doorbo` are, where nothing separates the word from the speaker."""
        groups = reading.word.groups[self.sample.rows]
        members = np.unique(groups)[:, None] == groups
        shares = members / members.sum(axis=1, keepdims=True)
        between = shares @ self.likeness @ shares.T
        np.fill_diagonal(between, -1)
        alike = max(_CLEAR, self._mean(self._same(reading)) - _TWIN)
        return bool(np.mean(between.max(axis=1) > alike) > _TWINNED)

    def _may_lengthen(self, best: Reading, rival: Reading) -> bool:
        """Whether a rival adds a part to the word that is heard, and yet is no voice or manner."""
        added = [column for column in best.others if column not in rival.others]
        if len(added) != 1 or best.folder_a_word or self._disputed(rival, best)[0].any():
            return False
        if added[0].numeric or added[0] not in possible_speakers(best.word, best.others):
            return False
        split = self._disputed(rival, best)[1]
        heard = self._mean(self._same(rival), 1) - self._mean(split, 1) > 3 * _CLEAR
        return heard and not groups_voices(added[0], best.word, self.sample)

    def _disputed(self, reading: Reading, rival: Reading) -> tuple[Bools, Bools]:
        """The pairs that only `reading` calls one word, and those that only `rival` does."""
        ours, theirs = self._same(reading), self._same(rival)
        return ours & ~theirs, theirs & ~ours

    def _same(self, reading: Reading) -> Bools:
        groups = reading.word.groups[self.sample.rows]
        return np.triu(groups[:, None] == groups, 1)

    def _mean(self, pairs: Bools, otherwise: float = 0) -> float:
        return float(self.likeness[pairs].mean()) if pairs.any() else otherwise
