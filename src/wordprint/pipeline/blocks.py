"""The stage that refits, scores and draws the block study."""

from wordprint.pipeline import outputs
from wordprint.pipeline.block_searches import open_study, pinned_family
from wordprint.pipeline.outputs import FEATURES, RUNS, TRIALS, load_trials
from wordprint.pipeline.params import read_params
from wordprint.studies import searches
from wordprint.studies.blocks.figures import draw_data, draw_sweep
from wordprint.studies.blocks.section import block_section
from wordprint.studies.blocks.study import too_small
from wordprint.studies.confusions import draw_confusions
from wordprint.tracking.training_record import record_training
from wordprint.training.cross_validation import summarise
from wordprint.training.feature_cache import save_matrix


def fit() -> None:
    params = read_params()
    study, name = open_study(params), params.blocks.corpus
    data, corpus = study.data, study.data.corpus
    (FEATURES / "blocks").mkdir(parents=True, exist_ok=True)
    if reason := too_small(corpus):
        outputs.skip("blocks", reason, synthetic=corpus.synthetic)
        return
    sweep, table, joint = (
        load_trials(TRIALS / "blocks" / f"{step}.json") for step in ("sweep", "table", "joint")
    )
    trained = study.fit_best(sweep, table, joint, searches.naive_search(params.blocks.naive))
    best, figures = study.best(trained), outputs.figure_folder("blocks")
    draw_data(data, pinned_family(params, study), figures)
    draw_sweep(sweep, figures)
    shared = sorted(figures.iterdir())
    for method, done in trained.items():
        run, confusions = RUNS / "blocks" / method, figures / f"confusion-{method}.png"
        draw_confusions(done.outcomes, data.words, confusions)
        outputs.attach(run, [*shared, confusions])
        save_matrix(
            FEATURES / "blocks" / method, data.cache.extract(done.recogniser.setup.family, corpus)
        )
        register = outputs.label(f"{name}-blocks", corpus) if method == best else None
        title = f"{outputs.label(name, corpus)} {method}"
        record_training(
            run,
            done.recogniser,
            data,
            done.trials,
            experiment="blocks",
            name=title,
            data=name,
            register=register,
        )
    metrics = {method: summarise(done.outcomes) for method, done in trained.items()}
    outputs.save_results(
        "blocks", metrics, block_section(name, corpus, trained, best), synthetic=corpus.synthetic
    )
