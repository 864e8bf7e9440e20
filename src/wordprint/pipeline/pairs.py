"""The pair study's stages: one for each family, and one that sets them side by side."""

import shutil
import time
from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np

from wordprint.base.files import fingerprint, read_json, write_json
from wordprint.datasets.splits import Split
from wordprint.features import Aligned
from wordprint.inference.setup import Settings
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, RUNS, TRIALS, load_trials
from wordprint.pipeline.params import Params, read_params
from wordprint.studies import markdown
from wordprint.studies.pairs.claims import check_claims
from wordprint.studies.pairs.figures import draw_alignment, draw_errors, draw_sweeps
from wordprint.studies.pairs.section import pair_section
from wordprint.studies.pairs.study import PairErrors, PairStudy, best
from wordprint.studies.searches import family_search
from wordprint.tracking.provenance import profile
from wordprint.tracking.record import ARTIFACTS, RunRecord
from wordprint.tracking.training_record import record_training
from wordprint.tracking.trials import as_sweep, record_trials
from wordprint.training.cross_validation import OutOfFold
from wordprint.training.evaluation import score
from wordprint.training.feature_cache import save_matrix
from wordprint.training.fit import fit_recogniser
from wordprint.training.search import Search
from wordprint.training.train import Trained, with_results
from wordprint.training.tuning import Trial

_SWEPT = ("kmeans_raw", "kmeans_aligned")
_ALL_WORDS = "all_words"
_ERRORS = ["family", "test_error"]

Sweeps = dict[str, dict[str, list[Trial]]]  # by family and setting


def family(name: str) -> None:
    params = read_params()
    study, run = _study(params), _run(name)
    for folder in run, FEATURES / "pairs" / name:
        folder.mkdir(parents=True, exist_ok=True)
    trials = [] if study.too_small else study.tune(family_search(name, params.pairs.families[name]))
    write_json(TRIALS / "pairs" / f"{name}.json", trials)
    if study.too_small:
        return
    started = time.monotonic()
    clips, setup = study.data, study.data.setup(best(trials).settings)
    matrix = clips.examples(setup).matrix
    save_matrix(FEATURES / "pairs" / name / "matrix", matrix)
    errors = study.evaluate(setup, matrix)
    write_json(run / ARTIFACTS / "errors.json", errors)
    draw_errors(name, errors, run / ARTIFACTS / f"3-{name}.png")
    # The run's model names all the words at once. It learns from the training clips alone.
    recogniser, calibration = fit_recogniser(
        clips, setup, false_accept=None, rows=study.train, folds=2
    )
    scored = score(recogniser, clips.corpus.take(study.test), matrix=matrix[study.test])
    split = Split(_ALL_WORDS, 0, study.train, study.test)
    outcomes = {_ALL_WORDS: OutOfFold([split], [clips.labels[study.test]], [scored.closest])}
    recogniser = with_results(recogniser, clips, outcomes)
    figures, prefix = errors.metrics(), "synthetic_" * clips.corpus.synthetic
    figures["error_fall_per_clip"] = figures.pop("learning_rate")  # which MLflow's users misread
    record_training(
        run,
        Trained(recogniser, trials, outcomes, calibration, scored, scored.accepted),
        clips,
        experiment="pairs",
        name=f"{name} ({outputs.label(params.pairs.corpus, clips.corpus)})",
        source=params.pairs.corpus,
        seconds=time.monotonic() - started + sum(trial.seconds for trial in trials),
        about=f"The feature family `{name}` of the pair study. Its result is test_error, the mean "
        "error of a linear SVM over every pair of words. The all_words figures and the mistakes "
        "are those of this run's model, which names all the words at once.",
        metrics={prefix + key: value for key, value in figures.items()},
    )


