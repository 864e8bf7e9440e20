"""The material that defaults are chosen on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from wordprint.audio.decode import RATE, stream
from wordprint.base.files import atomic_write
from wordprint.datasets import generated, splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import Entry, Listing
from wordprint.studies.matching.retrieval import Occurrence, read_spoken

CLIPS = {"digits": 480, "commands": 800, "arabic": 960}
MIN_SECONDS = 0.25  # shorter words of running speech are hardly words on their own


@dataclass
class Corpora:
    shared: Path
    folder: Path  # keeps what is made

    def kept(self, name: str, make: Callable[[Path], object]) -> Corpus:
        if not (self.folder / name).exists():
            with atomic_write(self.folder / name, keep_first=True) as partial:
                make(partial)
        return Corpus(self.folder / name)

    def recorded(self, name: str, *, entire: bool = False) -> Corpus:
        """Part of a shared corpus, or "read": the words of `read_words`, cut out."""
        if name == "read":
            return self.kept(name, lambda folder: ingest(self._cut(), folder))
        corpus = self.kept(
            name, lambda folder: ingest(list_recordings(self.shared / "corpora" / name), folder)
        )
        common = np.flatnonzero([np.sum(corpus.words == word) >= 10 for word in corpus.words])
        return corpus.take(common if entire else splits.at_most(corpus, common, CLIPS[name]))

    def copies(self, name: str, corpus: Corpus, **how) -> Corpus:
        how = {"copies": 2, "limit": 4000, "chances": generated.EVERYDAY, "seed": 0} | how
        return self.kept(f"{name}-copies", lambda to: generated.augment_corpus(corpus, to, **how))

    @cached_property
    def background(self) -> Corpus:
        avoid = {word for name in [*CLIPS, "read"] for word in self.recorded(name).words.tolist()}
        return self.kept("background", lambda to: generated.make_background(avoid, to, count=160))

    @cached_property
    def spoken(self) -> list[Occurrence]:
        return read_spoken(self.shared / "search/words.csv")

    @cached_property
    def read_words(self) -> list[Occurrence]:
        """The words of the search recordings that more than one of the readers says."""
        long = [word for word in self.spoken if word.end - word.start >= MIN_SECONDS]
        readers = defaultdict(set)
        for word in long:
            readers[word.word].add(word.recording)
        return [word for word in long if len(readers[word.word]) > 1]

    def _cut(self) -> Listing:
        recordings = {word.recording for word in self.read_words}
        sound = {path: np.concatenate(list(stream(path))) for path in recordings}
        entries = []
        for row, word in enumerate(self.read_words):
            samples = sound[word.recording][int(word.start * RATE) : int(word.end * RATE)]
            entries.append(Entry(str(row), word.word, word.recording.stem, (samples, RATE)))
        return Listing(entries, "cut")
