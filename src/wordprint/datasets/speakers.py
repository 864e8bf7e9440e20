"""Tell which part of the file names is the speaker, if one surely is.

A false speaker makes an estimate claim new voices that it never met, so doubt means unknown.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from wordprint.datasets.likeness import Sample
from wordprint.datasets.names import Column

_LINES = files(__package__).joinpath("impersonal.txt").read_text(encoding="utf-8").splitlines()
_IMPERSONAL = frozenset(word for line in _LINES if line[:1] != "#" for word in line.split())
_NUMBERED = frozenset("s p sp spk spkr speaker subject participant person user actor".split())
_DATE = re.compile(r"(19|20)\d\d|[12]\d(0\d|1[0-2])[0-3]\d|\d{10,}")
_CLOSER = 0.87  # one person's clips must be this much closer in voice than two people's
_ONE_VOICE = 5  # dB; takes of one word by one person are about 3.5 apart, and two people's 9


def find_speakers(word: Column, others: Sequence[Column], sample: Sample) -> Column | None:
    """The one column that could name people, recurs, and groups the voices."""
    found = [c for c in possible_speakers(word, others) if groups_voices(c, word, sample)]
    if not found or any((column.groups != found[0].groups).any() for column in found):
        return None
    return found[0].through(found[-1]) if found[0].level == found[-1].level else found[0]


def possible_speakers(word: Column, others: Sequence[Column]) -> list[Column]:
    """By the names alone. A number is a take, unless a take follows it or `speaker` precedes it."""
    possible = []
    for index, column in enumerate(others):
        before = others[index - 1].distinct if index else set()
        if column.numeric and len(before) == 1 and before <= _NUMBERED:
            column = others[index - 1].through(column)
        elif column.numeric:
            counted = any(later.numeric and later.filled > 0.8 for later in others[index + 1 :])
            dated = any(map(_DATE.fullmatch, column.distinct))
            if dated or not counted or (index and _describes(others[index - 1], column)):
                continue
        elif 3 * sum(map(is_impersonal, column.distinct)) > len(column.distinct):
            continue
        if len(column.distinct) > 1 and column.filled >= 0.8 and _recurs(column, word):
            possible.append(column)
    return possible


def is_impersonal(value: str) -> bool:
    """Whether a name tells a take, a device, a day or a manner, as `New Recording` does."""
    words = re.findall(r"[^\W\d_]+", value.casefold())
    letter = len(value) == 1 and value.isascii()
    return letter or not words or any(word in _IMPERSONAL for word in words)


def groups_voices(column: Column, word: Column, sample: Sample) -> bool:
    """Whether clips that share a value are alike in voice. With nothing to hear, names decide."""
    if len(sample.clips) < 2:
        return True
    together, one_word = (
        c.groups[sample.rows][:, None] == c.groups[sample.rows] for c in (column, word)
    )
    distance, pairs = sample.voice_distance, ~np.eye(len(sample.rows), dtype=bool)
    ratios = [
        distance[kind & together].mean() / distance[kind & ~together].mean()
        for kind in (pairs & one_word, ~one_word)
        if (kind & together).any() and distance[kind & ~together].any()
    ]
    apart = one_word & ~together if (one_word & ~together).any() else ~together
    return bool(ratios and np.mean(ratios) < _CLOSER and distance[apart].mean() > _ONE_VOICE)


def _describes(before: Column, number: Column) -> bool:
    """Whether a number belongs to the text before it, as in `day 2`."""
    return before.level == number.level and not before.numeric and before.filled > 0.5


def _recurs(column: Column, word: Column) -> bool:
    """Whether most files share their value with another word, or a take of the only word."""
    said = defaultdict(set)
    among = word.groups if word.groups.any() else range(len(word.groups))
    for group, other in zip(column.groups, among, strict=True):
        said[group].add(other)
    return bool(np.mean([len(said[group]) > 1 for group in column.groups]) >= 0.5)
