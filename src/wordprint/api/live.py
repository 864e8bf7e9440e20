"""Listen to one client's stream with whichever version is the champion, across promotions."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wordprint.api.champion_watcher import ChampionWatcher
from wordprint.inference.listener import Detection, Listener

_REPLAYED = 6.0  # seconds that a new version hears again: the longest phrase, and its delay
_LATE = 0.5  # seconds by which a new version may have been quicker than the old one


class LiveStream:
    """A word that is said during a promotion is detected once, by one version or the other."""

    def __init__(self, watcher: ChampionWatcher, *, near_misses: bool) -> None:
        self._watcher, self._near_misses = watcher, near_misses
        self.label, model = watcher.listening()
        self._listener = Listener(model, near_misses=near_misses)
        self._recent: deque[tuple[float, Any, int]] = deque()  # when, samples, rate
        self.seconds = self._offset = self._reported = self._changed = 0.0

    def feed(self, samples: Any, rate: int) -> list[Detection]:
        """`samples` is an array, mono or (samples, channels)."""
        found: list[Detection] = []
        label, model = self._watcher.listening()
        if label != self.label:
            self.label, self._listener = label, Listener(model, near_misses=self._near_misses)
            self._offset = self._recent[0][0] if self._recent else self.seconds
            self._changed = self.seconds
            found = [each for _, *chunk in self._recent for each in self._listener.feed(*chunk)]
        found += self._listener.feed(samples, rate)
        if len(samples):
            self._recent.append((self.seconds, samples, rate))
        self.seconds += len(samples) / rate
        while len(self._recent) > 1 and self._recent[1][0] < self.seconds - _REPLAYED:
            self._recent.popleft()
        return list(self._new(found))

    def flush(self) -> list[Detection]:
        """The word that the stream ended on, if any."""
        return list(self._new(self._listener.flush()))

    def _new(self, found: list[Detection]) -> Iterator[Detection]:
        for each in found:
            start, end, heard_at = (
                round(t + self._offset, 3) for t in (each.start, each.end, each.heard_at)
            )
            if heard_at > self._changed - _LATE and (start + end) / 2 > self._reported:
                self._reported = end if each.accepted else self._reported
                yield replace(each, start=start, end=end, heard_at=heard_at)
