"""Keep hold of whichever version a model's name stands for at the moment."""

import logging
import os
import threading
import time
from pathlib import Path

from wordprint.api.predict import load
from wordprint.base.errors import WordprintError
from wordprint.inference.recogniser import Recogniser
from wordprint.tracking.model_uri import locate

_PATIENCE = 20  # the next look waits this many times as long as the last one took

log = logging.getLogger(__name__)


class ChampionWatcher:
    """A local store is asked at nearly every call, and a slow or failing one seldom."""

    def __init__(self, model: str | os.PathLike[str]) -> None:
        self._model, self._looking = model, threading.Lock()
        self._next_look, self._complaint = 0.0, ""
        located = locate(model)
        self.name = (
            Path(located.label).name
            if os.path.isdir(located.label)
            else located.label.rpartition("/")[0]
        )
        self._current = self._listening = located.label, load(located.folder)

    def current(self) -> tuple[str, Recogniser]:
        """The version's label and recogniser. One that fails to load leaves the last in place."""
        if time.monotonic() >= self._next_look and self._looking.acquire(blocking=False):
            try:
                self._look()
            finally:
                self._looking.release()
        return self._current

    def listening(self) -> tuple[str, Recogniser]:
        """The same, but a version that cannot listen leaves the last one that could in place."""
        if (current := self.current())[1].detector:
            self._listening = current
        return self._listening

    def _look(self) -> None:
        started = time.monotonic()
        try:
            located = locate(self._model)
            self._next_look = time.monotonic() + min(_PATIENCE * (time.monotonic() - started), 2)
            if located.label != self._current[0]:
                log.info("Now serving %s.", located.label)
            self._current = located.label, load(located.folder)
        except (WordprintError, OSError) as error:
            self._next_look = time.monotonic() + min(_PATIENCE * (time.monotonic() - started), 30)
            if str(error) != self._complaint:
                log.warning("Still serving %s: %s", self._current[0], error)
            self._complaint = str(error)
