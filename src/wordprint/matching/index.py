"""The frames of a long recording: made as a stream, and kept by content and settings."""

import hashlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.audio.decode import RATE, Source, name_of, timed_stream
from wordprint.audio.timeline import Timeline
from wordprint.base.arrays import Floats, Ints
from wordprint.base.files import (
    atomic_write,
    file_hash,
    fingerprint,
    read_json,
    user_cache,
    write_json,
)
from wordprint.base.parallel import parallel_map, progress
from wordprint.base.source import code_fingerprint
from wordprint.features.projections import projection, projection_file
from wordprint.features.whisper import FRAME
from wordprint.matching.frames import window_frames

SCALE = 250  # an index holds unit frames times this, in 8 bits

_HOP = 100  # frames that each window contributes
_CONTEXT = 25  # frames that it hears on each side of those
_WINDOWS = 30  # in a minute


@dataclass(frozen=True)
class Index:
    frames: Ints  # (frames, width)
    timeline: Timeline


def load_index(
    source: Source, *, keep: bool = True, on_progress: Callable[[float], None] | None = None
) -> Index:
    """A recording's frames, mapped from the user's cache, and made first if they are not there.

    Without `keep` they are made in memory. `on_progress` is told the seconds that are indexed.
    """
    timeline, empty = Timeline(), np.zeros((0, projection().axes.shape[1]), np.int8)
    minutes = _minutes(source, timeline, on_progress)
    if not keep:
        return Index(np.concatenate([empty, *minutes]), timeline)
    settings = file_hash(projection_file("words")), code_fingerprint(__name__)
    path = user_cache("indexes") / f"{fingerprint(_content(source), settings)}.i8"
    leaps = path.with_suffix(".json")
    if not (path.exists() and leaps.exists()):
        with atomic_write(path, keep_first=True) as partial, partial.open("wb") as file:
            for minute in minutes:
                file.write(minute.tobytes())
        write_json(leaps, timeline.leaps)
    frames = np.memmap(path, np.int8, "r") if path.stat().st_size else empty
    return Index(frames.reshape(-1, empty.shape[1]), Timeline(read_json(leaps)))


def encode_stream(blocks: Iterable[Floats], encode: Callable[[Floats], Floats]) -> Iterator[Ints]:
    """Index rows, a minute at a time. `encode` gives a unit frame for every 20 ms of a window."""

    def middle(window: tuple[Floats, int, int]) -> Ints:
        samples, skip, count = window
        return np.rint(encode(samples)[skip : skip + count] * SCALE).clip(-127, 127).astype(np.int8)

    rows = parallel_map(middle, _windows(blocks), local=True)
    while minute := list(itertools.islice(rows, _WINDOWS)):
        yield np.concatenate(minute)


def _minutes(
    source: Source, timeline: Timeline, on_progress: Callable[[float], None] | None
) -> Iterator[Ints]:
    label, frames = f"indexing {os.path.basename(name_of(source))} (minutes)", 0
    samples = timeline.follow(timed_stream(source))
    for minute in progress(encode_stream(samples, window_frames), label):
        yield minute
        frames += len(minute)
        if on_progress:
            on_progress(frames * FRAME / RATE)


def _windows(blocks: Iterable[Floats]) -> Iterator[tuple[Floats, int, int]]:
    """Overlapping samples, with the first frame and the count of frames that are theirs to give."""
    held, skip = np.zeros(0, np.float32), 0
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) >= (skip + _HOP + _CONTEXT) * FRAME:
            yield held[: (skip + _HOP + _CONTEXT) * FRAME], skip, _HOP
            held, skip = held[(skip + _HOP - _CONTEXT) * FRAME :], _CONTEXT
    if (count := len(held) // FRAME - skip) > 0:
        yield np.pad(held, (0, max(RATE - len(held), 0))), skip, count


def _content(source: Source) -> str:
    """A hash of what a source holds. A file's is remembered until the file changes."""
    if isinstance(source, tuple):
        array = np.ascontiguousarray(source[0])
        return fingerprint(
            hashlib.sha256(array.data).hexdigest(), array.shape, str(array.dtype), source[1]
        )
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    if not isinstance(source, str | os.PathLike):
        source.seek(0)
        return hashlib.file_digest(source, "sha256").hexdigest()  # type: ignore[call-overload]
    if not os.path.isfile(source):
        return ""  # decoding will say what is wrong with it
    path, status = Path(source).resolve(), os.stat(source)
    note = (
        user_cache("indexes")
        / f"{fingerprint(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)}.txt"
    )
    if not note.exists():
        with atomic_write(note) as partial:
            partial.write_text(file_hash(path))
    return note.read_text()
