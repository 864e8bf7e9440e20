"""Try every search space of params.yaml, before any stage does work."""

from wordprint.audio.augment import EFFECTS
from wordprint.base.errors import WordprintError, did_you_mean
from wordprint.base.space import options
from wordprint.datasets.patterns import compile_pattern
from wordprint.pipeline.params import Params, at
from wordprint.pipeline.recipes import read_recipe
from wordprint.studies import searches
from wordprint.training.search import Search


def check(params: Params) -> None:
    blocks = params.blocks
    with at("blocks.spectrogram"):
        _pinned(searches.table_search(blocks.spectrogram, "svm", {}))
    with at("blocks.n"):
        for search in searches.sweep_searches(blocks.spectrogram, blocks.n):
            search.check()
    for name in searches.BLOCK_CLASSIFIERS:
        with at(f"blocks.{name}"):
            searches.table_search(blocks.spectrogram, name, getattr(blocks, name)).check()
    with at("blocks.joint"):
        searches.joint_search(blocks.joint).check()
    with at("blocks.naive"):
        searches.naive_search(blocks.naive).check()
    for family, section in params.pairs.families.items():
        with at(f"pairs.families.{family}"):
            searches.family_search(family, section).check()
    with at("pairs.sweeps"):
        searches.family_search("kmeans_raw", params.pairs.sweeps).check()
    for name, section in params.recognisers.searches.items():
        with at(f"recognisers.searches.{name}"):
            Search.parse(name, section).check()
    for name, corpus in params.corpora.items():
        with at(f"corpora.{name}.encoder"):
            read_recipe(params, name)
        with at(f"corpora.{name}"):
            list(map(compile_pattern, corpus.patterns))
    with at("augmentation.effects"):
        for effect in params.augmentation.effects.keys() - EFFECTS.keys():
            raise WordprintError(f"no effect is called {effect!r}{did_you_mean(effect, EFFECTS)}")


def _pinned(search: Search) -> None:
    for key, choice in search.check().space.items():
        if len(options(choice) or []) != 1:
            raise WordprintError(
                f"{key}: the report's procedure takes one value; search it under blocks.joint"
            )
