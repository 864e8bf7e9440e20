"""The stages that make more audio: augmented clips, typed words and background words."""

import logging
from pathlib import Path

from wordprint.base.files import read_json
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.pipeline.params import read_params
from wordprint.training.recipe import Recipe

_SOURCE = Path("data/sources/background.json")

log = logging.getLogger(__name__)


def augment(name: str) -> None:
    params, corpus = read_params(), Corpus(Path("data/audio", name))
    recipe = Recipe(**dict(params.augmentation), seed=params.seed)
    recipe.augment(corpus, Path("data/augmented", name))
    words = sorted(set(corpus.words.tolist()))
    takes = params.corpora[name].typed_takes * (
        read_json(_SOURCE)["piper"] and not corpus.synthetic
    )
    recipe.type_words(words, Path("data/typed", name), generated.QUICK_VOICES, takes)


def background() -> None:
    source = read_json(_SOURCE)
    if not source["piper"]:
        log.warning("No background words, which sharpen rejection: they need the `speech` extra.")
    count = read_params().recognisers.background_words if source["piper"] else 0
    generated.make_background(source["avoid"], Path("data/background"), count=count)
