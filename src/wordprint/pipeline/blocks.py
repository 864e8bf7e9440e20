"""The stage that refits, scores and draws the block study."""

import time
from collections.abc import Sequence
from dataclasses import replace

from wordprint.pipeline import outputs
from wordprint.pipeline.block_searches import open_study, pinned_family
from wordprint.pipeline.outputs import FEATURES, RUNS, TRIALS, load_trials
from wordprint.pipeline.params import read_params
from wordprint.studies import searches
from wordprint.studies.blocks.figures import draw_data, draw_sweep
from wordprint.studies.blocks.section import block_section
from wordprint.studies.blocks.study import n_of, of_classifier, too_small
from wordprint.studies.confusions import draw_confusions
from wordprint.tracking.training_record import record_training
from wordprint.tracking.trials import as_sweep
from wordprint.training.cross_validation import summarise
from wordprint.training.feature_cache import save_matrix
from wordprint.training.tuning import SCORE, Trial

_METHODS = {
    "forest": "a random forest on the blocks, with n from a sweep and the rest from a grid",
    "svm": "an SVM on the blocks, with n from a sweep and the rest from a grid",
    "joint": "the blocks and the classifier, searched together",
    "naive": "the baseline: a forest on chunks of the waveform",
}


def fit() -> None:
    params, started = read_params(), time.monotonic()
    study, name = open_study(params), params.blocks.corpus
    data, corpus = study.data, study.data.corpus
    (FEATURES / "blocks").mkdir(parents=True, exist_ok=True)
    if reason := too_small(corpus):
        outputs.skip("blocks", reason, synthetic=corpus.synthetic)
        _save_sweeps([])
        return
    sweep, table, joint = (
        load_trials(TRIALS / "blocks" / f"{step}.json") for step in ("sweep", "table", "joint")
    )
    trained = study.fit_best(sweep, table, joint, searches.naive_search(params.blocks.naive))
    best, figures = study.best(trained), outputs.figure_folder("blocks")
    draw_data(data, pinned_family(params, study), figures)
    draw_sweep(sweep, figures)
    _save_sweeps(sweep)
    shared, refitting = sorted(figures.iterdir()), (time.monotonic() - started) / len(trained)
    for method, done in trained.items():
        run, confusions = RUNS / "blocks" / method, figures / f"confusion-{method}.png"
        draw_confusions(done.outcomes, data.words, confusions)
        outputs.attach(run, [*shared, confusions])
        save_matrix(
            FEATURES / "blocks" / method, data.cache.extract(done.recogniser.setup.family, corpus)
        )
        register = outputs.label(f"{name}-blocks", corpus) if method == best else None
        title = f"{outputs.label(name, corpus)} {method}"
        verdict = "It is" if method == best else f"`{best}` is"
        record_training(
            run,
            replace(done, trials=[as_sweep(t) if t in sweep else t for t in done.trials]),
            data,
            experiment="blocks",
            name=title,
            source=name,
            seconds=refitting + sum(trial.seconds for trial in done.trials),
            about=f"A method of the block study: {_METHODS[method]}. {verdict} the study's best "
            "on the training clips' folds, and so is registered.",
            register=register,
            tags={"best": str(method == best).lower()},
        )
    metrics = {method: summarise(done.outcomes) for method, done in trained.items()}
    outputs.save_results(
        "blocks",
        metrics,
        block_section(name, corpus, trained, best),
        synthetic=corpus.synthetic,
        headline={"holdout_f1": metrics[best]["holdout_f1"]},
    )


def _save_sweeps(sweep: Sequence[Trial]) -> None:
    for name in searches.BLOCK_CLASSIFIERS:
        rows = sorted((n_of(trial), trial.metrics[SCORE]) for trial in of_classifier(sweep, name))
        outputs.save_plot("blocks", f"sweep-{name}", ["n", "validation_f1"], rows)
