"""The stage that runs each encoder that a corpus's searches can ask for over its clips, once."""

import itertools
from pathlib import Path

from wordprint.base.space import extremes
from wordprint.features.encoder import Encoder
from wordprint.pipeline.params import read_params
from wordprint.pipeline.recipes import open_parts, read_recipe
from wordprint.training.feature_cache import FeatureCache


def encode(name: str) -> None:
    parts, cache = open_parts(name), FeatureCache(Path("data/features/base", name))
    cache.folder.mkdir(parents=True, exist_ok=True)
    for section in read_recipe(read_params(), name).searches.values():
        axes = {key: extremes(section[key]) for key in section.keys() & Encoder().get_params()}
        for values in itertools.product(*axes.values()) if section["family"] == "encoder" else ():
            family = Encoder(band_hz=parts[0].band_hz).set_params(
                **dict(zip(axes, values, strict=True))
            )
            for part in filter(len, parts):
                cache.analyse(family, part)
