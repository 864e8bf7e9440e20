"""The ways in which a folder's names can be read: each takes some adjacent columns for the word."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wordprint.datasets.names import Column


@dataclass(frozen=True, eq=False)
class Reading:
    word: Column  # empty in the reading that all the clips hold one word
    others: list[Column]

    @property
    def one_word(self) -> bool:
        return not self.word.distinct

    @cached_property
    def folder_a_word(self) -> bool:
        """The word is the whole of the top folder, and no folder's name recurs under the words."""
        rest = [c for c in self.others if c.level is not None and c.filled > 0.8]
        return self.word.level == 0 and all(
            c.level and len(set(zip(c.groups, self.word.groups, strict=True))) == len(c.distinct)
            for c in rest
        )

    @property
    def merges_folders(self) -> bool:
        """For a rival of a folder a word: it calls several of the top folders one word."""
        return self.one_word or self.word.level == 0

    def pattern(self, speaker: Column | None) -> str:
        """As `--pattern` would say it, drawn from the shortest name."""
        names, fields = self.word.names, {"{word}": self.word, "{speaker}": speaker}
        used = {field: column for field, column in fields.items() if column and column.distinct}
        rows = (row for row in range(len(names)) if all(c.values[row] for c in used.values()))
        row = min(rows, key=lambda row: len(names[row]), default=0)
        pattern = names[row]
        places = sorted((column.places[row], field) for field, column in used.items())
        for (start, end), field in reversed(places):
            pattern = pattern[:start] + field + pattern[end:]
        pattern = re.sub(r"[^\s_\-.,()/]+", _wild, pattern)
        parts = [part if "{" in part else "*" for part in pattern.split("/")]
        path = "/".join(parts)
        return f"{{word}}/{path}" if self.one_word else re.sub(r"^(\*/)+", "", path)


def list_readings(columns: Sequence[Column]) -> list[Reading]:
    """Those that group the files differently. The usual one is first, and one word for all last."""
    ranked = []
    for first, last in itertools.combinations_with_replacement(range(len(columns)), 2):
        own, others = columns[first : last + 1], [*columns[:first], *columns[last + 1 :]]
        if own[0].level != own[-1].level or min(own[0].filled, own[-1].filled) < 0.5:
            continue
        word = own[0].through(own[-1])
        folder = word.level is not None and all(other.level != word.level for other in others)
        varied = min(len(own[0].distinct), len(own[-1].distinct)) > 1
        if len(word.distinct) > 1 and (folder or (varied and not _is_serial(word))):
            # Of those that group alike: a whole folder, then text before numbers, then the longest.
            likeliest = not folder, own[0].numeric + own[-1].numeric, first, -last
            ranked.append((likeliest, (first, last), Reading(word, others)))
    found: dict[bytes, tuple[tuple[int, int], Reading]] = {}
    for _, place, reading in sorted(ranked, key=lambda each: each[0]):
        found.setdefault(reading.word.groups.tobytes(), (place, reading))
    ordered = sorted(found.values(), key=lambda each: (not each[1].folder_a_word, each[0]))
    nothing = Column(columns[0].names, [(0, 0)] * len(columns[0].names), None)
    return [*(reading for _, reading in ordered), Reading(nothing, list(columns))]


def _is_serial(column: Column) -> bool:
    """Whether it is a running number or an identifier, of which each file has its own."""
    numbered = sum(bool(re.search(r"\d", value)) for value in column.distinct)
    return len(column.distinct) > 0.9 * len(column.names) and 2 * numbered > len(column.distinct)


def _wild(part: re.Match[str]) -> str:
    """Letters that touch a field stay, as nothing else marks its edge."""
    return re.sub(r"\d+", "*", part[0]).replace("}*", "}{take}") if "{" in part[0] else "*"
