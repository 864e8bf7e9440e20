"""The stage that runs a recogniser's searches."""

from wordprint.base.files import write_json
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, TRIALS
from wordprint.pipeline.params import Params, read_params
from wordprint.pipeline.recipes import open_parts, read_recipe
from wordprint.training.cross_validation import OuterFold, nested_folds, tune
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import FeatureCache
from wordprint.training.search import parse_searches


def search(name: str) -> None:
    params = read_params()
    (data, outer_folds), recipe = open_data(params, name), read_recipe(params, name)
    write_json(
        TRIALS / f"{name}.json",
        tune(parse_searches(recipe.searches), data, outer_folds, seed=recipe.seed),
    )


def open_data(params: Params, name: str) -> tuple[TrainingData, list[OuterFold]]:
    entry, (corpus, copies, typed, background) = params.corpora[name], open_parts(name)
    cache = FeatureCache(also=[FEATURES / "base" / name])
    outer = outputs.protocols(corpus, entry, holdout=entry.holdout_speakers is not None)
    return TrainingData(corpus, copies, typed, background, cache), nested_folds(corpus, outer)
