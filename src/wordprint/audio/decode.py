"""The one way from a file, its bytes or an array to mono samples at 16 kHz."""

import io
import math
import os
import sys
import wave
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import soxr
from numpy.typing import NDArray

from wordprint.audio.pipes import Pipe
from wordprint.base.arrays import Floats
from wordprint.base.errors import AudioError, TooLongError

RATE = 16_000  # Hz, of every array of samples past this module
MAX_CLIP_SECONDS = 120
BLOCK_SECONDS = 10
RATES = range(1_000, 768_001)
MAX_CHANNELS = 64
_PLAIN_SAMPLES = 2**20
_WAV_HEADER = 512  # bytes, with room for a title
_NO_PLAIN_WAV = wave.Error, EOFError, RuntimeError, ValueError  # any other file, or a cut-off one
_MAX_FILL = 0.5  # seconds of silence that stand for a gap in the timestamps, however long it is
_SEAM = 0.01  # seconds; blocks that are closer than this follow each other

type Source = str | os.PathLike[str] | bytes | BinaryIO | tuple[Any, Any]
"""A path, a file's bytes, an open file, or an array and its sample rate in either order."""


class Block(NamedTuple):
    """A stretch of a recording with no gap in it."""

    samples: NDArray[Any]  # mono, except on the way in, where it is (channels, samples)
    rate: int
    start: float  # seconds, as a player shows them

    @property
    def end(self) -> float:
        return self.start + self.samples.shape[-1] / self.rate


@dataclass(frozen=True)
class Recording:
    """Decoded sound, and what only the original samples can tell."""

    samples: Floats  # mono at RATE; full scale is 1
    rate: int  # Hz, as recorded
    blocks: list[Floats]  # mono, at that rate

    @classmethod
    def join(cls, blocks: Sequence[Block]) -> Recording:
        """From mono blocks at their recorded rate."""
        if not blocks:
            return cls(np.zeros(0, np.float32), RATE, [])
        samples = np.concatenate([block.samples for block in _resample(blocks)])
        return cls(samples, blocks[0].rate, [block.samples for block in blocks])

    @property
    def clipped(self) -> float:
        """The share of the recorded samples that lie on the peak."""
        level = np.abs(np.concatenate(self.blocks or [np.zeros(1)]))
        return float(np.count_nonzero(level > 0.999 * level.max(initial=0)) / max(len(level), 1))


