"""The settings of compare, search and practice."""

from functools import cache

import numpy as np

from benchmarks.choices.corpora import Corpora
from benchmarks.choices.descent import descend
from wordprint.base.arrays import l2_normalise
from wordprint.matching.frames import encode_window, encode_word
from wordprint.studies.matching.methods import Method
from wordprint.studies.matching.reference import Scatter, measure_typed_words
from wordprint.studies.matching.retrieval import rank_queries, read_spoken, search_metrics
from wordprint.studies.matching.same_different import score_pairs

LAYERS, WIDTH = (3, 4, 5, 6), 512


def frames(corpora: Corpora) -> None:
    """compare, search and practice, on the digits and on read words that are no scored query's"""
    scored = {query.word for query in read_spoken(corpora.shared / "search/queries.csv")}
    queries = [word for word in corpora.read_words if word.word not in scored][::2]
    digits, read = corpora.recorded("digits"), corpora.recorded("read")
    read = read.take(np.flatnonzero(~np.isin(read.words, list(scored))))
    scatter, encoded = measure_typed_words(LAYERS, scored), {}

    def once(encode, samples, *arguments):
        if (key := (hash(samples.tobytes()), *arguments[1:])) not in encoded:
            encoded[key] = encode(*arguments, layers=LAYERS).astype(np.float16)
        return encoded[key]

    @cache
    def projected(layers, width, shrinkage):
        own = np.concatenate([LAYERS.index(n) * WIDTH + np.arange(WIDTH) for n in layers])
        part = Scatter(
            scatter.origin[own],
            scatter.scale[own],
            scatter.centres[:, own],
            scatter.within[np.ix_(own, own)],
        )
        projection = part.discriminants(width, shrinkage)
        return lambda frames: projection(frames[:, own])

    @cache
    def missed(*form):
        project = projected(*form)
        method = Method(
            lambda clip, margin: project(once(encode_word, clip.samples, clip, margin)),
            lambda samples: l2_normalise(project(once(encode_window, samples, samples))),
        )
        return 1 - search_metrics(rank_queries(corpora.spoken, queries, method))["search_map"]

    def errors(settings):
        form = settings["layers"], settings["width"], settings["shrinkage"]
        project, margin = projected(*form), settings["margin"]
        method = Method(
            lambda clip, _: project(once(encode_word, clip.samples, clip, margin)),
            None,
            settings["steps"],
        )
        pairs = {
            name: 1 - score_pairs(corpus, method).average_precision
            for name, corpus in {"digits": digits, "read": read}.items()
        }
        return pairs | {"search": missed(*form)}

    axes = {
        "layers": [(6,), (5,), (4,), (5, 6), (4, 6), (3, 6), (4, 5), (3, 5)],
        "width": [256, 128, 192],  # an index of more is too slow to search
        "shrinkage": [0.5, 0.05, 0.2],
        "steps": [16, 8, 12, 24],
        "margin": [0, 0.04, 0.1],
    }
    descend(axes, errors)
