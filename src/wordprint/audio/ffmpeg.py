"""Read the sound track that a player would, at its times, and nothing that the file names."""

import io
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from wordprint.audio.pipes import Pipe, ogg_links
from wordprint.base.errors import AudioError

# Containers that hold their own sound. FFmpeg would follow a playlist to whatever it names.
_CONTAINERS = (
    "wav,w64,aiff,au,caf,flac,mp3,aac,ac3,eac3,amr,amrnb,amrwb,ogg,mov,matroska,asf,avi,flv,"
    "mpeg,mpegts,ape,wv,tta,nistsphere,voc"
)
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none", "max_probe_packets": "1"}
_LIVE = {"analyzeduration": "100000"}  # microseconds of a pipe that are heard before any is given
# Before PyAV 19, a title that is not UTF-8 is an error unless this is said.
_ANY_TITLE: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
_SIGNATURE = 24  # bytes that tell what a file is
_JITTER = 0.05  # seconds by which a timestamp may be off without meaning anything

Timed = tuple[av.AudioFrame, float | None]


def read(file: BinaryIO, seconds: float) -> Iterator[tuple[NDArray[Any], int, float]]:
    """(channels, samples) as recorded, their rate and their start, about `seconds` at a time."""
    if file.seekable():
        file.seek(0)
    pipe = Pipe(file)
    if not (start := pipe.peek(_SIGNATURE)):
        raise AudioError("the file is empty")
    parts: Iterable[BinaryIO | io.RawIOBase] = [pipe]
    if start.startswith(b"OggS"):  # FFmpeg gives up on joined files that differ in their channels
        parts = ogg_links(pipe)
    elif file.seekable():
        file.seek(0)
        parts = [file]
    try:
        frames = itertools.chain.from_iterable(map(_frames, parts))
        yield from _gather(_on_one_clock(frames), seconds)
    except av.FFmpegError:
        raise AudioError(_cause(start, file.seekable())) from None


def _cause(start: bytes, seekable: bool) -> str:
    if start.startswith(b"version https://git-lfs"):
        return "not audio, but a Git LFS pointer; run `git lfs pull`"
    if start[4:8] == b"ftyp" and not seekable:
        return "an MP4 with its index at the end cannot be read from a pipe; name the file"
    return "not audio in a known format, or damaged"


def _frames(file: BinaryIO | io.RawIOBase) -> Iterator[Timed]:
    """The default track's frames, each with its timestamp in seconds from the start of the file."""
    options = _OPTIONS if file.seekable() else _OPTIONS | _LIVE
    with av.open(file, "r", options=options, **_ANY_TITLE) as container:
        tracks = [track for track in container.streams.audio if track.codec_context]
        if not tracks:
            raise AudioError("the file has no sound track")
        track = max(tracks, key=lambda t: bool(t.disposition & av.stream.Disposition.default))
        origin = (container.start_time or 0) / av.time_base
        decoded = damaged = 0
        for packet in container.demux(track):
            try:
                frames = packet.decode()
            except av.FFmpegError:  # a tag, or a damaged or cut-off frame, which players skip too
                damaged += 1
                continue
            decoded += len(frames)
            for frame in frames:
                yield frame, None if frame.time is None else frame.time - origin
        if damaged > decoded:
            raise AudioError("the sound track is damaged")


def _on_one_clock(frames: Iterator[Timed]) -> Iterator[tuple[av.AudioFrame, float]]:
    """Each frame with its start: right after the last one, unless its timestamp says otherwise.

    Timestamps that begin again, as in joined files, carry on from where the clock stands. One that
    the next frame's contradicts is damage.
    """
    clock = heard = shift = 0.0
    for frame, stamp in frames:
        run = [frame]
        if stamp is not None and abs(stamp + shift - clock) > _JITTER:
            following, next_stamp = next(frames, (None, None))
            run += [following] if following else []
            if next_stamp is not None and next_stamp - stamp >= 0:
                if stamp + shift < 0.9 * heard:
                    shift = clock - stamp
                clock = stamp + shift
        for each in run:
            yield each, clock
            clock += each.samples / each.sample_rate
            heard += each.samples / each.sample_rate


def _gather(
    frames: Iterable[tuple[av.AudioFrame, float]], seconds: float
) -> Iterator[tuple[NDArray[Any], int, float]]:
    """Join a decoder's short frames into blocks of one rate and layout, with no gap inside."""
    held: list[NDArray[Any]] = []
    count, rate, channels, start = 0, 1, 0, 0.0
    for frame, time in frames:
        form = frame.sample_rate, frame.layout.nb_channels
        if count and (form != (rate, channels) or abs(start + count / rate - time) > _JITTER / 2):
            yield np.concatenate(held, axis=1), rate, start
            count = 0
        if not count:
            held, (rate, channels), start = [], form, time
        held.append(_samples(frame))
        count += frame.samples
        if count >= seconds * rate:
            yield np.concatenate(held, axis=1), rate, start
            count = 0
    if count:
        yield np.concatenate(held, axis=1), rate, start


def _samples(frame: av.AudioFrame) -> NDArray[Any]:
    array = frame.to_ndarray()
    return array if frame.format.is_planar else array.reshape(-1, frame.layout.nb_channels).T
