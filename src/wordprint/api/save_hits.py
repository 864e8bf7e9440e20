"""Write hits and detections for other programs: Audacity's labels, and clips."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wordprint.audio.timeline import excerpts
from wordprint.audio.wav import to_wav
from wordprint.base.arrays import Floats

if TYPE_CHECKING:
    from wordprint.api.matching import Hit

_MARGIN = 0.1  # seconds around a hit's clip


class LabelTracks:
    """A label track for each recording, as Audacity's File > Import > Labels reads it.

    Each label is written at once, so a stream that never ends loses none.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, Path] = {}

    def add(self, recording: str, start: float, end: float, text: str) -> None:
        if recording not in self._files:
            self._files[recording] = _new_file(self._folder, Path(recording).stem, ".txt")
        with self._files[recording].open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{start:.3f}\t{end:.3f}\t{' '.join(text.split())}\n")


def save_clip(folder: Path, word: str, recording: str, start: float, samples: Floats) -> None:
    target = _new_file(folder, f"{word[:35]}_{Path(recording).stem[-35:]}_{start:.2f}", ".wav")
    target.write_bytes(to_wav(samples))


def save_labels(hits: Sequence[Hit], folder: Path) -> None:
    tracks = LabelTracks(folder)
    for hit in sorted(hits, key=lambda hit: hit.start):
        tracks.add(hit.path, hit.start, hit.end, f"{_word(hit)} {hit.score:.2f}")


def save_clips(hits: Sequence[Hit], folder: Path) -> None:
    """A WAV for each hit. Each recording is decoded once, as a stream."""
    for path, own in _by_recording(hits).items():
        spans = [(hit.start - _MARGIN, hit.end + _MARGIN) for hit in own]
        for hit, excerpt in zip(own, excerpts(path, spans), strict=True):
            save_clip(folder, _word(hit), path, hit.start, excerpt.samples)


def _word(hit: Hit) -> str:
    return "weak " * hit.weak + Path(hit.query).stem


def _by_recording(hits: Sequence[Hit]) -> dict[str, list[Hit]]:
    groups = defaultdict(list)
    for hit in sorted(hits, key=lambda hit: hit.start):
        groups[hit.path].append(hit)
    return groups


def _new_file(folder: Path, stem: str, ending: str) -> Path:
    """A name inside the folder that no file has yet, so that nothing is ever overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    stem, number = re.sub(r"[^\w.-]+", "-", stem).strip(".-")[-80:] or "hit", 1
    while (path := folder / f"{stem}{f' ({number})' * (number > 1)}{ending}").exists():
        number += 1
    return path
