"""The one way from a file, its bytes or an array to mono samples at 16 kHz."""

import io
import os
import wave
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeAlias

import numpy as np
import soxr
from numpy.typing import NDArray

from wordprint.base.arrays import Floats
from wordprint.base.errors import AudioError, TooLongError

RATE = 16_000  # Hz, of every array of samples past this module
MAX_CLIP_SECONDS = 120
BLOCK_SECONDS = 10
RATES = range(1_000, 768_001)
MAX_CHANNELS = 64
_PLAIN_SAMPLES = 2**20

Source: TypeAlias = str | os.PathLike[str] | bytes | BinaryIO | tuple[NDArray[Any], int]
"""A path, a file's bytes, an open file, or an array with its sample rate."""
Block: TypeAlias = tuple[NDArray[Any], int]
"""(channels, samples) as recorded, and their rate."""


@dataclass(frozen=True)
class Recording:
    """Decoded sound, and what only the original samples can tell."""

    samples: Floats  # mono at RATE; full scale is 1
    rate: int  # Hz, as recorded
    blocks: list[Floats]  # mono, at that rate

    @property
    def clipped(self) -> float:
        """The share of the recorded samples that lie on the peak."""
        level = np.abs(np.concatenate(self.blocks or [np.zeros(1)]))
        return float(np.count_nonzero(level > 0.999 * level.max()) / len(level))


def name_of(source: Source) -> str:
    """What to call a source in results and errors."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return "<array>" if isinstance(source, tuple) else str(getattr(source, "name", "<bytes>"))


def stream(source: Source) -> Iterator[Floats]:
    """Mono samples at `RATE`, about `BLOCK_SECONDS` at a time, however long the recording."""
    return _resample(_mono_blocks(source))


def load(source: Source) -> Recording:
    """A whole clip. Decoding stops as soon as it passes `MAX_CLIP_SECONDS`."""
    blocks, seconds = [], 0.0
    for block, rate in _mono_blocks(source):
        seconds += len(block) / rate
        if seconds > MAX_CLIP_SECONDS:
            raise TooLongError(
                f"{name_of(source)}: longer than the {MAX_CLIP_SECONDS} s that a clip may last; "
                "`wordprint search` finds words in long recordings"
            )
        blocks.append((block, rate))
    if not blocks:
        return Recording(np.zeros(0, np.float32), RATE, [])
    samples = np.concatenate(list(_resample(blocks)))
    return Recording(samples, blocks[0][1], [block for block, _ in blocks])


def _mono_blocks(source: Source) -> Iterator[tuple[Floats, int]]:
    name = name_of(source)
    try:
        for block, rate in _slice(*source) if isinstance(source, tuple) else _read(source):
            if rate not in RATES:
                raise AudioError(f"a sample rate of {rate} Hz is not that of audio")
            yield _mix(_to_float(block)), int(rate)
    except AudioError as error:
        raise AudioError(f"{name}: {error}") from None
    except IsADirectoryError:
        raise AudioError(
            f"{name}: a folder, where an audio file is needed or none was found"
        ) from None
    except OSError as error:
        raise AudioError(f"{name}: {(error.strerror or str(error)).lower()}") from None


def _slice(samples: NDArray[Any], rate: int) -> Iterator[Block]:
    """An array as (channels, samples) blocks. The longer of two axes is time."""
    array = np.atleast_2d(samples)
    if array.ndim > 2 or array.dtype.kind not in "fiu" or min(array.shape) > MAX_CHANNELS:
        raise AudioError(f"{array.dtype} of shape {array.shape} is not samples by channels")
    if array.size:
        array = array.T if array.shape[0] > array.shape[1] else array
        step = BLOCK_SECONDS * max(int(rate), 1)
        yield from ((array[:, at : at + step], rate) for at in range(0, array.shape[1], step))


def _read(source: str | os.PathLike[str] | bytes | BinaryIO) -> Iterator[Block]:
    if isinstance(source, bytes):
        yield from _read(io.BytesIO(source))
    elif isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:  # FFmpeg itself would take "tcp:x.wav" for an address
            yield from _read(file)
    elif not source.seek(0, os.SEEK_END):
        raise AudioError("the file is empty")
    elif plain := _plain_wav(source):
        yield plain
    else:
        from wordprint.audio import ffmpeg

        yield from ffmpeg.read(source, BLOCK_SECONDS)


def _plain_wav(file: BinaryIO) -> Block | None:
    """All of a short 16-bit WAV. Most corpora are these, and FFmpeg takes ten times as long."""
    file.seek(0)
    try:
        with wave.open(file, "rb") as wav:
            channels, width, rate, frames, *_ = wav.getparams()
            if width != 2 or not 0 < frames * channels <= _PLAIN_SAMPLES:
                return None
            pcm = np.frombuffer(wav.readframes(frames), np.int16)
            return pcm.reshape(frames, channels).T, rate
    except (wave.Error, EOFError, RuntimeError, ValueError):  # any other file, or a cut-off one
        return None


def _to_float(block: NDArray[Any]) -> Floats:
    if block.dtype.kind == "f":
        if not np.abs(block).max() < 1e12:
            raise AudioError("the samples are not all finite numbers")
        return block.astype(np.float32, copy=False)
    scaled = block.astype(np.float32) / np.float32(2.0 ** (8 * block.itemsize - 1))
    return scaled - 1 if block.dtype.kind == "u" else scaled


def _mix(channels: Floats) -> Floats:
    """Average the channels, each by its agreement with the loudest: none cancels another."""
    if len(channels) == 1:
        return channels[0]
    centred = channels - channels.mean(axis=1, keepdims=True)
    agreement = (centred @ centred[centred.std(axis=1).argmax()]).astype(np.float64)
    weights = agreement / (np.abs(agreement).sum() or 1)
    return weights.astype(np.float32) @ channels


def _resample(blocks: Iterable[tuple[Floats, int]]) -> Iterator[Floats]:
    resampler, current = None, RATE
    nothing = np.zeros(0, np.float32)
    for block, rate in blocks:
        if rate != current:
            if resampler:
                yield resampler.resample_chunk(nothing, last=True)
            resampler, current = soxr.ResampleStream(rate, RATE, 1), rate
        yield resampler.resample_chunk(np.ascontiguousarray(block)) if resampler else block
    if resampler:
        yield resampler.resample_chunk(nothing, last=True)
