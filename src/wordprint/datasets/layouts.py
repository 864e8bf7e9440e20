"""List the labelled recordings of a folder or a CSV."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from wordprint.audio.clip import Clip
from wordprint.audio.folders import ENDINGS, find_audio, find_other_files
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.labels import label_key, normalise_label
from wordprint.base.tables import Line, read_table
from wordprint.datasets.collected import read_clip_name
from wordprint.datasets.detect import detect_layout
from wordprint.datasets.ingest import cut
from wordprint.datasets.listing import (
    Entry,
    Finding,
    Listing,
    Span,
    is_negative,
)
from wordprint.datasets.patterns import Labels, apply_patterns
from wordprint.datasets.spans import Label, find_labels, read_span, read_time

_SPEECH_COMMANDS = ["_unknown_/{word}_{speaker}_nohash_{take}", "{word}/{speaker}_nohash_{take}"]
_UNITS = ("", "_time", "_s", "_sec", "_secs", "_seconds", "_time_s", "_time_seconds")
_SYNONYMS = {
    "path": "file filename file_name filepath file_path audio audio_path audio_file audio_filepath "
    "wav wav_path wav_filename recording clip".split(),
    "word": "label keyword class class_name category command phrase text transcript transcription "
    "sentence".split(),
    "speaker": "speaker_id speakerid speaker_name client_id spk spk_id talker person subject "
    "participant user user_id".split(),
    "start": [name + unit for name in ("start", "begin", "onset") for unit in _UNITS]
    + ["tmin", "xmin", "from", "offset"],
    "end": [name + unit for name in ("end", "stop") for unit in _UNITS]
    + ["tmax", "xmax", "to", "offset"],
}


def list_recordings(data: Path, patterns: Sequence[str] = ()) -> Listing:
    """From a folder, a CSV or one labelled recording. `patterns` override a folder's own layout."""
    if not data.exists():
        raise WordprintError(f"{data}: no such folder or CSV file")
    if data.is_dir():
        return _list_files(data, find_audio(data), find_other_files(data), patterns)
    if data.suffix.lower() not in ENDINGS:
        return _list_table(data)
    if not find_labels([data]):
        raise WordprintError(
            f"{data}: this is one recording, with no labels beside it; "
            "name a folder of them, or a CSV"
        )
    return _list_files(data.parent, [data], [], patterns)


def resolve(folder: Path, typed: str) -> Path:
    """The file that a table means, though typed with backslashes, in other case or accents."""
    path = folder / Path(typed).expanduser() if typed.startswith("~/") else folder / typed
    if os.path.exists(path):
        return path
    found = folder
    for part in Path(typed.replace("\\", "/")).parts:
        if os.path.isdir(found) and not os.path.exists(found / part):
            alike = [name for name in os.listdir(found) if label_key(name) == label_key(part)]
            part = alike[0] if len(alike) == 1 else part
        found /= part
    return found


def _list_table(path: Path) -> Listing:
    find = lru_cache(lambda typed: resolve(path.parent, typed))
    entries = []
    for line in read_table(path, ["path", "word"], synonyms=_SYNONYMS):
        entry = Entry(line["path"], line["word"], line.get("speaker"), find(line["path"]))
        entries.append(entry.part(span) if (span := _span(line)) else entry)
    return Listing.of(entries, "a CSV")


def _span(line: Line) -> Span | None:
    """None for a row without times, which means all of its file."""
    if line.get("start") and not line.get("end") and line.get("duration"):
        start = read_time(line["start"], line.place)
        return start, start + read_time(line["duration"], line.place)
    if line.get("start") or line.get("end"):
        return read_span(line["start"], line["end"], line.place)
    for column, cell in line.cells.items():
        if cell and column.startswith(("start", "begin", "onset")):
            raise WordprintError(
                f"{line.place}: {column} is not understood; give start and end in seconds"
            )
    return None


