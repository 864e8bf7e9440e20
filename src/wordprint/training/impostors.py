"""Words that no one taught, made from the user's own clips."""

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.arrays import Ints
from wordprint.datasets.corpus import Corpus


def impostors(corpus: Corpus, rows: Ints, count: int) -> list[Clip]:
    """Up to `count` clips in the rows' voices: halves of two words, joined and played backwards.

    Forwards they are too like both words, and one word alone may be itself backwards, as "wow" is.
    """
    order, made = np.random.default_rng(0).permutation(rows), []
    order = order[corpus.spoken[order]] if corpus.spoken[order].any() else order
    words, speakers = corpus.words[order], corpus.speakers[order]
    for place, row in enumerate(order[:count]):
        fitness = 2 * (words != words[place]) + (speakers == speakers[place])
        partner = order[(place + np.roll(fitness, -place).argmax()) % len(order)]
        made.append(_joined_backwards(corpus[row], corpus[partner]))
    return made


def halves(clip: Clip) -> list[Clip]:
    """A word's first half, its second, and the two swapped."""
    head, tail = np.array_split(clip.samples[clip.start : clip.end], 2)
    return [Clip(part, 0, len(part)) for part in (head, tail, np.concatenate([tail, head]))]


def other_middle(clip: Clip, rng: np.random.Generator) -> Clip:
    """The word with one of its ends, played backwards, in place of its middle third."""
    first, _, last = np.array_split(clip.samples[clip.start : clip.end], 3)
    samples = np.concatenate([first, (first if rng.random() < 0.5 else last)[::-1], last])
    return Clip(samples, 0, len(samples))


def _joined_backwards(first: Clip, second: Clip) -> Clip:
    head = first.samples[: (first.start + first.end) // 2]
    tail = second.samples[(second.start + second.end) // 2 :]
    samples = np.concatenate([head, tail])[::-1]
    return Clip(samples, len(second.samples) - second.end, len(samples) - first.start)
