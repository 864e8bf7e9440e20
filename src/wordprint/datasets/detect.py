"""Detect a folder's layout: the word and the speaker in each name, or a question."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.errors import WordprintError
from wordprint.datasets.judging import choose
from wordprint.datasets.likeness import Sample
from wordprint.datasets.names import Column, line_up
from wordprint.datasets.patterns import Labels, apply_patterns
from wordprint.datasets.readings import Reading, list_readings
from wordprint.datasets.speakers import find_speakers, is_impersonal, possible_speakers

_SHOWN = 4  # patterns, and words for each


def detect_layout(
    names: Sequence[str], title: str, read: Callable[[int], Clip | None]
) -> tuple[Labels, str]:
    """The labels of the paths in a folder called `title`, and the layout's name.

    `read` gives the sound of a row. Where that leaves two readings, the error offers both.
    """
    shared = _shared_folders(names)
    names = [name.split("/", len(shared))[-1] for name in names]
    columns = line_up(names)
    readings = list_readings(columns)
    sample = Sample.draw(np.stack([column.groups for column in columns], axis=1), read)
    left = choose(readings, sample)
    titled = [f"{[title, *shared][-1]}/{name}" for name in names]
    if len(left) != 1:
        raise _question([_offer(reading) for reading in left or readings], titled)
    reading = left[0]
    speaker = find_speakers(reading.word, reading.others, sample) or _only_speaker(reading)
    words, layout = reading.word.values, reading.pattern(speaker)
    if reading.one_word:
        words = [_only_word(columns, title, shared, titled)] * len(names)
        layout = "one word"
    elif reading.folder_a_word:
        layout = "a folder a word"
    speakers = speaker.values if speaker else [""] * len(names)
    return [(w, s) if w else None for w, s in zip(words, speakers, strict=True)], layout


def _shared_folders(names: Sequence[str]) -> list[str]:
    levels = zip(*(name.split("/")[:-1] for name in names), strict=False)
    return [level[0] for level in itertools.takewhile(lambda level: len(set(level)) == 1, levels)]


def _only_speaker(reading: Reading) -> Column | None:
    """`anna` where every name is like `kettle_anna_1`. One speaker cannot flatter an estimate."""
    if reading.one_word or reading.word.level is not None or len(reading.others) != 2:
        return None
    name = reading.others[0]
    follows = name.places[0] > reading.word.places[0]
    single = len(name.distinct) == 1 and not is_impersonal(min(name.distinct))
    return name if follows and single else None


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
        raise _question(["{word}/*", _offer(Reading(text, []))], names)
    return next((name for name in folders if name.casefold() == word.casefold()), word)


def _offer(reading: Reading) -> str:
    named = [c for c in possible_speakers(reading.word, reading.others) if not c.numeric]
    return reading.pattern(named[0] if len(named) == 1 else None)


def _question(patterns: Sequence[str], names: Sequence[str]) -> WordprintError:
    lines = [
        f"neither the names, such as {names[0]}, nor the sound make it clear what the word is.",
        "Put each word's recordings in a folder of its own, list them in a CSV, or choose:",
    ]
    for pattern in list(dict.fromkeys(patterns))[:_SHOWN]:
        words = sorted({label[0] for label in apply_patterns(names, [pattern]) if label})
        shown = ", ".join(words[:_SHOWN]) + ", ..." * (len(words) > _SHOWN)
        lines.append(f"  --pattern '{pattern}' for the word{'s' * (len(words) != 1)} {shown}")
    return WordprintError("\n".join(lines))
