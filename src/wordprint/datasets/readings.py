"""Tell the word and the speaker from a folder's names: list each reading, and let the sound choose.

A reading takes some neighbouring columns of the names for the word. It thereby says which clips
hold one word, so two readings can be compared on the pairs of clips that they disagree about.
"""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.arrays import Bools, Floats
from wordprint.base.errors import WordprintError
from wordprint.datasets.likeness import Sample
from wordprint.datasets.names import Column, line_up
from wordprint.datasets.patterns import Labels, apply_patterns
from wordprint.datasets.speakers import (
    find_speakers,
    groups_voices,
    is_impersonal,
    possible_speakers,
)

_CLEAR = 0.04  # a mean likeness that is further from 0 than this is evidence
_SHOWN = 4


@dataclass(frozen=True, eq=False)
class Reading:
    word: Column  # empty in the reading that all the clips hold one word
    others: list[Column]

    @property
    def one_word(self) -> bool:
        return not self.word.distinct


def read_names(
    names: Sequence[str], title: str, read: Callable[[int], Clip | None]
) -> tuple[Labels, str]:
    """The labels of the paths in a folder called `title`, and the layout's name.

    `read` gives the sound of a row. Where that leaves two readings, the error offers both.
    """
    shared = _shared_folders(names)
    names = [name.split("/", len(shared))[-1] for name in names]
    columns = line_up(names)
    readings = _readings(columns)
    sample = Sample.draw(np.stack([column.groups for column in columns], axis=1), read)
    left = _choose(readings, sample)
    titled = [f"{[title, *shared][-1]}/{name}" for name in names]
    if len(left) != 1:
        raise _question([_pattern(reading) for reading in left or readings], titled)
    reading = left[0]
    speaker = find_speakers(reading.word, reading.others, sample)
    words, layout = reading.word.values, _pattern(reading, speaker)
    if reading.one_word:
        words = [_only_word(columns, title, shared, titled)] * len(names)
        layout = "one word"
    elif _is_folder_a_word(reading):
        layout = "a folder a word"
    speakers = speaker.values if speaker else [""] * len(names)
    return [(w, s) if w else None for w, s in zip(words, speakers, strict=True)], layout


def _shared_folders(names: Sequence[str]) -> list[str]:
    levels = zip(*(name.split("/")[:-1] for name in names), strict=False)
    return [level[0] for level in itertools.takewhile(lambda level: len(set(level)) == 1, levels)]


def _readings(columns: Sequence[Column]) -> list[Reading]:
    """Those that group the files differently, each under its likeliest name, the usual first."""
    ranked = []
    for first, last in itertools.combinations_with_replacement(range(len(columns)), 2):
        own, others = columns[first : last + 1], [*columns[:first], *columns[last + 1 :]]
        if own[0].level != own[-1].level or min(own[0].filled, own[-1].filled) < 0.5:
            continue
        word = own[0].through(own[-1])
        folder = word.level is not None and all(other.level != word.level for other in others)
        varied = min(len(own[0].distinct), len(own[-1].distinct)) > 1
        unique = len(word.distinct) > 0.9 * len(word.names)
        serial = unique and 2 * sum(bool(re.search(r"\d", v)) for v in word.distinct) > len(
            word.distinct
        )
        if len(word.distinct) > 1 and (folder or (varied and not serial)):
            rank = not folder, own[0].numeric + own[-1].numeric, first, -last
            ranked.append((rank, Reading(word, others)))
    found: dict[bytes, Reading] = {}
    for _, reading in sorted(ranked, key=lambda pair: pair[0]):
        found.setdefault(reading.word.groups.tobytes(), reading)
    nothing = Column(columns[0].names, [(0, 0)] * len(columns[0].names), None)
    usual = sorted(found.values(), key=lambda r: (not _is_folder_a_word(r), _extent(r.word)))
    return [*usual, Reading(nothing, list(columns))]


def _extent(column: Column) -> tuple[int, int]:
    return max(column.places, key=lambda place: place[1])


def _is_folder_a_word(reading: Reading) -> bool:
    """The word is the whole of the top folder, and no folders lie under all the words alike."""
    under = [c for c in reading.others if c.level is not None and c.filled > 0.8]
    return reading.word.level == 0 and all(
        c.level and len(set(zip(c.groups, reading.word.groups, strict=True))) == len(c.distinct)
        for c in under
    )


def _choose(readings: list[Reading], sample: Sample) -> list[Reading]:
    """The readings that the sound leaves. The encoder runs only where cepstra leave doubt."""
    usual, *rivals = readings
    folders = _is_folder_a_word(usual)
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
        crossing = [rival for rival in rivals if not (folders and _merges_folders(rival))]
        doubts = [rival for rival in crossing if rough.doubts(usual, rival, _CLEAR)]
        return [usual, *doubts] if plain else readings
    judge = _Judge(readings, sample, sample.encoder_likeness)
    left = judge.left()
    if not folders:
        return left
    doubts = [rival for rival in rivals if judge.doubts(usual, rival, _CLEAR)]
    # Two groups are too little to overrule folders on, and folders that sound alike may be words.
    sure = len(left) == 1 and len(left[0].word.distinct) > 2 and not _merges_folders(left[0])
    return left if sure and left[0] in doubts else [usual, *doubts]


def _merges_folders(reading: Reading) -> bool:
    return reading.one_word or reading.word.level == 0


