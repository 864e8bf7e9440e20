"""The pair study's stages: one for each family, and one that sets them side by side."""

import shutil
from pathlib import Path

import numpy as np

from wordprint.base.files import read_json, write_json
from wordprint.datasets.splits import Split
from wordprint.features import Aligned
from wordprint.inference.setup import Settings
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, TRIALS, load_trials
from wordprint.pipeline.params import Params, read_params
from wordprint.studies.pairs.claims import check_claims
from wordprint.studies.pairs.figures import draw_alignment, draw_errors, draw_sweeps
from wordprint.studies.pairs.section import pair_section
from wordprint.studies.pairs.study import PairErrors, PairStudy, best
from wordprint.studies.searches import family_search
from wordprint.tracking.record import ARTIFACTS
from wordprint.tracking.training_record import record_training
from wordprint.training.cross_validation import OutOfFold
from wordprint.training.evaluation import score
from wordprint.training.feature_cache import save_matrix
from wordprint.training.fit import fit_recogniser
from wordprint.training.search import Search
from wordprint.training.train import with_results

_SWEPT = ("kmeans_raw", "kmeans_aligned")


def family(name: str) -> None:
    params = read_params()
    study, run = _study(params), _run(name)
    for folder in run, FEATURES / "pairs" / name:
        folder.mkdir(parents=True, exist_ok=True)
    trials = [] if study.too_small else study.tune(family_search(name, params.pairs.families[name]))
    write_json(TRIALS / "pairs" / f"{name}.json", trials)
    if study.too_small:
        return
    clips, setup = study.data, study.data.setup(best(trials).settings)
    matrix = clips.examples(setup).matrix
    save_matrix(FEATURES / "pairs" / name / "matrix", matrix)
    errors = study.evaluate(setup, matrix)
    write_json(run / ARTIFACTS / "errors.json", errors)
    draw_errors(name, errors, run / ARTIFACTS / f"3-{name}.png")
    # The run's model names all the words at once. It learns from the training clips alone.
    recogniser, _ = fit_recogniser(clips, setup, false_accept=None, rows=study.train, folds=2)
    named = score(recogniser, clips.corpus.take(study.test), matrix=matrix[study.test]).closest
    outcome = OutOfFold(
        [Split("test", 0, study.train, study.test)], [clips.labels[study.test]], [named]
    )
    recogniser = with_results(recogniser, clips, {"test": outcome})
    data, prefix = params.pairs.corpus, "synthetic_" * clips.corpus.synthetic
    metrics = {prefix + key: value for key, value in errors.metrics().items()}
    title = f"{outputs.label(data, clips.corpus)} {name}"
    record_training(
        run,
        recogniser,
        clips,
        trials,
        experiment="pairs",
        name=title,
        data=data,
        metrics=metrics,
    )


def compare() -> None:
    params = read_params()
    study, given = _study(params), params.pairs
    synthetic = outputs.open_corpus(given.corpus).synthetic
    if study.too_small:
        outputs.skip("pairs", study.too_small, synthetic=synthetic)
        return
    chosen = {
        name: best(load_trials(TRIALS / "pairs" / f"{name}.json")).settings
        for name in given.families
    }
    errors = {name: _errors(name) for name in given.families}
    figures = outputs.figure_folder("pairs")
    for name in given.families:
        shutil.copy(_run(name) / ARTIFACTS / f"3-{name}.png", figures)
    captions = _draw_methods(study, params, chosen, figures)
    tuned = {
        name: {k: v for k, v in chosen[name].items() if k in given.families[name]}
        for name in chosen
    }
    claims = check_claims(errors, spelt_as_spoken=params.corpora[given.corpus].spelt_as_spoken)
    section = pair_section(given.corpus, errors, tuned, claims, captions, synthetic=synthetic)
    outputs.save_results(
        "pairs", {name: e.metrics() for name, e in errors.items()}, section, synthetic=synthetic
    )


def _draw_methods(
    study: PairStudy, params: Params, chosen: dict[str, Settings], figures: Path
) -> dict[str, str]:
    corpus, row = study.data.corpus, study.train[0]
    aligned: Aligned = study.data.setup(chosen.get("aligned", {"family": "aligned"})).family  # type: ignore[assignment]
    draw_alignment(corpus[row], corpus.words[row], aligned, figures / "1-alignment.png")
    captions = {"1-alignment": "Figure 1. From a raw spectrogram to an aligned one."}
    sweeps = {
        name: {
            key: study.tune(Search(name, {**chosen[name], key: values}))
            for key, values in params.pairs.sweeps.items()
        }
        for name in _SWEPT
        if name in chosen and params.pairs.sweeps
    }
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
