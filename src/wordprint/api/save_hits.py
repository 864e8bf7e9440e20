"""Write the hits of a search for other programs: Audacity's labels, and clips."""

import re
import wave
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from wordprint.api.matching import Hit
from wordprint.audio.decode import RATE, stream
from wordprint.base.arrays import Floats

_MARGIN = 0.1  # seconds around a hit's clip


def save_labels(hits: Sequence[Hit], folder: Path) -> None:
    """A label track for each recording, as Audacity's File > Import > Labels reads it."""
    for path, own in _by_recording(hits).items():
        lines = (
            f"{h.start:.3f}\t{h.end:.3f}\t{' '.join(Path(h.query).stem.split())} {h.score:.2f}\n"
            for h in own
        )
        _new_file(folder, Path(path).stem, ".txt").write_text("".join(lines), "utf-8", "replace")


def save_clips(hits: Sequence[Hit], folder: Path) -> None:
    """A WAV for each hit. Each recording is decoded once, as a stream."""
    for path, own in _by_recording(hits).items():
        for hit, samples in _cut(path, own):
            target = _new_file(
                folder, f"{Path(hit.query).stem}_{Path(path).stem}_{hit.start:.2f}", ".wav"
            )
            with wave.open(str(target), "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                level = max(np.abs(samples).max(initial=0), 1)
                file.writeframes((samples / level * 32767).astype("<i2").tobytes())


def _cut(path: str, hits: Sequence[Hit]) -> Iterator[tuple[Hit, Floats]]:
    blocks, held, offset = stream(path), np.zeros(0, np.float32), 0
    for hit in hits:
        first, last = max(int((hit.start - _MARGIN) * RATE), 0), int((hit.end + _MARGIN) * RATE)
        while offset + len(held) < last and (block := next(blocks, None)) is not None:
            passed = min(first - offset, len(held))
            held, offset = np.concatenate([held[passed:], block]), offset + passed
        yield hit, held[first - offset : last - offset]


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
