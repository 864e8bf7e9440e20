"""Patterns, such as `{speaker}/{word}_*`, with which users say what their files' names hold."""

import os
import re
from collections.abc import Sequence

from wordprint.audio.folders import ENDINGS
from wordprint.base.errors import WordprintError
from wordprint.base.labels import normalise_label

Labels = list[tuple[str, str] | None]  # a word and a speaker for each name, if it has them

_FIELDS = ("{word}", "{speaker}")
_COUNTER = r"(?:(?:[^\w/]|_)*\d[^/]*?)?"


def apply_patterns(names: Sequence[str], patterns: Sequence[str]) -> Labels:
    """What the first pattern that fits finds in each name."""
    expressions = [compile_pattern(pattern) for pattern in patterns]
    labels: Labels = []
    for name in names:
        match = next(filter(None, (e.search(name) for e in expressions)), None)
        fields = match.groupdict() if match else {}
        labels.append((fields.get("word", ""), fields.get("speaker", "")) if match else None)
    return labels


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """An expression for the end of a path, from `{word}`, `{speaker}`, other fields and `*`."""
    stem, ending = os.path.splitext(normalise_label(pattern).replace("\\", "/"))
    text = stem if ending.lower() in {*ENDINGS, ".*"} else stem + ending
    parts = re.split(r"((?:\{word\}|\{speaker\})\{take\}|\{\w*\}|\*)", text)
    expression = ""
    for index, part in enumerate(parts):
        field = part.removesuffix("{take}")
        if field in _FIELDS:
            counted = field != part  # with no separator, as in `anna1`, the take is the digits
            name, value = field[1:-1], "[^/]+?" if counted else "[^/]+"
            expression += f"(?P={name})" if f"<{name}>" in expression else f"(?P<{name}>{value})"
            expression += _COUNTER * counted
        else:
            expression += "[^/]*?" if index % 2 else re.escape(part)
    compiled = re.compile(f"(?:^|/){expression}$", re.IGNORECASE)
    if not compiled.groupindex:
        raise WordprintError(f"the pattern {pattern!r} needs a {{word}} field")
    return compiled
