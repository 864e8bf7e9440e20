"""Corpora that are made, not recorded: augmented copies, typed words, and background words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from wordprint.audio import synthesis
from wordprint.audio.augment import augment
from wordprint.audio.clip import Clip
from wordprint.base.labels import label_key
from wordprint.base.parallel import batches, parallel_map, progress
from wordprint.datasets.corpus import Corpus, ManifestRow

Chances = Mapping[str, float]  # how likely each effect is in a copy

EVERYDAY = {
    "tempo": 0.5,
    "pitch": 0.5,
    "room": 0.5,
    "timbre": 0.5,
    "noise": 0.5,
    "telephone": 0.3,
    "crop": 0.2,
}
# Synthetic voices are few and clean, so they need more of everything.
HEAVY: Chances = {
    "tempo": 0.6,
    "pitch": 0.9,
    "room": 0.6,
    "timbre": 0.6,
    "noise": 0.6,
    "telephone": 0.5,
    "crop": 0.4,
}

_TYPED_ALONE: Chances = {**HEAVY, "room": 0.2}  # for a corpus that has no recordings
QUICK_VOICES = synthesis.VOICES[:2]  # the third is seven times slower, and another download
_NUMBERS = "zero one two three four five six seven eight nine".split()


def augment_corpus(
    corpus: Corpus, folder: Path, *, copies: int, limit: int, chances: Chances, seed: int
) -> Corpus:
    """Up to `copies` augmented copies of each clip, and `limit` in all. Each knows its source."""
    if corpus.synthetic:
        copies, chances = 2 * copies, _TYPED_ALONE
    order = np.random.default_rng(seed).permutation(len(corpus)).tolist()
    plan = [(row, copy) for copy in range(copies) for row in order][:limit]

    def make(jobs: Sequence[tuple[int, int]]) -> list[tuple[ManifestRow, Clip]]:
        made = (_copy(corpus.items[row], corpus[row], chances, [seed, row, n]) for row, n in jobs)
        return [
            (replace(item, source=job[0]), clip)
            for job, (item, clip) in zip(jobs, made, strict=True)
        ]

    work = batches(plan, 32)
    made = progress(parallel_map(make, work, local=True), "augmenting", len(work))
    return Corpus.write(folder, _spoken(made))


def synthesise_words(
    words: Sequence[str],
    folder: Path,
    *,
    voices: Sequence[str] = synthesis.VOICES,
    takes: int = len(synthesis.TAKES),
    copies: int = 0,
    seed: int = 0,
) -> Corpus:
    """Each word in each voice and take, and `copies` more of each under `HEAVY` augmentation."""
    plan = [(word, voice, take) for voice in voices for word in words for take in range(takes)]

    def make(index: int) -> list[tuple[ManifestRow, Clip]]:
        word, voice, take = plan[index]
        clip = Clip.from_samples(synthesis.speak(word.replace("_", " "), voice, take))
        item = ManifestRow(f"{word}_{voice}_{take}", word, voice, synthetic=1)
        return [(item, clip), *(_copy(item, clip, HEAVY, [seed, index, n]) for n in range(copies))]

    made = progress(parallel_map(make, range(len(plan)), local=True), "speaking", len(plan))
    return Corpus.write(folder, _spoken(made))


def background_words(avoid: Iterable[str], count: int) -> list[str]:
    """Everyday words, but none that is in `avoid` or sounds the same as one that is."""
    parts = {part for word in avoid for part in re.split(r"[\W_]+", label_key(word))}
    parts |= {_NUMBERS[int(part)] for part in parts if re.fullmatch("[0-9]", part)}
    lines = files(__package__).joinpath("background.txt").read_text(encoding="utf-8").splitlines()
    spellings = (word.split("/") for line in lines if line[:1] != "#" for word in line.split())
    return [forms[0] for forms in spellings if not parts.intersection(forms)][:count]


def make_background(avoid: Iterable[str], folder: Path, *, count: int) -> Corpus:
    """Other words than the taught ones, which show how speech varies and where its middle lies."""
    words = background_words(avoid, count)
    return synthesise_words(words, folder, voices=QUICK_VOICES, takes=1, copies=3)


def _copy(
    item: ManifestRow, clip: Clip, chances: Chances, seed: list[int]
) -> tuple[ManifestRow, Clip]:
    rng = np.random.default_rng(seed)
    effects = [name for name, chance in chances.items() if rng.random() < chance]
    effects = effects or [max(chances, key=chances.__getitem__)]
    copy = augment(clip, effects, rng) if clip.status == "ok" else clip
    return replace(item, effects=" ".join(effects)), copy


def _spoken(made: Iterable[list[tuple[ManifestRow, Clip]]]) -> Iterator[tuple[ManifestRow, Clip]]:
    return ((item, clip) for batch in made for item, clip in batch if clip.status == "ok")