def _list_files(
    folder: Path, files: Sequence[Path], others: Sequence[Path], patterns: Sequence[str]
) -> Listing:
    if not files:
        raise WordprintError(f"{folder}: no audio files in this folder")

    def shown(file: Path) -> str:
        return file.relative_to(folder).as_posix()

    findings = [Finding(shown(f), "not audio", "by the end of its name", True) for f in others]
    names = {file: normalise_label(shown(file.with_suffix(""))) for file in files}
    negatives = {file: label for file in files if (label := _negative(names[file], patterns))}
    entries = [Entry(shown(file), label, "", file) for file, label in negatives.items()]
    files = [file for file in files if file not in negatives]
    collected = {file: read for file in files if (read := read_clip_name(names[file]))}
    entries += [Entry(shown(file), *read, file) for file, read in collected.items()]
    files = [file for file in files if file not in collected]
    spans = find_labels(files)
    worded = {file: labels for file, labels in spans.items() if any(text for _, text in labels)}
    for file, labels in worded.items():
        named = apply_patterns([names[file]], patterns)[0] or ("", "")
        entries += _parts(Entry(shown(file), *named, file), labels, findings)
    words = {label_key(entry.word) for entry in entries}
    beside = {file.parent for file in worded if label_key(file.parent.name) not in words}
    rest = []
    for file in files:
        if file not in worded and file.parent in beside:
            findings.append(Finding(shown(file), "no word", "it has no labels beside it", True))
        elif file not in worded:
            rest.append(file)
    layouts = ["label files"] * bool(worded) + ["collected clips"] * bool(collected)
    if rest:
        found, layout = _read(folder, rest, [names[file] for file in rest], patterns)
        layouts.append(layout)
        for file, read in zip(rest, found, strict=True):
            if read and read[0]:
                whole = Entry(shown(file), *read, file)
                entries += _parts(whole, spans[file], findings) if file in spans else [whole]
            else:
                findings.append(
                    Finding(shown(file), "no word", f"the name does not fit {layout}", True)
                )
        if not worded and not any(label and label[0] for label in found):
            raise WordprintError(
                f"{folder}: no file name fits {layout}, for example "
                f"{names[rest[0]]}; put each word's recordings in a folder of its own, or give a "
                "pattern such as '{speaker}-{word}'"
            )
    return Listing.of(entries, " and ".join(layouts) or "negatives", findings)


def _negative(name: str, patterns: Sequence[str]) -> str | None:
    """The folder of negatives that a file lies in, unless a pattern finds words in that folder."""
    label = next(filter(is_negative, name.split("/")[:-1]), None)
    own = [p for p in (*patterns, _SPEECH_COMMANDS[0]) if label and label in p]
    return None if own and apply_patterns([name], own)[0] else label


def _parts(whole: Entry, labels: Sequence[Label], findings: list[Finding]) -> list[Entry]:
    parts = [replace(whole, word=text or whole.word).part(span) for span, text in labels]
    findings += [
        Finding(p.path, "no word", "its label is empty", True) for p in parts if not p.word
    ]
    return [part for part in parts if part.word]


def _read(
    folder: Path, files: Sequence[Path], names: Sequence[str], patterns: Sequence[str]
) -> tuple[Labels, str]:
    """Each file's word and speaker, and the name of the layout that gave them."""
    title = normalise_label(folder.resolve().name)
    if not patterns and 2 * sum("_nohash_" in name for name in names) > len(names):
        patterns = _SPEECH_COMMANDS
    for pattern in patterns:
        if "{word}" not in pattern:  # only label files can do without
            raise WordprintError(f"the pattern {pattern!r} needs a {{word}} field")
    if patterns:
        labels = apply_patterns(names, patterns)
        if not any(labels):  # the folder itself may be the word
            labels = apply_patterns([f"{title}/{name}" for name in names], patterns)
        return labels, patterns[1] if patterns is _SPEECH_COMMANDS else " or ".join(patterns)

    def first_clip(row: int) -> Clip | None:
        try:
            return Clip.from_samples(next(cut([Entry("", "", "", files[row])]))[1].samples)
        except AudioError:
            return None

    try:
        return detect_layout(names, title, first_clip)
    except WordprintError as error:
        raise WordprintError(f"{folder}: {error}") from None
