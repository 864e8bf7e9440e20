"""The recipe that params.yaml gives for a corpus's recogniser, and where its clips are."""

from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from wordprint.base.errors import WordprintError, did_you_mean
from wordprint.base.space import Space, extremes
from wordprint.datasets.corpus import Corpus
from wordprint.features.whisper import Size
from wordprint.pipeline.params import Params
from wordprint.training.recipe import Recipe


def read_recipe(params: Params, corpus: str) -> Recipe:
    given = params.recognisers
    return Recipe(
        _capped(given.searches, params.corpora[corpus].encoder),
        **dict(params.augmentation),
        background_words=given.background_words,
        false_accept=given.false_accept,
        false_alarms=given.false_alarms,
        takes=given.takes,
        strictness=dict(given.strictness),
        seed=params.seed,
    )


def open_parts(corpus: str) -> list[Corpus]:
    """Its recordings, augmented clips and typed words, and the background words."""
    folders = [Path("data", part, corpus) for part in ("audio", "augmented", "typed")]
    return [Corpus(folder) for folder in [*folders, Path("data/background")]]


def _capped(searches: Mapping[str, Space], cap: str) -> dict[str, Space]:
    """Without the encoders that are larger than `cap`."""
    sizes, kept = ["none", *get_args(Size)], {}
    if cap not in sizes:
        raise WordprintError(f"no size is called {cap!r}{did_you_mean(cap, sizes)}")
    for name, section in searches.items():
        fitting = [
            s for s in extremes(section.get("size", "tiny")) if s in sizes[1 : sizes.index(cap) + 1]
        ]
        if section.get("family") != "encoder":
            kept[name] = section
        elif fitting:
            kept[name] = {**section, "size": fitting}
    if not kept:
        raise WordprintError("that cap leaves no search")
    return kept
