"""Models from a few clips of the shared corpora, each trained once in the current folder."""

from functools import cache
from pathlib import Path

import numpy as np

import wordprint
from wordprint.base.files import fingerprint
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import Listing, select
from wordprint.inference.recogniser import Recogniser

COMMANDS = "yes no up down left right on off stop go".split()
PHRASES = ["alexa", "computer", "smart mirror"]


def trained(data=None, **options) -> Recogniser:
    name = f"m{fingerprint(data, options)}"
    try:
        return wordprint.load(name)
    except wordprint.WordprintError:
        wordprint.train(data, name=name, **options)
        return wordprint.load(name)


def phrase_model(shared: Path, phrases: list[str], clips: int) -> Recogniser:
    """From the first `clips` of each phrase or, with none, from its spelling."""
    if not clips:
        return trained(words=phrases)
    folder = shared / "listening/phrases/train"
    return trained([(f, p) for p in phrases for f in sorted((folder / p).iterdir())[:clips]])


@cache
def open_corpus(folder: Path, scratch: Path) -> Corpus:
    """As the pipeline takes it: of the commands, one clip of a word from each speaker."""
    entries = list_recordings(folder).entries
    if folder.name == "commands":
        entries = select(entries, min_clips=10, max_clips=100, one_a_speaker=True)
    return ingest(Listing(entries, "shared"), scratch / fingerprint(folder))[0]


def enrol(folder: Path, words: list[str], clips: int, seed: int, **options):
    """A model from some clips of each word, the corpus, and its rows by everyone else."""
    corpus, rng, rows = open_corpus(folder, Path.cwd()), np.random.default_rng(seed), []
    speakers = np.unique(corpus.speakers)
    # Where everyone says every word, a third of them enrol, so that the others are left to score.
    allowed = (
        rng.permutation(speakers)[: -(-len(speakers) // 3)] if len(speakers) < 30 else speakers
    )
    for word in words:
        own = (corpus.words == word) & corpus.spoken & np.isin(corpus.speakers, allowed)
        rows += rng.permutation(np.flatnonzero(own))[:clips].tolist()
    items = [corpus.items[row] for row in rows]
    model = trained([(folder / item.path, item.word, item.speaker) for item in items], **options)
    return model, corpus, np.flatnonzero(~np.isin(corpus.speakers, corpus.speakers[rows]))
