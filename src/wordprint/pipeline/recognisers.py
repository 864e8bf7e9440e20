"""The stage that fits and analyses a corpus's recogniser, and the one that tries it on another."""

import time

from wordprint.datasets.splits import FINAL
from wordprint.inference.storage import load_model
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import FEATURES, RUNS, TRIALS, load_trials
from wordprint.pipeline.params import read_params
from wordprint.pipeline.recipes import read_recipe
from wordprint.pipeline.tuning import open_data
from wordprint.studies import markdown
from wordprint.studies.confusions import draw_confusions
from wordprint.studies.recognisers import analysis
from wordprint.studies.recognisers.figures import draw_noise, draw_speakers
from wordprint.studies.recognisers.section import recogniser_section, rejection_table
from wordprint.tracking.record import MODEL
from wordprint.tracking.training_record import record_training
from wordprint.training.evaluation import Evaluated, score
from wordprint.training.feature_cache import save_matrix
from wordprint.training.train import train_recogniser


def fit(name: str) -> None:
    params, started = read_params(), time.monotonic()
    (data, outer_folds), recipe = open_data(params, name), read_recipe(params, name)
    corpus, trials = data.corpus, load_trials(TRIALS / f"{name}.json")
    trained = train_recogniser(data, recipe, outer_folds, trials)
    setup, protocol = trained.recogniser.setup, outer_folds[0].split.protocol
    main = [outer for outer in outer_folds if outer.split.protocol in (protocol, FINAL)]
    folds = trained.outcomes[protocol].splits
    strangers = analysis.on_strangers(data, setup, folds, params.recognisers.false_accept)
    effect = analysis.with_and_without_copies(data, setup, folds)

    figures = outputs.figure_folder(name)
    draw_confusions(trained.outcomes, data.words, figures / "confusion.png")
    draw_noise(effect, figures / "noise.png")
    if speakers := analysis.by_speaker(corpus, trained.outcomes[protocol]):
        draw_speakers(speakers, figures / "speakers.png")
    ranks = analysis.leaderboard(data, trained, main)

    extra = {
        f"search/{rank.search}": round(rank.accuracy.value, 5)
        for rank in sorted(ranks, key=lambda r: r.search)
    }
    extra |= {f"strangers/{key}": value for key, value in _metrics(strangers).items()}
    outputs.attach(RUNS / name, sorted(figures.iterdir()))
    save_matrix(
        FEATURES / "recognisers" / name / "matrix", data.cache.extract(setup.family, corpus)
    )
    title = outputs.label(name, corpus)
    logged = {"synthetic_" * corpus.synthetic + key: value for key, value in extra.items()}
    record_training(
        RUNS / name,
        trained,
        data,
        experiment="recognisers",
        name=title,
        source=name,
        seconds=time.monotonic() - started + sum(trial.seconds for trial in trials),
        about="The pipeline's recogniser of this corpus: the best trial of all the searches in "
        "params.yaml, refitted on every clip.",
        register=title,
        metrics=logged,
    )
    section = recogniser_section(
        name, corpus, trained, ranks, effect, strangers, [f.stem for f in figures.iterdir()]
    )
    outputs.save_results(
        name,
        {k.removeprefix("synthetic_"): v for k, v in trained.recogniser.card.metrics.items()}
        | extra,
        section,
        synthetic=corpus.synthetic,
        headline=_headline(strangers) | _headline(trained.held_out),
    )
    noise = zip(analysis.NOISE_LEVELS, effect[setup.augmented].noisy, strict=True)
    outputs.save_plot(name, "noise", ["snr_db", "accuracy"], ((db, e.value) for db, e in noise))
    held_out = trained.held_out
    answered = held_out.right & held_out.accepted
    by_word = (
        (word, answered[held_out.clips.words == word].mean())
        for word in sorted(set(held_out.clips.words))
    )
    outputs.save_plot(name, "words", ["word", "right_and_accepted"], by_word)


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
    outputs.save_results(
        f"transfer/{name}",
        _metrics(scored),
        section,
        synthetic=synthetic,
        headline=_headline(scored),
    )


def _headline(scored: Evaluated | None) -> dict[str, float]:
    estimates = scored.estimates() if scored else {}
    shown = ("balanced_accuracy", "right_and_accepted", "false_accept")
    return {name: estimates[name].value for name in shown if name in estimates}


def _metrics(scored: Evaluated | None) -> dict[str, float]:
    estimates = scored.estimates() if scored else {}
    return {
        key: value
        for name, estimate in estimates.items()
        for key, value in estimate.named(name).items()
    }
