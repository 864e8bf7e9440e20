"""Where the words lie in a long recording: Audacity's labels, Praat's TextGrids, typed times."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wordprint.base.errors import WordprintError
from wordprint.base.labels import label_key, normalise_label
from wordprint.datasets.listing import Span

_SECONDS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_TIME = re.compile(rf"(?:(?:(\d+):)?(\d+):)?({_SECONDS})\s*s?")
_ONE_TIME = rf'"?(-?[\d:]*{_SECONDS})"?'
_AUDACITY_LINE = re.compile(rf"{_ONE_TIME}[\s;,]+{_ONE_TIME}(?:[\s;,]+(.*))?")
_TIMED_LINE = re.compile(r"[.,]\d+\t")
_LABEL_FILE = re.compile(r"(.+?)([\W_]+labels?)?\.(txt|textgrid)")
_AUTOMATIC = re.compile(r"sound \d+")  # what Audacity's Label Sounds writes


class Label(NamedTuple):
    span: Span
    text: str  # empty where the label marks a take but names no word


def read_span(start: str, end: str, place: str) -> Span:
    span = read_time(start, place), read_time(end, place)
    if span[1] < span[0]:
        raise WordprintError(f"{place}: the end, {end}, is before the start, {start}")
    return span


def read_time(text: str, place: str) -> float:
    """Seconds from `75.5`, `75,5`, `1:15.5` or `0:01:15.5`."""
    if not (match := _TIME.fullmatch(text)):
        raise WordprintError(f"{place}: {text!r} is not a time, such as 75.5 (seconds) or 1:15.5")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    if (time := 3600 * hours + 60 * minutes + seconds) > 1e9:
        raise WordprintError(f"{place}: no recording lasts {text} seconds")
    return time


def find_labels(recordings: Iterable[Path]) -> dict[Path, list[Label]]:
    """The labels of each recording that has some beside it, as `a.txt` is beside `a.flac`."""
    folders: dict[Path, dict[str, list[Path]]] = {}
    found = {}
    for path in recordings:
        if path.parent not in folders:
            folders[path.parent] = _label_files(path.parent)
        beside = folders[path.parent]
        files = beside.get(label_key(path.name)) or beside.get(label_key(path.stem), [])
        read = {file: labels for file in files if (labels := _read_labels(file))}
        if len({tuple(labels) for labels in read.values()}) > 1:
            names = " and ".join(file.name for file in read)
            raise WordprintError(f"{path}: {names} label it differently; keep one of them")
        if read:
            found[path] = next(iter(read.values()))
    return found


def _label_files(folder: Path) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if (match := _LABEL_FILE.fullmatch(label_key(path.name))) and path.is_file():
            files[match[1]].append(path)
    return files


def _read_labels(path: Path) -> list[Label]:
    labels = _read_audacity(path) if path.suffix.lower() == ".txt" else _read_textgrid(path)
    return sorted(Label(span, normalise_label(text)) for span, text in labels)


def _read_audacity(path: Path) -> list[Label]:
    """Nothing for a text without times, such as a transcript."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text and _AUDACITY_LINE.search(text.replace("\0", "")):
        raise WordprintError(f"{path}: not UTF-8 text; save it as UTF-8")
    labels = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        place = f"{path}, line {number}"
        if match := _AUDACITY_LINE.fullmatch(line):
            start, end, word = match.groups("")
            if "\ufffd" in word:
                raise WordprintError(f"{place}: not UTF-8 text; save it as UTF-8")
            word = "" if _AUTOMATIC.fullmatch(label_key(word)) else word.strip('"')
            labels.append(Label(read_span(start, end, place), word))
        elif line[:1] in "\\#":  # empty, the frequencies of a label, or a comment
            continue
        elif labels or _TIMED_LINE.search(line):  # anything else may be a title
            raise WordprintError(f"{place}: expected a start, an end and a word, between tabs")
    return labels if "\t" in text or len(labels) > 1 else []


def _read_textgrid(path: Path) -> list[Label]:
    """From the tiers that have `word` in their name, or else from the only one with labels."""
    from praatio import textgrid

    try:
        grid = textgrid.openTextgrid(str(path), False, "silence", "rename")
    except Exception as error:  # praatio's parser lets any kind through
        raise WordprintError(
            f"{path}: not a TextGrid in UTF-8 or UTF-16 ({type(error).__name__}); "
            "in Praat, use 'Save as text file'"
        ) from None
    tiers = [t for t in grid.tiers if isinstance(t, textgrid.IntervalTier) and t.entries]
    named = [tier for tier in tiers if "word" in tier.name.lower()]
    if not named and len(tiers) > 1:
        names = ", ".join(repr(tier.name) for tier in tiers)
        raise WordprintError(f"{path}: any of {names} could hold the words; call that tier 'words'")
    return [
        Label((start, end), text) for tier in named or tiers for start, end, text in tier.entries
    ]
