"""The stages that lead to a corpus's recogniser, and the one that tries it on another corpus."""

import itertools
from pathlib import Path

from wordprint.base.files import write_json
from wordprint.base.space import extremes
from wordprint.datasets.corpus import Corpus
from wordprint.features import Encoder
from wordprint.inference.storage import load_model
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, RUNS, TRIALS, load_trials
from wordprint.pipeline.params import Params, read_params
from wordprint.studies import markdown
from wordprint.studies.confusions import draw_confusions
from wordprint.studies.recognisers import analysis
from wordprint.studies.recognisers.figures import draw_noise, draw_speakers
from wordprint.studies.recognisers.section import recogniser_section, rejection_table
from wordprint.tracking.record import MODEL
from wordprint.tracking.training_record import record_training
from wordprint.training.cross_validation import Assessor, OuterFold, summarise
from wordprint.training.data import TrainingData
from wordprint.training.evaluation import Evaluated, score
from wordprint.training.feature_cache import analyse, extract, save_matrix
from wordprint.training.train import fit_best, nests_for, tune_all


def encode(name: str) -> None:
    """Run each encoder that the searches can ask for over all of a corpus's material, once."""
    params, material = read_params(), _material(name)
    (shelf := FEATURES / "base" / name).mkdir(parents=True, exist_ok=True)
    for search in params.searches(name):
        for values in itertools.product(*map(extremes, search.space.values())):
            family = material.setup(dict(zip(search.space, values, strict=True))).family
            for part in material.parts.values() if isinstance(family, Encoder) else ():
                analyse(family, part, shelf)


def tune(name: str) -> None:
    params, material = read_params(), _material(name)
    trials = tune_all(params.searches(name), material, _nests(params, name, material), params.seed)
    write_json(TRIALS / f"{name}.json", trials)


def fit(name: str) -> None:
    params, material = read_params(), _material(name)
    corpus, outer_folds = material.corpus, _nests(params, name, material)
    trials = load_trials(TRIALS / f"{name}.json")
    assessor, false_accept = Assessor(material), params.recognisers.false_accept
    trained = fit_best(assessor, trials, outer_folds, false_accept=false_accept)
    setup, protocol = trained.recogniser.setup, outer_folds[0].split.protocol
    main = [
        member for member in outer_folds[:-1] if member.split.protocol == protocol
    ] + outer_folds[-1:]
    folds = trained.held[protocol].splits
    strangers = analysis.on_strangers(material, setup, folds, false_accept)
    effect = analysis.with_and_without_copies(material, setup, folds)

    figures = outputs.figure_folder(name)
    draw_confusions(trained.held, material.words, figures / "confusion.png")
    draw_noise(effect, figures / "noise.png")
    if speakers := analysis.by_speaker(corpus, trained.held[protocol]):
        draw_speakers(speakers, figures / "speakers.png")
    ranks = analysis.leaderboard(assessor, trained, main)

    extra = {
        f"search/{rank.search}": round(rank.accuracy.value, 5)
        for rank in sorted(ranks, key=lambda r: r.search)
    }
    extra |= {f"strangers/{key}": value for key, value in _metrics(strangers).items()}
    outputs.attach(RUNS / name, sorted(figures.iterdir()))
    save_matrix(FEATURES / "recognisers" / name / "matrix", extract(setup.family, corpus))
    title = outputs.label(name, corpus)
    logged = {"synthetic_" * corpus.synthetic + key: value for key, value in extra.items()}
    record_training(
        RUNS / name,
        trained.recogniser,
        material,
        trials,
        experiment="recognisers",
        name=title,
        data=name,
        register=title,
        metrics=logged,
    )
    section = recogniser_section(
        name, corpus, trained, ranks, effect, strangers, [f.stem for f in figures.iterdir()]
    )
    outputs.save_results(name, summarise(trained.held) | extra, section, synthetic=corpus.synthetic)


def transfer(name: str) -> None:
    given = read_params().transfer[name]
    recogniser, corpus = load_model(RUNS / name / MODEL), outputs.open_corpus(given.corpus)
    scored = score(recogniser, corpus, given.synonyms)
    synthetic = corpus.synthetic or recogniser.card.synthetic == "all"
    section = markdown.section(
        f"## The {markdown.text(name)} recogniser, on {markdown.text(given.corpus)}",
        markdown.SYNTHETIC if synthetic else None,
        rejection_table(
            "Other people and other microphones. None of these clips had a part in the model:",
            scored,
        ),
    )
    outputs.save_results(f"transfer/{name}", _metrics(scored), section, synthetic=synthetic)


def _material(name: str) -> TrainingData:
    copies, background = Corpus(Path("data/augmented") / name), Corpus(Path("data/background"))
    return TrainingData(outputs.open_corpus(name), copies, None, background)


def _nests(params: Params, name: str, material: TrainingData) -> list[OuterFold]:
    entry = params.corpora[name]
    return nests_for(
        material,
        outputs.protocols(material.corpus, entry, holdout=entry.holdout_speakers is not None),
    )


def _metrics(scored: Evaluated | None) -> dict[str, float]:
    estimates = scored.estimates() if scored else {}
    return {
        key: value
        for name, estimate in estimates.items()
        for key, value in estimate.named(name).items()
    }
