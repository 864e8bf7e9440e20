"""Read the sound track of any ordinary audio or video file, and nothing that the file names."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from wordprint.base.errors import AudioError

# Containers that hold their own sound. FFmpeg would follow a playlist to whatever it names.
_CONTAINERS = (
    "wav,w64,aiff,au,caf,flac,mp3,aac,ac3,eac3,amr,amrnb,amrwb,ogg,mov,matroska,asf,avi,flv,"
    "mpeg,mpegts,ape,wv,tta,nistsphere,voc"
)
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none", "max_probe_packets": "1"}


def read(file: BinaryIO, seconds: int) -> Iterator[tuple[NDArray[Any], int]]:
    """(channels, samples) as recorded and their rate, about `seconds` at a time."""
    file.seek(0)
    try:
        with av.open(file, "r", options=_OPTIONS, metadata_errors="ignore") as container:
            yield from _gather(_frames(container), seconds)
    except av.FFmpegError:
        raise AudioError("not audio in a known format, or damaged") from None


def _frames(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    if not container.streams.audio:
        raise AudioError("the file has no sound track")
    decoded = damaged = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # a tag or a cut-off last frame, which players skip too
            damaged += 1
            continue
        decoded += len(frames)
        yield from frames
    if damaged > decoded:
        raise AudioError("the sound track is damaged")


def _gather(frames: Iterable[av.AudioFrame], seconds: int) -> Iterator[tuple[NDArray[Any], int]]:
    """Join a decoder's short frames into (channels, samples) blocks of one rate and layout."""
    held: list[NDArray[Any]] = []
    count, rate, channels = 0, 0, 0
    for frame in frames:
        form = frame.sample_rate, frame.layout.nb_channels
        if held and (form != (rate, channels) or count >= seconds * rate):
            yield np.concatenate(held, axis=1), rate
            held, count = [], 0
        rate, channels = form
        array = frame.to_ndarray()
        held.append(array if frame.format.is_planar else array.reshape(-1, channels).T)
        count += frame.samples
    if count:
        yield np.concatenate(held, axis=1), rate
