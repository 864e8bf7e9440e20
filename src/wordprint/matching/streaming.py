"""A stream of samples as hops on a fixed grid, each of which can give its own frames.

Whisper attends in both directions, so a stream is encoded in overlapping windows. Coarse frames
come from a short window of the tiny encoder, and are cheap enough for all sound. Fine frames come
from a long window of the base encoder, and are made only when someone asks for them.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wordprint.audio.spectra import HOP, mel_filters, stft
from wordprint.base.arrays import Floats, l2_normalise, matmul_by_row
from wordprint.features.projections import Projection, projection
from wordprint.features.whisper import BANDS, FRAME, WINDOW, WhisperEncoder, log_scale, pretrained

HOP_FRAMES = 12  # 0.24 s
HOP_SAMPLES = HOP_FRAMES * FRAME
LOOKAHEAD = 4  # frames that the coarse window hears beyond those that it gives
HISTORY = 25  # hops that are remembered: the 6 s that an encoder can take
TAIL = np.zeros(4 * HOP_SAMPLES, np.float32)  # the silence that completes a stream's last word
SLICE = 40 * HOP_SAMPLES  # of a large chunk, so that its hops are not all held at once

_COARSE_HOPS = 2
_CARRIED = 2 * HOP + WINDOW // 2 - HOP  # samples of the last hop, so that no spectrum is cut short
_GATE_BLOCKS, _GATE_BANDS = 4, 16  # of a hop's spectrogram, in which power is summed
_GATE_MEMORY = 8  # hops whose quietest block is a band's floor
_GATE_RISE = 10 ** (9 / 10)
_GATE_HOLD = 2  # hops after the last sound: enough for the pause that ends a word
_ISOLATED_HOPS, _PAUSE_DEPTH = 7, 10 ** (-12 / 10)


@dataclass(frozen=True)
class FrameEncoder:
    """From mel power to unit frames: an encoder's last layer, whitened."""

    network: WhisperEncoder
    projection: Projection

    def __call__(self, power: Floats, keep: slice = slice(None)) -> Floats:
        return self.projection.unit(self.network.encode(log_scale(power))[-1, keep])


@dataclass(frozen=True)
class Encoders:
    coarse: FrameEncoder
    fine: FrameEncoder

    @classmethod
    def pretrained(cls) -> Encoders:
        return cls(
            FrameEncoder(pretrained("tiny", 2), projection("coarse")),
            FrameEncoder(pretrained("base", 6), projection("fine")),
        )


@dataclass(frozen=True, eq=False)
class Hop:
    """The newest part of a stream, with what went before. It encodes each window only once."""

    end: int  # frames since the stream began
    active: bool  # whether something rose above the steady noise, now or just before
    sounds: tuple[Floats, ...]  # the samples of the last `HISTORY` hops
    spectra: tuple[Floats, ...]  # and their mel power
    encoders: Encoders
    _fine: dict[int, Floats] = field(default_factory=dict)

    @cached_property
    def coarse(self) -> Floats:
        """A frame for every 40 ms, up to `LOOKAHEAD` before the end."""
        own = slice(-HOP_FRAMES - LOOKAHEAD, -LOOKAHEAD)
        frames = self.encoders.coarse(np.concatenate(self.spectra[-_COARSE_HOPS:]), own)
        return l2_normalise(frames[::2] + frames[1::2])

    @cached_property
    def isolated(self) -> bool:
        """Whether the loudest recent sound had a hop of pause before it, and half a hop since."""
        power = np.concatenate(self.spectra[-_ISOLATED_HOPS:])
        halves = power.reshape(2 * _ISOLATED_HOPS, -1).sum(axis=1)
        quiet = halves < _PAUSE_DEPTH * halves.max()
        return bool(quiet[-1] and (quiet[:-1] & quiet[1:])[: halves.argmax()].any())

    def fine(self, hops: int) -> Floats:
        """A frame for every 20 ms of the last `hops`."""
        if hops not in self._fine:
            self._fine[hops] = self.encoders.fine(np.concatenate(self.spectra[-hops:]))
        return self._fine[hops]

    def samples(self, first: int, last: int) -> Floats:
        """The sound between two frames of the stream, as far as it is remembered."""
        origin = self.end - HISTORY * HOP_FRAMES
        start = max(first, origin, 0) - origin
        return np.concatenate(self.sounds)[start * FRAME : (last - origin) * FRAME].copy()


class Hops:
    """Cuts a stream at 16 kHz into hops. How the samples were chunked leaves no trace."""

    def __init__(self, encoders: Encoders) -> None:
        sounds = (np.zeros(HOP_SAMPLES, np.float32),) * HISTORY
        spectra = (np.zeros((HOP_SAMPLES // HOP, BANDS), np.float32),) * HISTORY
        self._last = Hop(0, False, sounds, spectra, encoders)
        self._gate = EnergyGate()
        self._waiting: list[Floats] = []
        self._count = 0

    def push(self, samples: Floats) -> list[Hop]:
        """The hops that these samples complete."""
        self._waiting.append(np.array(samples, np.float32))  # a recorder may reuse its buffer
        self._count += len(samples)
        if self._count < HOP_SAMPLES:
            return []
        held = np.concatenate(self._waiting)
        self._count %= HOP_SAMPLES
        whole, rest = np.split(held, [len(held) - self._count])
        self._waiting = [rest]
        return [self._next(sound) for sound in whole.reshape(-1, HOP_SAMPLES)]

    def _next(self, sound: Floats) -> Hop:
        last = self._last
        samples = np.concatenate([last.sounds[-1][-_CARRIED:], sound])
        amplitudes = stft(samples - samples.mean(), window=WINDOW, hop=HOP)[2:-1]
        power = matmul_by_row(np.square(amplitudes), mel_filters(WINDOW, BANDS, 0, 8000))
        self._last = Hop(
            last.end + HOP_FRAMES,
            self._gate.is_open(power),
            (*last.sounds[1:], sound),
            (*last.spectra[1:], power),
            last.encoders,
        )
        return self._last


def hops_of(blocks: Iterable[Floats], encoders: Encoders) -> Iterator[Hop]:
    """Every hop of a whole recording, and of the `TAIL` after it."""
    hops = Hops(encoders)
    for block in itertools.chain(blocks, [TAIL]):
        for at in range(0, len(block), SLICE):
            yield from hops.push(block[at : at + SLICE])


class EnergyGate:
    """Opens when two bands rise above their own recent minimum, so gain and hum do not matter."""

    def __init__(self) -> None:
        self._floors = np.zeros((_GATE_MEMORY, _GATE_BANDS), np.float32)
        self._hops, self._open_until = 0, -1

    def is_open(self, power: Floats) -> bool:
        blocks = power.reshape(_GATE_BLOCKS, -1, _GATE_BANDS, BANDS // _GATE_BANDS).sum(axis=(1, 3))
        self._hops += 1
        self._floors[self._hops % _GATE_MEMORY] = blocks.min(axis=0)
        if (blocks > _GATE_RISE * self._floors.min(axis=0)).sum(axis=1).max() >= 2:
            self._open_until = self._hops + _GATE_HOLD
        return self._hops <= self._open_until
