"""A corpus on disk: a manifest, and every clip's samples in one file."""

import dataclasses
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.base.arrays import Bools, Floats, Ints, Strings
from wordprint.base.files import fingerprint
from wordprint.base.tables import read_table, save_table

_FULL_SCALE = 32767


@dataclass(frozen=True)
class ManifestRow:
    """One row of a manifest."""

    path: str
    word: str
    speaker: str
    sha256: str = ""  # of the file
    sound: str = ""  # a hash of the samples, which a lossless copy shares
    rate: int = RATE  # as recorded
    synthetic: int = 0
    source: int = -1  # for an augmented copy, its clip's row in the corpus that it came from
    effects: str = ""
    offset: int = 0  # this and the rest count samples
    length: int = 0
    start: int = 0
    end: int = 0


_COLUMNS = {field.name: field.type for field in dataclasses.fields(ManifestRow)}


class Corpus:
    """Labelled clips. Indexing gives a `Clip`."""

    def __init__(self, folder: Path, items: Sequence[ManifestRow] | None = None) -> None:
        self.folder = folder
        self.items = list(read_manifest(folder) if items is None else items)

    @classmethod
    def write(cls, folder: Path, clips: Iterable[tuple[ManifestRow, Clip]]) -> Corpus:
        """Store clips as they come, so that memory does not grow with the corpus."""
        folder.mkdir(parents=True, exist_ok=True)
        items = []
        with (folder / "samples.pcm").open("wb") as file:
            for item, clip in clips:
                place: dict[str, Any] = {"offset": file.tell() // 2, "length": len(clip.samples)}
                sound = sound_hash(clip)
                items.append(replace(item, sound=sound, start=clip.start, end=clip.end, **place))
                file.write(_pcm(clip))
        return cls(folder, items).save()

    def save(self) -> Corpus:
        rows = ([getattr(item, column) for column in _COLUMNS] for item in self.items)
        save_table(self.folder / "manifest.csv", list(_COLUMNS), rows)
        return self

    def take(self, rows: Iterable[int]) -> Corpus:
        return Corpus(self.folder, [self.items[row] for row in rows])

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, row: int) -> Clip:
        item = self.items[row]
        # Not mapped, as Windows can neither move nor delete a mapped file.
        pcm = np.fromfile(self.folder / "samples.pcm", "<i2", item.length, offset=2 * item.offset)
        return Clip(np.multiply(pcm, 1 / _FULL_SCALE, dtype=np.float32), item.start, item.end)

    @cached_property
    def words(self) -> Strings:
        return np.array([item.word for item in self.items], str)

    @cached_property
    def speakers(self) -> Strings:
        return np.array([item.speaker for item in self.items], str)

    @cached_property
    def spoken(self) -> Bools:
        """Whether speech was found in each clip."""
        return np.array([item.end > item.start for item in self.items], bool)

    @property
    def sources(self) -> Ints:
        return np.array([item.source for item in self.items], int)

    @property
    def seconds(self) -> Floats:
        return np.array([item.length / RATE for item in self.items])

    @property
    def synthetic(self) -> bool:
        return any(item.synthetic for item in self.items)

    @property
    def band_hz(self) -> int:
        """The highest frequency that most of the recordings can hold."""
        return int(np.clip(np.median([item.rate for item in self.items]), 4000, RATE)) // 2

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(
            [
                (i.sound, i.word, i.speaker, i.path, i.rate, i.source, i.start, i.end)
                for i in self.items
            ]
        )


def read_manifest(folder: Path) -> list[ManifestRow]:
    lines = read_table(folder / "manifest.csv", list(_COLUMNS), empty=True)
    return [
        ManifestRow(*(int(line[c]) if kind is int else line.get(c) for c, kind in _COLUMNS.items()))  # type: ignore[arg-type]
        for line in lines
    ]


def sound_hash(clip: Clip) -> str:
    return hashlib.sha256(_pcm(clip)).hexdigest()[:20]


def _pcm(clip: Clip) -> bytes:
    return np.rint(clip.samples * _FULL_SCALE).astype("<i2").tobytes()
