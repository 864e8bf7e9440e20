"""The folder of `serve --collect`: taught takes, and heard clips that wait for review."""

import logging
import os
import threading
from dataclasses import dataclass
from pathlib import Path

from wordprint.audio.clip import Clip
from wordprint.audio.decode import Source, load, name_of
from wordprint.audio.takes import find_takes
from wordprint.audio.wav import to_wav
from wordprint.base.arrays import Floats
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.files import atomic_write, read_json, write_json
from wordprint.base.labels import label_key, normalise_label
from wordprint.datasets.collected import clip_name, new_stamp, read_clip_name
from wordprint.datasets.listing import is_negative

MAX_UNREVIEWED = 200  # clips; the oldest make room
_MAX_LABEL = 64  # bytes, which still fit a file's name when each is percent-encoded
_NO_WORD = "_unknown_"

log = logging.getLogger(__name__)


class LabelError(WordprintError):
    """A word or a speaker cannot be called that."""


@dataclass(frozen=True)
class Take:
    id: str
    word: str
    speaker: str


@dataclass(frozen=True)
class Heard:
    id: str
    word: str  # the model's closest
    accepted: bool
    score: float
    model: str
    source: str  # "predict", "listen" or "wyoming"


class Collection:
    """Only its own files are ever played, moved or deleted: a client names a clip by its id."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).resolve()
        self._waiting = self.folder / ".unreviewed"  # hidden, so no training reads it
        self._waiting.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()

    def teach(self, word: str, speaker: str, audio: Source) -> list[Take]:
        """Save each take that a recording holds."""
        word, speaker = self._word(word), _label(speaker, "speaker")
        samples = load(audio).samples
        pieces = [samples[start:end] for start, end in find_takes(samples)] or [samples]
        if (status := Clip.from_samples(pieces[0]).status) != "ok":
            cause = "no speech was found in it" if status == "no_speech" else "too long for a take"
            raise AudioError(f"{name_of(audio)}: {cause}")
        takes = [Take(new_stamp(), word, speaker) for _ in pieces]
        for take, piece in zip(takes, pieces, strict=True):
            _write(self.folder / f"{clip_name(word, speaker, take.id)}.wav", piece)
        return takes

    def takes(self) -> list[Take]:
        """The collected clips that are trained on, newest first."""
        return [take for take, _ in sorted(self._filed(), key=lambda own: own[0].id, reverse=True)]

    def keep(
        self, samples: Floats, word: str, accepted: bool, score: float, model: str, source: str
    ) -> None:
        """Hold a clip for review. A disk that fails costs the clip, not the answer."""
        heard = Heard(new_stamp(), word, accepted, score, model, source)
        try:
            with self._lock:
                _write(self._waiting / f"{heard.id}.wav", samples)
                write_json(self._waiting / f"{heard.id}.json", heard)
                for old in sorted(self._waiting.glob("*.wav"))[:-MAX_UNREVIEWED]:
                    self._forget(old)
        except OSError as error:
            log.warning("A clip was not kept: %s.", error)

    def unreviewed(self) -> list[Heard]:
        """Newest first."""
        with self._lock:
            return [
                Heard(**read_json(f)) for f in sorted(self._waiting.glob("*.json"), reverse=True)
            ]

    def sound(self, clip: str) -> bytes:
        with self._lock:
            return self._find(clip).read_bytes()

    def mark(self, clip: str, word: str | None) -> Take:
        """File a clip under a word or, with None, among the negatives. Its speaker is unknown."""
        take = Take(clip, _NO_WORD if word is None else self._word(word), "")
        with self._lock:
            source, target = self._find(clip), self.folder / f"{clip_name(take.word, '', clip)}.wav"
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
            (self._waiting / f"{clip}.json").unlink(missing_ok=True)
        return take

    def discard(self, clip: str) -> None:
        with self._lock:
            self._forget(self._find(clip))

    def _forget(self, path: Path) -> None:
        (self._waiting / f"{path.stem}.json").unlink(missing_ok=True)
        path.unlink()

    def _filed(self) -> list[tuple[Take, Path]]:
        paths = (path for path in self.folder.glob("*/*.wav") if path.parent != self._waiting)
        named = ((read_clip_name(f"{path.parent.name}/{path.stem}"), path) for path in paths)
        return [(Take(path.stem.rpartition("_")[2], *read), path) for read, path in named if read]

    def _find(self, clip: str) -> Path:
        paths = {path.stem: path for path in self._waiting.glob("*.wav")}
        if path := paths.get(clip) or next((p for t, p in self._filed() if t.id == clip), None):
            return path
        raise FileNotFoundError(f"there is no clip {clip!r}; it may have been marked or discarded")

    def _word(self, typed: str) -> str:
        """In the spelling that the folder has already, if any."""
        if is_negative(word := _label(typed, "word")):
            raise LabelError(f"{word} is the name for sound that is no word")
        return next(
            (t.word for t, _ in self._filed() if label_key(t.word) == label_key(word)), word
        )


def _label(typed: str, what: str) -> str:
    if not 0 < len((label := normalise_label(typed)).encode()) <= _MAX_LABEL:
        raise LabelError(f"the {what} needs a name, of at most {_MAX_LABEL} bytes")
    return label


def _write(path: Path, samples: Floats) -> None:
    with atomic_write(path) as partial:
        partial.write_bytes(to_wav(samples))
