"""Recordings of any length that hold no taught word."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE, Block, name_of
from wordprint.audio.timeline import excerpts
from wordprint.base.errors import AudioError
from wordprint.base.files import file_hash
from wordprint.datasets.listing import Entry, Finding


@dataclass
class Counted:
    """Blocks that note how long they have lasted as they pass."""

    blocks: Iterable[Block]
    hours: float = 0

    def __iter__(self) -> Iterator[Block]:
        for block in self.blocks:
            self.hours += (block.end - block.start) / 3600
            yield block


def unreadable(entry: Entry, error: AudioError) -> Finding:
    cause = str(error).removeprefix(f"{name_of(entry.audio)}: ")
    return Finding(entry.path, "unreadable", cause, True)


def cut_spans(entries: Iterable[Entry]) -> list[Entry]:
    """Each entry with audio that is all its own. A file with several spans is decoded once."""
    whole, by_file = [], defaultdict(list)
    for entry in entries:
        if entry.span:
            by_file[entry.audio].append((entry.span, entry.path, entry))
        else:
            whole.append(entry)
    for audio, own in by_file.items():
        spans, _, parts = zip(*sorted(own, key=lambda each: each[:2]), strict=True)
        for entry, excerpt in zip(parts, excerpts(audio, spans), strict=True):
            whole.append(replace(entry, audio=(excerpt.samples, RATE), span=None))
    return whole


def as_clips(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Clip]]:
    """Those that are as short as one word or phrase, and so could be given to `predict`."""
    for entry in cut_spans(entries):
        with suppress(AudioError):  # too long; listening reports the unreadable ones
            if (clip := Clip.read(entry.audio)).status != "too_long":
                yield entry, clip


def hash_of(entry: Entry) -> str:
    """What a model's card knows a negative by; nothing, if it is no file."""
    if not (isinstance(entry.audio, str | os.PathLike) and os.path.isfile(entry.audio)):
        return ""
    return file_hash(Path(entry.audio)) + (f"#{entry.span[0]:.3f}" if entry.span else "")
