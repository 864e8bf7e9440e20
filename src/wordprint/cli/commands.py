"""One function a command. Each returns its exit status, or nothing where all went well."""

import dataclasses
import logging
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

import wordprint
from wordprint.base.files import plain
from wordprint.cli.output import Row, emit

_ESTIMATE = ["value", "low", "high", "clips"]
_HEADLINES = ("unseen_speaker_accuracy", "held_out_clip_accuracy", "test_accuracy")
_CLOSING = {
    "unseen_speaker": "Accuracy on speakers that it had not heard: %s.",
    "held_out_clip": (
        "Accuracy on held-out clips: %s. For a new voice this is likely too high, as the clips "
        "could not be divided by speaker. Record each word by several people, and name the files "
        "like yes/anna_1.wav, or give a CSV with a speaker column, or a --pattern."
    ),
}

log = logging.getLogger(__name__)


def train(arguments: Namespace) -> None:
    optional = {
        "features": arguments.features,
        "trials": arguments.trials,
        "voices": arguments.voice,
        "false_accept": arguments.false_accept,
        "settings": arguments.set and dict(arguments.set),
    }
    given = {name: value for name, value in optional.items() if value is not None}
    done = wordprint.train(
        arguments.data,
        name=arguments.name,
        words=arguments.words,
        fast=arguments.fast,
        pattern=arguments.pattern,
        **given,
    )
    if done.protocol:
        log.info(_CLOSING[done.protocol], done.accuracy)
    else:
        log.info(
            "Trained on synthetic speech alone, so its accuracy on people is not known; "
            "`wordprint evaluate` measures it on recordings."
        )
    row = plain(done) | _estimate(done.accuracy, "accuracy")
    emit(
        [row],
        arguments.form,
        ["name", "version", "alias", "protocol", "accuracy", *_ESTIMATE[1:], "run_id"],
    )


def evaluate(arguments: Namespace) -> int:
    done = wordprint.evaluate(arguments.data, model=arguments.model, pattern=arguments.pattern)
    if arguments.form == "json":
        figures = {
            key: value for name, e in done.figures.items() for key, value in e.named(name).items()
        }
        emit([figures | {k: v for k, v in plain(done).items() if k != "figures"}], "json", [])
    else:
        named = done.figures | {
            f"accuracy of {word}": estimate for word, estimate in done.by_word.items()
        }
        emit(
            ({"figure": name, **_estimate(e)} for name, e in named.items()),
            arguments.form,
            ["figure", *_ESTIMATE],
        )
    return any(finding.problem == "unreadable" for finding in done.findings)


def predict(arguments: Namespace) -> int:
    from wordprint.learning.recogniser import Prediction
    from wordprint.workflows.predicting import load, predictions

    if (model := load(arguments.model)).card.synthetic == "all":
        log.warning("This model was trained on synthetic speech alone.")
    return _emit_all(predictions(arguments.audio, model=model), Prediction, arguments.form)


def models(arguments: Namespace) -> None:
    versions = wordprint.models()
    if not versions:
        log.info("No model is registered yet.")
    if arguments.form:
        emit(
            map(plain, versions),
            arguments.form,
            ["name", "version", "aliases", "features", "metrics"],
        )
    else:
        rows = (plain(v) | {name: v.metrics.get(name) for name in _HEADLINES} for v in versions)
        emit(rows, None, ["name", "version", "aliases", "features", *_HEADLINES])


def promote(arguments: Namespace) -> None:
    from wordprint.workflows.promoting import RefusedError

    contenders = []
    try:
        options = {"on": arguments.on, "force": arguments.force, "pattern": arguments.pattern}
        contenders = wordprint.promote(arguments.name, arguments.version, **options).contenders
    except RefusedError as refusal:
        contenders = refusal.contenders
        raise
    finally:
        rows = (
            plain(contender) | _estimate(contender.accuracy, "accuracy") for contender in contenders
        )
        emit(
            rows,
            arguments.form,
            ["role", "version", "features", "accuracy", *_ESTIMATE[1:], "evidence"],
        )


def rollback(arguments: Namespace) -> None:
    _emit_for_scripts(
        [{"name": arguments.name, "version": wordprint.rollback(arguments.name)}], arguments.form
    )


def register(arguments: Namespace) -> None:
    _emit_for_scripts(
        [plain(wordprint.register(arguments.run, name=arguments.name))], arguments.form
    )


def export(arguments: Namespace) -> None:
    folder = wordprint.export(arguments.model, arguments.folder)
    log.info("Exported %s to %s.", arguments.model, arguments.folder)
    _emit_for_scripts([{"model": arguments.model, "folder": str(folder)}], arguments.form)


def sync(arguments: Namespace) -> None:
    _emit_for_scripts([plain(registration) for registration in wordprint.sync()], arguments.form)


def compare(arguments: Namespace) -> int:
    from wordprint.workflows.matching import Comparison

    return _emit_all(
        wordprint.compare_pairs(arguments.pairs or [arguments.clips]), Comparison, arguments.form
    )


def search(arguments: Namespace) -> int:
    from wordprint.workflows.matching import Hit
    from wordprint.workflows.saving_hits import save_clips, save_labels

    queries = {query: query for query in arguments.query}
    hits = wordprint.search(
        arguments.audio, query=queries, top=arguments.top, threshold=arguments.threshold
    )
    if not hits:
        log.info("No hits; --top N shows the best places whatever their score.")
    if arguments.labels:
        save_labels(hits, arguments.labels)
    if arguments.clips:
        save_clips(hits, arguments.clips)
    return _emit_all(hits, Hit, arguments.form) or bool(hits.errors)


def practice(arguments: Namespace) -> None:
    done = wordprint.practice(arguments.attempt, reference=arguments.reference)
    if arguments.picture:
        arguments.picture.write_bytes(done.picture())
    spans = [f"{d.part} ({d.start:.2f} to {d.end:.2f} s)" for d in done.differences] or ["none"]
    row = {
        "attempt": done.attempt,
        "score": done.score,
        "differences": done.differences if arguments.form else spans,
    }
    emit([row], arguments.form, list(row))


def ui(arguments: Namespace) -> None:
    wordprint.ui(port=arguments.port)


def serve(arguments: Namespace) -> None:
    wordprint.serve(
        model=arguments.model,
        port=arguments.port,
        host=arguments.host,
        allow_hosts=arguments.allow_host,
    )


def _emit_all(results: Iterable[Any], kind: type, form: str | None) -> int:
    """Print dataclasses as they come, and return 1 if any of them has an error."""
    failed = False

    def rows() -> Iterator[Row]:
        nonlocal failed
        for result in results:
            failed |= bool(getattr(result, "error", None))
            yield vars(result)

    emit(rows(), form, [field.name for field in dataclasses.fields(kind)])
    return int(failed)


def _emit_for_scripts(rows: list[Row], form: str | None) -> None:
    """A person has read it in the log already."""
    if form and rows:
        emit(rows, form, list(rows[0]))


def _estimate(estimate: Any, name: str = "value") -> dict[str, Any]:
    figures = list(estimate.named("").values()) if estimate else [None] * len(_ESTIMATE)
    return dict(zip([name, *_ESTIMATE[1:]], figures, strict=True))