def compare() -> None:
    params, started = read_params(), time.monotonic()
    study, given = _study(params), params.pairs
    synthetic = outputs.open_corpus(given.corpus).synthetic
    if study.too_small:
        outputs.skip("pairs", study.too_small, synthetic=synthetic)
        outputs.save_plot("pairs", "errors", _ERRORS, [])
        return
    chosen = {
        name: best(load_trials(TRIALS / "pairs" / f"{name}.json")).settings
        for name in given.families
    }
    errors = {name: _errors(name) for name in given.families}
    figures = outputs.figure_folder("pairs")
    sweeps = _sweep(study, params, chosen)
    captions = _draw_methods(study, chosen, sweeps, figures)
    metrics = {name: each.metrics() for name, each in errors.items()}
    ranking = sorted(((name, metrics[name]["test_error"]) for name in metrics), key=itemgetter(1))
    outputs.attach(RUNS / "pairs", sorted(figures.iterdir()))
    _record_overview(study, given.corpus, ranking, sweeps, time.monotonic() - started)
    outputs.save_plot("pairs", "errors", _ERRORS, ranking)
    for name in given.families:
        shutil.copy(_run(name) / ARTIFACTS / f"3-{name}.png", figures)
    tuned = {
        name: {k: v for k, v in chosen[name].items() if k in given.families[name]}
        for name in chosen
    }
    claims = check_claims(errors, spelt_as_spoken=params.corpora[given.corpus].spelt_as_spoken)
    section = pair_section(given.corpus, errors, tuned, claims, captions, synthetic=synthetic)
    headline = {"pair_error": ranking[0][1]}
    outputs.save_results("pairs", dict(metrics), section, synthetic=synthetic, headline=headline)


def _sweep(study: PairStudy, params: Params, chosen: Mapping[str, Settings]) -> Sweeps:
    return {
        name: {
            key: study.tune(Search(f"{name} by {key}", {**chosen[name], key: values}))
            for key, values in params.pairs.sweeps.items()
        }
        for name in _SWEPT
        if name in chosen and params.pairs.sweeps
    }


def _record_overview(
    study: PairStudy,
    source: str,
    ranking: Sequence[tuple[str, float]],
    sweeps: Sweeps,
    seconds: float,
) -> None:
    """The run that ranks the families, with Figures 1 and 2, and the sweeps as its trials."""
    corpus, run = study.data.corpus, RUNS / "pairs"
    name, winner = f"overview ({outputs.label(source, corpus)})", ranking[0][0]
    trials = [as_sweep(t) for family in sweeps.values() for own in family.values() for t in own]
    children = record_trials(run / ARTIFACTS, name, trials, {})
    description = markdown.section(
        f"The pair study's families, side by side. **The best is `{winner}`.** Each has a run of "
        "its own. This run holds Figures 1 and 2; its trials are Figure 2's sweeps, which move one "
        "setting from its tuned value and choose nothing.",
        markdown.SYNTHETIC if corpus.synthetic else None,
        "\n".join(f"1. {family}: test_error {error:.4f}" for family, error in ranking),
    )
    RunRecord(
        "pairs",
        name,
        fingerprint(name, corpus.fingerprint, ranking, [(c.params, c.metrics) for c in children]),
        {"best_family": winner},
        {f"{'synthetic_' * corpus.synthetic}test_error/{key}": error for key, error in ranking},
        {"data": source, "data_fingerprint": corpus.fingerprint},
        description,
        children,
        seconds=round(seconds, 1),
        dataset=profile(corpus),
    ).save(run)


def _draw_methods(
    study: PairStudy, chosen: Mapping[str, Settings], sweeps: Sweeps, figures: Path
) -> dict[str, str]:
    corpus, row = study.data.corpus, study.train[0]
    aligned: Aligned = study.data.setup(chosen.get("aligned", {"family": "aligned"})).family  # type: ignore[assignment]
    draw_alignment(corpus[row], corpus.words[row], aligned, figures / "1-alignment.png")
    captions = {"1-alignment": "Figure 1. From a raw spectrogram to an aligned one."}
    if sweeps:
        draw_sweeps(sweeps, figures / "2-sweeps.png")
        captions["2-sweeps"] = (
            "Figure 2. Errors on the selection pairs, as one setting moves from its tuned value."
        )
    return captions


def _study(params: Params) -> PairStudy:
    given = params.pairs
    corpus = outputs.open_corpus(given.corpus)
    return PairStudy(
        corpus, max_clips=given.max_clips, selection_pairs=given.selection_pairs, seed=params.seed
    )


def _run(name: str) -> Path:
    return Path("data/families") / name


def _errors(name: str) -> PairErrors:
    saved = read_json(_run(name) / ARTIFACTS / "errors.json")
    return PairErrors(**saved | {key: np.array(saved[key]) for key in ("clips", "train", "test")})
