"""Line up a folder's file names in columns, without yet saying what any column means."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordprint.base.arrays import Ints

Place = tuple[int, int]  # of a part, in its name

_NOWHERE = (0, 0)
_PART = re.compile(r"[^\s_\-.,()\[\]\0]+?(?:(?<=[a-z])(?=[A-Z][a-z])|(?=[\s_\-.,()\[\]\0]|$))")
_COPY = re.compile(r"(\s*\(\d+\)|\s(- )?copy( \d+)?)+$", re.IGNORECASE)
_STAMP = re.compile(
    r"(?<!\d)((19|20)\d\d([-_. ]?)(0\d|1[0-2])\3[0-3]\d([-_T]?\d\d([-.:]?\d\d){1,2}Z?)?"  # 20260301
    r"|\d\d?[-_.]\d\d?[-_.](19|20)\d\d"  # 01-03-2026
    r"|(?<!\d[-.])\d\d?[-.:]\d\d[-.:]\d\d(?![-.]\d)"  # 10.15.22, but no part of 03-01-06-02
    r"|\d\d(0\d|1[0-2])[0-3]\d[-_]\d{4,6})(?!\d)"  # 260301_101501
)
_CODE = re.compile(r"\D*\d+|\D+")
_NUMBERED = re.compile(r"(.*\D)(\d+)")


@dataclass(frozen=True)
class Column:
    """The same part of every name, such as `anna` and `bo` in `kettle/anna_1` and `lamp/bo_2`."""

    names: Sequence[str]
    places: Sequence[Place]
    level: int | None  # of its folder, from the top; None in the file's own name

    @cached_property
    def values(self) -> list[str]:
        return [name[start:end] for name, (start, end) in zip(self.names, self.places, strict=True)]

    @cached_property
    def groups(self) -> Ints:
        """A number for each value, in order of appearance. Letter case makes no difference."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(v.casefold(), len(numbers)) for v in self.values])

    @cached_property
    def distinct(self) -> set[str]:
        return {value.casefold() for value in self.values} - {""}

    @property
    def numeric(self) -> bool:
        return 2 * sum(map(str.isdigit, self.distinct)) > len(self.distinct)

    @property
    def filled(self) -> float:
        """The share of the names that have this part."""
        return 1 - self.values.count("") / len(self.values)

    def through(self, last: Column) -> Column:
        """One column from this to a later one, with all that lies between."""
        pairs = zip(self.places, last.places, strict=True)
        return Column(
            self.names, [(a[0], b[1]) if a[1] and b[1] else a for a, b in pairs], self.level
        )


def line_up(names: Sequence[str]) -> list[Column]:
    """The columns of paths without endings, from the left. Dates and times are in none."""
    columns, stems = [], [name.rpartition("/")[2] for name in names]
    for level in range(max(name.count("/") for name in names)):
        folders = Column(names, [_folder(name, level) for name in names], level)
        columns += _folder_columns(folders)
        stems = _without(stems, folders.values)
    rows, takes = [], []
    for name, stem in zip(names, stems, strict=True):
        text = _STAMP.sub(_blank, _COPY.sub(_blank, stem)).rjust(len(name), "\0")
        parts = [part.span() for part in _PART.finditer(text)]
        takes.append(_pop_take(text, parts))
        rows.append(parts)
    for places in _align(names, rows):
        columns += _split_codes(column := Column(names, places, None)) or _split_numbers(column)
    return [*columns, Column(names, takes, None)]


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def _folder(name: str, level: int) -> Place:
    folders = name.split("/")[:-1]
    start = sum(len(folder) + 1 for folder in folders[:level])
    return (start, start + len(folders[level])) if level < len(folders) else _NOWHERE


def _folder_columns(folders: Column) -> list[Column]:
    """In parts where all have as many, since `kettle_anna/` may hold a word and a speaker."""
    pairs = zip(folders.names, folders.places, strict=True)
    rows = [[part.span() for part in _PART.finditer(name, *place)] for name, place in pairs]
    if len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return [folders]
    for row, (start, end) in zip(rows, folders.places, strict=True):
        row[0], row[-1] = (start, row[0][1]), (row[-1][0], end)
    return [Column(folders.names, places, folders.level) for places in zip(*rows, strict=True)]


def _without(stems: list[str], folders: Sequence[str]) -> list[str]:
    """Blank out a folder's name where its files repeat it. A number may do so by chance."""
    repeats = {folder: _loosely(folder) for folder in set(folders)}
    blanked = [repeats[f].sub(_blank, stem, 1) for stem, f in zip(stems, folders, strict=True)]
    usual = np.mean([new != old for new, old in zip(blanked, stems, strict=True)]) > 0.9
    rows = zip(blanked, stems, folders, strict=True)
    return [new if usual or not folder.isdigit() else old for new, old, folder in rows]


def _loosely(folder: str) -> re.Pattern[str]:
    """An expression for a folder's name as whole words, with any separators between them."""
    words = r"[\W_]*".join(map(re.escape, re.split(r"[\s_-]+", folder)))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W\d_])", re.IGNORECASE)


def _pop_take(text: str, parts: list[Place]) -> Place:
    """Remove the number that ends a name, be it `anna_1` or `anna1`."""
    start, end = parts[-1] if parts else _NOWHERE
    if text[start:end].isdigit():
        return parts.pop()
    if match := _NUMBERED.fullmatch(text, start, end):
        parts[-1] = match.span(1)
        return match.span(2)
    return _NOWHERE


def _align(names: Sequence[str], rows: Sequence[list[Place]]) -> list[Sequence[Place]]:
    """As many columns as nearly all names have parts. One takes the rest, as a phrase must.

    That one is chosen by minimum description length: it leaves the fewest distinct values.
    """
    count = max(sorted(map(len, rows))[len(rows) // 10], 1)

    def stretched(wide: int) -> list[Sequence[Place]]:
        fitted = []
        for row in rows:
            if (last := wide + len(row) - count) > wide:
                row = [*row[:wide], (row[wide][0], row[last][1]), *row[last + 1 :]]
            fitted.append(row + [_NOWHERE] * (count - len(row)))
        return list(zip(*fitted, strict=True))

    def values(columns: list[Sequence[Place]]) -> int:
        return sum(len(Column(names, places, None).distinct) for places in columns)

    return min(map(stretched, reversed(range(count))), key=values)


def _split_codes(column: Column) -> list[Column]:
    """`R1S2T3` is three parts, where all the names have the same letters."""
    forms = {re.sub(r"\d+", "0", value) for value in column.distinct}
    if len(forms) != 1 or forms.pop().count("0") < 2 or column.filled < 1:
        return []
    pairs = zip(column.names, column.places, strict=True)
    rows = ([code.span() for code in _CODE.finditer(name, *place)] for name, place in pairs)
    return [Column(column.names, places, None) for places in zip(*rows, strict=True)]


def _split_numbers(column: Column) -> list[Column]:
    """`anna1`, `anna2` and `bo1` are names and numbers. `s01` and `s02` are whole."""
    pairs = zip(column.names, column.places, strict=True)
    found = (_NUMBERED.fullmatch(name, *place) for name, place in pairs)
    matches = list(itertools.takewhile(lambda m: m and m[1].isalpha() and len(m[1]) > 1, found))
    if len(matches) < len(column.names):
        return [column]
    halves = [Column(column.names, [m.span(n) for m in matches if m], None) for n in (1, 2)]
    return halves if len(halves[0].distinct) > 1 else [column]
