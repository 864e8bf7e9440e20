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


def _joined_backwards(first: Clip, second: Clip) -> Clip:
    head = first.samples[: (first.start + first.end) // 2]
    tail = second.samples[(second.start + second.end) // 2 :]
    samples = np.concatenate([head, tail])[::-1]
    return Clip(samples, len(second.samples) - second.end, len(samples) - first.start)
