"""The block study's stages."""

from typing import cast

from wordprint.base.files import write_json
from wordprint.base.space import extremes
from wordprint.features import Blocks
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, RUNS, TRIALS, load_trials
from wordprint.pipeline.params import Params, read_params
from wordprint.studies import searches
from wordprint.studies.blocks.study import BlockStudy, too_small
from wordprint.tracking.training_record import record_training
from wordprint.training.cross_validation import summarise
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import analyse, extract, save_matrix

_TRIALS = TRIALS / "blocks"


def spectrograms() -> None:
    params = read_params()
    study = _study(params)
    analyse(_family(params, study), study.material.corpus, FEATURES / "base" / "blocks")


def search(step: str) -> None:
    params = read_params()
    study, given = _study(params), params.blocks
    if too_small(study.material.corpus):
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


def conclude() -> None:
    from wordprint.studies.blocks.figures import draw_data, draw_sweep
    from wordprint.studies.blocks.section import block_section
    from wordprint.studies.confusions import draw_confusions

    params = read_params()
    study, name = _study(params), params.blocks.corpus
    material, corpus = study.material, study.material.corpus
    (FEATURES / "blocks").mkdir(parents=True, exist_ok=True)
    if reason := too_small(corpus):
        outputs.skip("blocks", reason, synthetic=corpus.synthetic)
        return
    sweep, table, joint = (
        load_trials(_TRIALS / f"{step}.json") for step in ("sweep", "table", "joint")
    )
    trained = study.fit_best(sweep, table, joint, searches.naive_search(params.blocks.naive))
    best, figures = study.best(trained), outputs.figure_folder("blocks")
    draw_data(material, _family(params, study), figures)
    draw_sweep(sweep, figures)
    shared = sorted(figures.iterdir())
    for method, done in trained.items():
        run, confusions = RUNS / "blocks" / method, figures / f"confusion-{method}.png"
        draw_confusions(done.held, material.words, confusions)
        outputs.attach(run, [*shared, confusions])
        save_matrix(FEATURES / "blocks" / method, extract(done.recogniser.setup.family, corpus))
        register = outputs.label(f"{name}-blocks", corpus) if method == best else None
        title = f"{outputs.label(name, corpus)} {method}"
        record_training(
            run,
            done.recogniser,
            material,
            done.trials,
            experiment="blocks",
            name=title,
            data=name,
            register=register,
        )
    metrics = {method: summarise(done.held) for method, done in trained.items()}
    outputs.save_results(
        "blocks", metrics, block_section(name, corpus, trained, best), synthetic=corpus.synthetic
    )


def _study(params: Params) -> BlockStudy:
    corpus = outputs.open_corpus(params.blocks.corpus)
    outer = outputs.protocols(corpus, params.corpora[params.blocks.corpus], holdout=True)
    return BlockStudy(TrainingData(corpus), outer, params.seed)


def _family(params: Params, study: BlockStudy) -> Blocks:
    space = searches.table_search(params.blocks.spectrogram, "svm", {}).space
    pinned = {key: extremes(choice)[0] for key, choice in space.items()}
    return cast(Blocks, study.material.setup(pinned).family)
