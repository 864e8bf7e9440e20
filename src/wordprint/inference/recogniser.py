"""A fitted recogniser: from audio to a word, a confidence, or the reason that there is none."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import Source, name_of
from wordprint.base.arrays import Bools, Floats, Ints, Matrix
from wordprint.base.errors import AudioError, TooLongError
from wordprint.base.files import fingerprint
from wordprint.base.labels import label_key
from wordprint.base.parallel import batches, parallel_map
from wordprint.inference.calibration import Rejection, softmax
from wordprint.inference.classifiers import Classifier
from wordprint.inference.detector import Detector
from wordprint.inference.estimate import Estimate
from wordprint.inference.setup import Setup

Status = Literal["ok", "unknown", "no_speech", "too_long", "error"]

_BATCH = 32
_WORTH_FORKING = 512  # clips
_TOO_LONG = "far more sound than one word or phrase; `wordprint search` finds words in recordings"


@dataclass(frozen=True)
class Prediction:
    path: str
    status: Status
    word: str | None = None  # only where the status is "ok"
    closest: str | None = None  # also where the word was rejected
    confidence: float = 0.0  # that the clip holds `closest`
    error: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Evidence:
    """Balanced accuracy on held-out folds. It compares two models that have the same `folds`."""

    folds: str  # a fingerprint of the clips and how they were divided
    protocol: str
    accuracy: Estimate


@dataclass(frozen=True)
class Card:
    """What a model was trained on, and how it did."""

    clips: list[str]  # the hashes of its training files
    sounds: list[str]  # and of their samples
    speakers: list[str]  # as `hash_speakers` gives them
    synthetic: Literal["none", "some", "all"]  # of the taught words' clips
    background: bool  # whether synthetic other words shaped it
    evidence: Evidence | None = None
    metrics: dict[str, float] = field(default_factory=dict)


def hash_speakers(names: Iterable[str], sounds: Sequence[str]) -> dict[str, str]:
    """Each name's hash, salted with a model's sounds, so that a shared model lists no one."""
    salt = fingerprint(sounds)
    return {name: fingerprint(salt, label_key(name)) for name in names if name}


@dataclass(frozen=True)
class Decisions:
    closest: Ints
    confidence: Floats
    accepted: Bools


@dataclass(frozen=True)
class Recogniser:
    words: list[str]
    setup: Setup  # with its family and classifier fitted
    verifier: Classifier | None  # gives the verification score, where the classifier's own is unfit
    inverse_temperature: float
    rejection: Rejection | None  # None in the studies' models, which always name a word
    card: Card
    detector: Detector | None = None  # what listens; only the encoder's models have one

    def predict(self, sources: Sequence[Source], *, fork: bool = False) -> Iterator[Prediction]:
        """One answer for each source, in order; a bad one costs only its own.

        `fork` lets a large batch use worker processes, which is unsafe beside other threads.
        """
        # Workers would share an open file's position.
        fork = (
            fork and len(sources) >= _WORTH_FORKING and not any(hasattr(s, "read") for s in sources)
        )
        for batch in self._predict_batches(batches(sources, _BATCH), fork):
            yield from batch

    def decide(self, matrix: Matrix) -> Decisions:
        """From rows of the family's features."""
        verifier = (self.verifier or self.setup.classifier.verifier()) if self.rejection else None
        scores, verification = self.setup.assess(matrix, len(self.words), verifier)
        return self.judge(scores.argmax(axis=1), scores, verification)

    def judge(self, closest: Ints, scores: Floats, verification: Floats) -> Decisions:
        """How likely each row's `closest` word is, and whether it passes the threshold."""
        chosen = np.arange(len(scores)), closest
        confidence = softmax(scores, self.inverse_temperature)[chosen]
        if not self.rejection:
            return Decisions(closest, confidence, np.ones(len(scores), bool))
        confidence *= self.rejection.chance_taught(verification[chosen])
        return Decisions(closest, confidence, verification[chosen] > self.rejection.threshold)

    def _predict_batches(
        self, work: list[Sequence[Source]], fork: bool
    ) -> Iterator[list[Prediction]]:
        # Decoding is many short calls: two threads at it spend longer passing the GIL than working.
        predict = partial(self._predict, decoding=threading.Lock())
        if fork:
            from wordprint.base.forking import can_fork, fork_map

            if can_fork():
                return fork_map(lambda index: predict(work[index]), len(work))
        return (
            parallel_map(predict, work, local=True)
            if self.setup.family.heavy
            else map(predict, work)
        )

    def _predict(self, sources: Sequence[Source], decoding: threading.Lock) -> list[Prediction]:
        with decoding:
            heard = [_read_clip(source) for source in sources]
        clips = {row: clip for row, clip in enumerate(heard) if isinstance(clip, Clip)}
        answers = {
            row: answer for row, answer in enumerate(heard) if isinstance(answer, Prediction)
        }
        if clips:
            decisions = self.decide(self.setup.family.extract(clips.values()))
            for place, row in enumerate(clips):
                word, accepted = self.words[decisions.closest[place]], decisions.accepted[place]
                confidence = round(float(decisions.confidence[place]), 4)
                status: Status = "ok" if accepted else "unknown"
                name = name_of(sources[row])
                answers[row] = Prediction(
                    name, status, word if accepted else None, word, confidence
                )
        return [answers[row] for row in range(len(sources))]


def _read_clip(source: Source) -> Clip | Prediction:
    try:
        clip = Clip.read(source)
    except TooLongError:
        return Prediction(name_of(source), "too_long", note=_TOO_LONG)
    except AudioError as error:
        return Prediction(name_of(source), "error", error=str(error))
    if (status := clip.status) == "ok":
        return clip
    return Prediction(name_of(source), status, note=_TOO_LONG if status == "too_long" else None)