@dataclass(frozen=True)
class _Judge:
    """Weighs readings by one measure of likeness."""

    readings: list[Reading]
    sample: Sample
    likeness: Floats

    def left(self) -> list[Reading]:
        """One reading only if it clearly beats each other one, and its words' clips are alike."""
        beats = {(a, b): self._beats(a, b) for a, b in itertools.permutations(self.readings, 2)}
        for best in self.readings:
            if all(beats[best, other] for other in self.readings if other is not best):
                within = self.likeness[self._same(best.word)]
                if len(within) and np.mean(within < -_CLEAR) > 0.4:  # a mixture of words
                    return []
                return [best, *(r for r in self.readings if self._may_lengthen(best, r))]
        unbeaten = [r for r in self.readings if not any(beats.get((o, r)) for o in self.readings)]
        close = [r for r in self.readings if not all(beats.get((u, r)) for u in unbeaten)]
        return sorted(
            close or self.readings, key=lambda r: -self.likeness[self._same(r.word)].sum()
        )

    def doubts(self, usual: Reading, rival: Reading, margin: float) -> bool:
        """Whether a rival groups the clips better, by `margin`, or by more if it groups voices."""
        joined, split = self._disputed(rival, usual)
        if not joined.any():
            return False
        if not split.any():
            people = groups_voices(usual.word, rival.word, self.sample)
            return people and self._mean(joined) > 1.5 * margin - _CLEAR
        if not rival.word.numeric:
            voices = self.sample.voice_distance
            margin += -_CLEAR if voices[joined].mean() > voices[split].mean() else _CLEAR
        return self._mean(split) + margin < min(self._mean(joined), _CLEAR / 2)

    def _beats(self, reading: Reading, rival: Reading) -> bool:
        joined, split = self._disputed(reading, rival)
        heard = joined.any() or split.any()
        return bool(heard and self._mean(joined, 1) > _CLEAR and self._mean(split, -1) < -_CLEAR)

    def _may_lengthen(self, best: Reading, rival: Reading) -> bool:
        """Whether a rival adds a part to the word that is heard, and yet is no voice or manner."""
        added = [column for column in best.others if column not in rival.others]
        if len(added) != 1 or _is_folder_a_word(best) or self._disputed(rival, best)[0].any():
            return False
        if added[0].numeric or added[0] not in possible_speakers(best.word, best.others):
            return False
        split = self._disputed(rival, best)[1]
        heard = self._mean(self._same(rival.word), 1) - self._mean(split, 1) > 3 * _CLEAR
        return heard and not groups_voices(added[0], best.word, self.sample)

    def _disputed(self, reading: Reading, rival: Reading) -> tuple[Bools, Bools]:
        """The pairs that only `reading` calls one word, and those that only `rival` does."""
        ours, theirs = self._same(reading.word), self._same(rival.word)
        return ours & ~theirs, theirs & ~ours

    def _same(self, column: Column) -> Bools:
        groups = column.groups[self.sample.rows]
        return np.triu(groups[:, None] == groups, 1)

    def _mean(self, pairs: Bools, otherwise: float = 0) -> float:
        return float(self.likeness[pairs].mean()) if pairs.any() else otherwise


def _only_word(columns: Sequence[Column], title: str, shared: list[str], names: list[str]) -> str:
    """The folder's name, or else the text that all the files' names begin with."""
    folders = [name for name in (title, *shared) if not is_impersonal(name)]
    own = [column for column in columns if column.level is None and column.filled > 0.8]
    fixed = [c for c in own if len(c.distinct) == 1 and not is_impersonal(min(c.distinct))]
    if not fixed or (shared and not is_impersonal(shared[-1])):
        return (folders or [title, *shared])[-1]
    text = fixed[0].through(fixed[-1])
    word = max(text.values if len(text.distinct) == 1 else fixed[0].values)
    named = any(len(column.distinct) > 1 and not column.numeric for column in own)
    if folders and not named and word.casefold() not in folders[-1].casefold():
        raise _question(["{word}/*", _pattern(Reading(text, []))], names)
    return next((name for name in folders if name.casefold() == word.casefold()), word)


def _pattern(reading: Reading, speaker: Column | None = None) -> str:
    """The pattern that says a reading, drawn from its shortest name."""
    word = reading.word
    if speaker is None and len(possible := possible_speakers(word, reading.others)) == 1:
        speaker = None if possible[0].numeric else possible[0]
    fields = {"{word}": word, "{speaker}": speaker}
    used = {field: column for field, column in fields.items() if column and column.distinct}
    rows = (r for r in range(len(word.names)) if all(c.values[r] for c in used.values()))
    row = min(rows, key=lambda row: len(word.names[row]), default=0)
    name, pattern, done = word.names[row], "", 0
    for (start, end), field in sorted((c.places[row], field) for field, c in used.items()):
        pattern += _wild(name[done:start]) + field
        done = end
    pattern = re.sub(r"\}\*", "}{take}", pattern + _wild(name[done:]))
    parts = [part if "{" in part else "*" for part in pattern.split("/")]
    return "/".join(
        ["{word}", *parts] if reading.one_word else itertools.dropwhile("*".__eq__, parts)
    )


def _wild(text: str) -> str:
    return re.sub(r"[^\s_\-.,()/]+", "*", text)


def _question(patterns: Sequence[str], names: Sequence[str]) -> WordprintError:
    lines = [
        f"neither the names, such as {names[0]}, nor the sound make it clear what the word is."
    ]
    lines.append(
        "Put each word's recordings in a folder of its own, list them in a CSV, or choose:"
    )
    for pattern in list(dict.fromkeys(patterns))[:_SHOWN]:
        words = sorted({label[0] for label in apply_patterns(names, [pattern]) if label})
        shown = ", ".join(words[:_SHOWN]) + ", ..." * (len(words) > _SHOWN)
        lines.append(f"  --pattern '{pattern}' for the word{'s' * (len(words) != 1)} {shown}")
    return WordprintError("\n".join(lines))
