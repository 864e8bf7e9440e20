"""Tell the word and the speaker of each recording from a folder's names or from a CSV."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from wordprint.audio.folders import ENDINGS, find_audio, find_other_files
from wordprint.base.errors import WordprintError
from wordprint.base.tables import read_table
from wordprint.datasets.listing import (
    Entry,
    Finding,
    Listing,
    is_negative,
    label_key,
    normalise_label,
)

Labels = list[tuple[str, str] | None]  # a word and a speaker for each file, if it has them

_SPEECH_COMMANDS = ["_unknown_/{word}_{speaker}_nohash_{take}", "{word}/{speaker}_nohash_{take}"]
_DATE = re.compile(r"(19|20)\d\d(\d{4,})?")
_TAKE = re.compile(r"(take|rec|recording|clip|sample|audio|voice|memo|track|copy|new|t|v)\d*")


def list_recordings(data: Path, patterns: Sequence[str] = ()) -> Listing:
    """The labelled recordings of a folder or a CSV. `patterns` override a folder's own layout."""
    if not data.exists():
        raise WordprintError(f"{data}: no such folder or CSV file")
    return _list_folder(data, patterns) if data.is_dir() else _list_table(data)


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
    if path.suffix.lower() in ENDINGS:
        raise WordprintError(f"{path}: this is one recording; name a folder of them, or a CSV")
    entries = [
        Entry(line["path"], line["word"], line.get("speaker"), resolve(path.parent, line["path"]))
        for line in read_table(path, ["path", "word"])
    ]
    return Listing.of(entries, "a CSV")


def _list_folder(folder: Path, patterns: Sequence[str]) -> Listing:
    files = find_audio(folder)
    spoken = compile_pattern(_SPEECH_COMMANDS[0])
    negatives = {
        file: Entry(file.relative_to(folder).as_posix(), label, "", file)
        for file in files
        for label in filter(is_negative, file.relative_to(folder).parts[:-1])
        if not spoken.search(file.as_posix())
    }
    files = [file for file in files if file not in negatives]
    if not files:
        raise WordprintError(f"{folder}: no audio files in this folder")
    names = [
        PurePosixPath(normalise_label(f.relative_to(folder).with_suffix("").as_posix()))
        for f in files
    ]
    if (
        not patterns
        and len({f.parent for f in files}) == 1
        and all(n.name.isdigit() for n in names)
    ):
        names = [PurePosixPath(files[0].parent.resolve().name, name.name) for name in names]
        patterns = ["{word}/*"]
    labels, layout = _by_pattern(names, patterns) if patterns else _by_layout(names)
    entries = []
    findings = [
        Finding(path.relative_to(folder).as_posix(), "not audio", "by the end of its name", True)
        for path in find_other_files(folder)
    ]
    for file, label in zip(files, labels, strict=True):
        path = file.relative_to(folder).as_posix()
        if label:
            entries.append(Entry(path, *label, file))
        else:
            findings.append(Finding(path, "no word", f"the name does not fit {layout}", True))
    if not entries:
        raise WordprintError(
            f"{folder}: no file name fits {layout}, for example {names[0]}; put each word's "
            "recordings in a folder of its own, or give a pattern such as '{speaker}-{word}'"
        )
    return Listing.of([*entries, *negatives.values()], layout, findings)


