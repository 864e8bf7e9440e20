"""From decoded samples to the times that a player shows, and back."""

import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wordprint.audio.decode import RATE, Block, Recording, Source, recorded_blocks
from wordprint.base.arrays import Floats


@dataclass
class Timeline:
    """Where a recording's clock leaps, as it does over a gap or before a track that starts late."""

    # Seconds of samples before each leap, and the player's time after it.
    leaps: list[tuple[float, float]] = field(default_factory=list)

    def follow(self, blocks: Iterable[Block]) -> Iterator[Floats]:
        """The samples of a `timed_stream`, end to end. Leaps are noted as they pass."""
        count = 0
        for block in blocks:
            if abs(block.start - self.time(count / RATE)) > 0.005:
                self.leaps.append((count / RATE, block.start))
            count += len(block.samples)
            yield block.samples

    def time(self, seconds: float) -> float:
        """What a player shows after so many seconds of samples."""
        passed = bisect.bisect_right(self.leaps, seconds, key=lambda leap: leap[0])
        at, shown = self.leaps[passed - 1] if passed else (0.0, 0.0)
        return shown + (seconds - at)


def excerpts(source: Source, spans: Iterable[tuple[float, float]]) -> Iterator[Recording]:
    """The sound from each start to its end, in a player's seconds and in order of start.

    The recording is decoded once, and only as much of it is held as the current span needs.
    """
    blocks = recorded_blocks(source)
    held: list[Block] = []
    for start, end in spans:
        held = [block for block in held if block.end > start]
        while not (held and held[-1].end >= end) and (block := next(blocks, None)):
            held += [block] if block.end > start else []
        pieces = (_between(block, start, end) for block in held)
        yield Recording.join([piece for piece in pieces if len(piece.samples)])


def _between(block: Block, start: float, end: float) -> Block:
    first, last = (
        round((min(max(time, block.start), block.end) - block.start) * block.rate)
        for time in (start, end)
    )
    return Block(block.samples[first:last], block.rate, block.start + first / block.rate)