def name_of(source: Source) -> str:
    """What to call a source in results and errors."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return "<array>" if isinstance(source, tuple) else str(getattr(source, "name", "<bytes>"))


def stream(source: Source) -> Iterator[Floats]:
    """Mono samples at `RATE`, however long the recording. `timed_stream` also tells the time."""
    return (block.samples for block in timed_stream(source))


def timed_stream(
    source: Source, seconds: float = BLOCK_SECONDS, *, raw_rate: int | None = None
) -> Iterator[Block]:
    """Mono blocks at `RATE`, of about `seconds`, each as soon as it has arrived.

    An open file may be a pipe. With `raw_rate`, it holds 16-bit mono samples and no header.
    """
    return (b for b in _resample(recorded_blocks(source, seconds, raw_rate)) if len(b.samples))


def load(source: Source, limit: int = MAX_CLIP_SECONDS) -> Recording:
    """A whole clip. Decoding stops as soon as it passes `limit` seconds."""
    blocks, seconds = [], 0.0
    for block in recorded_blocks(source):
        seconds += len(block.samples) / block.rate
        if seconds > limit:
            raise TooLongError(
                f"{name_of(source)}: longer than the {limit} s that a clip may last; "
                "`wordprint search` finds words in long recordings"
            )
        blocks.append(block)
    return Recording.join(blocks)


def recorded_blocks(
    source: Source, seconds: float = BLOCK_SECONDS, raw_rate: int | None = None
) -> Iterator[Block]:
    """Mono blocks at the rate of the recording."""
    name = name_of(source)
    try:
        if isinstance(source, tuple):
            blocks = _slice(*source, seconds=seconds)
        else:
            blocks = _read(source, seconds, raw_rate)
        yield from _fill_gaps(_mix(map(_checked, blocks)))
    except AudioError as error:
        raise AudioError(f"{name}: {error}") from None
    except IsADirectoryError:
        raise AudioError(
            f"{name}: a folder, where an audio file is needed or none was found"
        ) from None
    except OSError as error:
        raise AudioError(f"{name}: {(error.strerror or str(error)).lower()}") from None


def _slice(samples: Any, rate: Any, *, seconds: float) -> Iterator[Block]:
    """An array as (channels, samples) blocks. The longer of two axes is time."""
    if np.ndim(rate) and not np.ndim(samples):  # the order of SciPy and Gradio
        samples, rate = rate, samples
    check_rate(rate)
    array = np.atleast_2d(samples)
    if array.ndim > 2 or array.dtype.kind not in "fiu" or min(array.shape) > MAX_CHANNELS:
        raise AudioError(f"{array.dtype} of shape {array.shape} is not samples by channels")
    if array.size:
        array = array.T if array.shape[0] > array.shape[1] else array
        step = math.ceil(seconds * rate)
        for at in range(0, array.shape[1], step):
            yield Block(array[:, at : at + step], int(rate), at / rate)


def _read(
    source: str | os.PathLike[str] | bytes | BinaryIO, seconds: float, raw_rate: int | None
) -> Iterator[Block]:
    if isinstance(source, bytes):
        yield from _read(io.BytesIO(source), seconds, raw_rate)
    elif isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:  # FFmpeg itself would take "tcp:x.wav" for an address
            yield from _read(file, seconds, raw_rate)
    elif raw_rate is not None:
        yield from _pcm(Pipe(source), raw_rate, 1, seconds)
    elif not source.seekable():
        yield from _read_pipe(Pipe(source), seconds)
    elif seconds >= BLOCK_SECONDS and (plain := _plain_wav(source)):
        yield plain
    else:
        yield from _by_ffmpeg(source, seconds)


def _by_ffmpeg(file: Any, seconds: float) -> Iterator[Block]:
    from wordprint.audio import ffmpeg

    return map(Block._make, ffmpeg.read(file, seconds))


def _read_pipe(pipe: Pipe, seconds: float) -> Iterator[Block]:
    """FFmpeg would wait for two seconds of a 16-bit WAV before it gave the first block."""
    header = io.BytesIO(pipe.peek(_WAV_HEADER))
    try:
        with wave.open(header, "rb") as wav:
            channels, width, rate, frames, *_ = wav.getparams()
    except _NO_PLAIN_WAV:
        return _by_ffmpeg(pipe, seconds)
    if width != 2 or channels > MAX_CHANNELS:
        return _by_ffmpeg(pipe, seconds)
    pipe.take(header.tell())
    known = 0 < frames * channels < 2**29  # a recorder that cannot know writes 0, or 2 to 4 GB
    return _pcm(pipe, rate, channels, seconds, frames if known else sys.maxsize)


def _pcm(
    pipe: Pipe, rate: int, channels: int, seconds: float, frames: int = sys.maxsize
) -> Iterator[Block]:
    check_rate(rate)
    step = math.ceil(seconds * rate)
    for at in range(0, frames, step):
        pcm = pipe.take(2 * channels * min(step, frames - at))
        if not (count := len(pcm) // (2 * channels)):
            return
        samples = np.frombuffer(pcm, "<i2", count * channels).reshape(count, channels)
        yield Block(samples.T, rate, at / rate)


def _plain_wav(file: BinaryIO) -> Block | None:
    """All of a short 16-bit WAV. Most corpora are these, and FFmpeg takes ten times as long."""
    file.seek(0)
    try:
        with wave.open(file, "rb") as wav:
            channels, width, rate, frames, *_ = wav.getparams()
            if width != 2 or not 0 < frames * channels <= _PLAIN_SAMPLES:
                return None
            pcm = np.frombuffer(wav.readframes(frames), np.int16)
            return Block(pcm.reshape(frames, channels).T, rate, 0.0)
    except _NO_PLAIN_WAV:
        return None


def check_rate(rate: Any) -> None:
    if np.ndim(rate) or rate not in RATES:
        raise AudioError(f"a sample rate of {rate} Hz is not that of audio")


def _checked(block: Block) -> Block:
    check_rate(block.rate)
    return block._replace(samples=to_float(block.samples))


def to_float(block: NDArray[Any]) -> Floats:
    if block.dtype.kind == "f":
        if not np.abs(block).max() < 1e12:
            raise AudioError("the samples are not all finite numbers")
        return block.astype(np.float32, copy=False)
    scaled = block.astype(np.float32) / np.float32(2.0 ** (8 * block.itemsize - 1))
    return scaled - 1 if block.dtype.kind == "u" else scaled


def _mix(blocks: Iterable[Block]) -> Iterator[Block]:
    """Average the channels, each by its agreement with the loudest: none cancels another.

    The last second or so counts too, which keeps the weights steady over small blocks.
    """
    covariance = np.zeros((1, 1))
    for block in blocks:
        channels = block.samples
        if len(channels) == 1:
            yield block._replace(samples=channels[0])
            continue
        centred = channels - channels.mean(axis=1, keepdims=True)
        past = covariance * math.exp(block.start - block.end)
        covariance = (centred @ centred.T).astype(np.float64)
        covariance += past if past.shape == covariance.shape else 0
        agreement = covariance[covariance.diagonal().argmax()]
        weights = agreement / (np.abs(agreement).sum() or 1)
        yield block._replace(samples=weights.astype(np.float32) @ channels)


def _fill_gaps(blocks: Iterable[Block]) -> Iterator[Block]:
    """Put a little silence where timestamps leap, and in all hardly more than there is sound."""
    end, allowance = math.inf, _MAX_FILL
    for block in blocks:
        if (fill := min(block.start - end, _MAX_FILL, allowance)) > _SEAM:
            yield Block(np.zeros(round(fill * block.rate), np.float32), block.rate, end)
            allowance -= fill
        yield block
        end, allowance = block.end, allowance + block.end - block.start


def _resample(blocks: Iterable[Block]) -> Iterator[Block]:
    resampler, rate, given, clock = None, 0, 0.0, 0.0
    nothing = np.zeros(0, np.float32)
    for block in blocks:
        if block.rate != rate or abs(block.start - given) > _SEAM:
            if resampler:
                yield Block(resampler.resample_chunk(nothing, last=True), RATE, clock)
            rate, clock = block.rate, block.start
            resampler = soxr.ResampleStream(rate, RATE, 1) if rate != RATE else None
        samples = np.ascontiguousarray(block.samples)
        yield (
            done := Block(resampler.resample_chunk(samples) if resampler else samples, RATE, clock)
        )
        given, clock = block.end, done.end
    if resampler:
        yield Block(resampler.resample_chunk(nothing, last=True), RATE, clock)