def _by_pattern(names: Sequence[PurePosixPath], patterns: Sequence[str]) -> tuple[Labels, str]:
    expressions = [compile_pattern(pattern) for pattern in patterns]
    labels: Labels = []
    for name in names:
        match = next(filter(None, (e.search(str(name)) for e in expressions)), None)
        labels.append(match and (match["word"], match.groupdict().get("speaker", "")))
    return labels, " or ".join(patterns)


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """An expression for the end of a path, from `{word}`, `{speaker}`, other fields and `*`."""
    stem, ending = os.path.splitext(normalise_label(pattern).replace("\\", "/"))
    parts = re.split(r"(\{\w*\}|\*)", stem if ending.lower() in {*ENDINGS, ".*"} else stem + ending)
    if "{word}" not in parts:
        raise WordprintError(f"the pattern {pattern!r} needs a {{word}} field")
    expression = ""
    for index, part in enumerate(parts):
        if part in ("{word}", "{speaker}"):
            field = part[1:-1]
            expression += f"(?P={field})" if part in parts[:index] else f"(?P<{field}>[^/]+)"
        else:
            expression += "[^/]*?" if index % 2 else re.escape(part)
    return re.compile(f"(?:^|/){expression}$", re.IGNORECASE)


def _by_layout(names: Sequence[PurePosixPath]) -> tuple[Labels, str]:
    while len({name.parts[0] for name in names}) == 1 and len(names[0].parts) > 1:
        names = [PurePosixPath(*name.parts[1:]) for name in names]
    nested = [name for name in names if len(name.parts) > 1]
    if len(nested) < len(names) / 2:
        flat = sum(name.name.count("_") >= 2 for name in names) >= len(names) / 2
        return _by_pattern(names, ["{word}_{speaker}_{take}" if flat else "{word}_{take}"])
    if all("_nohash_" in name.name for name in nested):
        return _by_pattern(names, _SPEECH_COMMANDS)[0], _SPEECH_COMMANDS[1]
    deep = all(len(name.parts) > 2 for name in nested)
    if deep and _recurs(nested, [name.parts[1] for name in nested]):
        raise WordprintError(
            f"in {nested[0]}, either folder could be the word; say which with the pattern "
            "'{word}/{speaker}/*' or '{speaker}/{word}/*'"
        )
    labels = {n: (n.parts[0], who) for n, who in zip(nested, _speakers(nested), strict=True)}
    return [labels.get(name) for name in names], "a folder a word"


def _speakers(names: Sequence[PurePosixPath]) -> list[str]:
    """The part of the file names that tells speakers: it recurs between words, and is no take."""
    fields = [_fields(name) for name in names]
    columns = [[row[i] if i < len(row) else "" for row in fields] for i in range(3)]
    for column in columns:
        lettered = [value if re.search(r"[^\W\d]", value) else "" for value in column]
        plain = [re.sub(r"(?<=\D)\d+$", "", value) for value in lettered]
        # "anna1" is a take of Anna's, unless a take follows it, as in "s01_2".
        numbered = all(len(row) == 1 for row in fields)
        if _recurs(names, plain if numbered else lettered):
            return plain if numbered else column
    leading = [row[0] if len(row) > 1 else "" for row in fields]
    numbers = [v if v.isdigit() and not _DATE.fullmatch(v) else "" for v in leading]
    return numbers if _recurs(names, numbers) else [""] * len(names)


def _fields(name: PurePosixPath) -> list[str]:
    """The parts of a file's name, without the word and what recorders put there."""
    word = r"[\W_]*".join(re.escape(part) for part in re.split(r"[\s_-]+", name.parts[0]))
    rest = re.sub(rf"(?<![^\W_]){word}(?![^\W\d_])", "_", name.name, count=1, flags=re.IGNORECASE)
    parts = re.split(r"[\s_\-.,()]+", rest)
    takes = (re.sub(r"\D", "", part) if _TAKE.fullmatch(part.lower()) else part for part in parts)
    return [part for part in takes if part]


def _recurs(names: Sequence[PurePosixPath], values: Sequence[str]) -> bool:
    """Whether nearly all files have a value, of several, and most share it with another word."""
    folders = defaultdict(set)
    for name, value in zip(names, values, strict=True):
        if value:
            folders[value.casefold()].add(name.parts[0])
    shared = sum(len(folders.get(value.casefold(), ())) > 1 for value in values)
    named = sum(map(bool, values))
    return len(folders) > 1 and named >= 0.8 * len(values) and shared >= len(values) / 2
