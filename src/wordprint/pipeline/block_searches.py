"""The stages that make the block study's spectrograms and run its searches."""

from typing import cast

from wordprint.base.files import write_json
from wordprint.base.space import extremes
from wordprint.features import Blocks
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, TRIALS, load_trials
from wordprint.pipeline.params import Params, read_params
from wordprint.studies import searches
from wordprint.studies.blocks.study import BlockStudy, too_small
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import FeatureCache

_TRIALS, _SPECTROGRAMS = TRIALS / "blocks", FEATURES / "base" / "blocks"


def spectrograms() -> None:
    params = read_params()
    study = open_study(params)
    FeatureCache(_SPECTROGRAMS).analyse(pinned_family(params, study), study.data.corpus)


def search(step: str) -> None:
    params = read_params()
    study, given = open_study(params), params.blocks
    if too_small(study.data.corpus):
        trials = []
    elif step == "sweep":
        trials = study.sweep(searches.sweep_searches(given.spectrogram, given.n))
    elif step == "table":
        grids = [
            searches.table_search(given.spectrogram, c, getattr(given, c))
            for c in searches.BLOCK_CLASSIFIERS
        ]
        trials = study.table(grids, load_trials(_TRIALS / "sweep.json"))
    else:
        trials = study.joint(searches.joint_search(given.joint))
    write_json(_TRIALS / f"{step}.json", trials)


def open_study(params: Params) -> BlockStudy:
    corpus = outputs.open_corpus(params.blocks.corpus)
    outer = outputs.protocols(corpus, params.corpora[params.blocks.corpus], holdout=True)
    return BlockStudy(
        TrainingData(corpus, cache=FeatureCache(also=[_SPECTROGRAMS])), outer, params.seed
    )


def pinned_family(params: Params, study: BlockStudy) -> Blocks:
    space = searches.table_search(params.blocks.spectrogram, "svm", {}).space
    pinned = {key: extremes(choice)[0] for key, choice in space.items()}
    return cast(Blocks, study.data.setup(pinned).family)
