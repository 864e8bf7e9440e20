"""How a recogniser is trained, by `wordprint train` and by the pipeline alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wordprint.base.space import Space
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.inference.detector import FALSE_ALARMS

FALSE_ACCEPT = 0.1
# How far a detector's thresholds go into the gap, and how weak a part of a word may be.
STRICTNESS: Space = {"gap": [0.0, 0.02, 0.04], "slack": [0.2, 0.16, 0.12]}


@dataclass(frozen=True)
class Recipe:
    """These are the defaults of `train`. params.yaml spells out the same ones."""

    searches: Mapping[str, Space] = field(default_factory=dict)  # as sections of params.yaml
    copies: int = 3  # augmented, of each clip
    limit: int = 3000  # on all the copies of the recordings
    effects: generated.Chances = field(default_factory=generated.EVERYDAY.copy)
    background_words: int = 160
    false_accept: float | None = FALSE_ACCEPT  # None: the model always names a word
    false_alarms: float = FALSE_ALARMS  # an hour, of a model that listens
    takes: int = 320  # augmented copies that the detector's templates are averaged from
    strictness: Space = field(default_factory=lambda: dict(STRICTNESS))
    seed: int = 0

    def augment(self, corpus: Corpus, folder: Path) -> Corpus:
        return generated.augment_corpus(
            corpus,
            folder,
            copies=self.copies,
            limit=self.limit,
            chances=self.effects,
            seed=self.seed,
        )

    def type_words(
        self, words: Sequence[str], folder: Path, voices: Sequence[str], takes: int
    ) -> Corpus:
        """Synthetic clips to train on beside recordings, with their own augmented copies."""
        return generated.synthesise_words(
            words, folder, voices=voices, takes=takes, copies=self.copies, seed=self.seed
        )
