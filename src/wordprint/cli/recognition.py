"""`train`, `evaluate` and `predict`."""

import argparse
import json
import logging
from argparse import Namespace
from typing import Any

import wordprint
from wordprint.cli.options import (
    DATA_HELP,
    MODEL_HELP,
    add_command,
    add_negatives,
    add_pattern,
    positive_int,
)
from wordprint.cli.output import INTERVAL, emit, emit_results, estimate_fields

_CLOSING = {
    "unseen_speaker": "Accuracy on speakers that it had not heard, every word counting alike: %s.",
    "held_out_clip": (
        "Accuracy on held-out clips, every word counting alike: %s. For a new voice this is likely "
        "too high, as the clips could not be divided by speaker. "
        "Record each word by several people, and name the files "
        "like yes/anna_1.wav, or give a CSV with a speaker column, or a --pattern."
    ),
}


log = logging.getLogger(__name__)


def add_commands(commands: Any) -> None:
    parser = add_command(commands, train, "tune, track and register a model of your words")
    parser.add_argument("data", nargs="?", metavar="DATA", help=DATA_HELP)
    parser.add_argument("--name", required=True, help="the name to register it under")
    parser.add_argument("--words", default="", help='typed words to synthesise: "yes,no,lights on"')
    parser.add_argument("--voice", action="append", help="a Piper voice for --words; repeatable")
    parser.add_argument(
        "--features", metavar="FAMILY", help="encoder (default), cepstra, blocks, ..."
    )
    parser.add_argument("--fast", action="store_true", help="a smaller encoder, for speed")
    parser.add_argument("--trials", type=positive_int, metavar="N", help="the most settings to try")
    parser.add_argument(
        "--false-accept",
        type=float,
        metavar="RATE",
        help="the share of other words to let through (0.1)",
    )
    parser.add_argument(
        "--false-alarms",
        type=float,
        metavar="PER_HOUR",
        help="the whole model's budget when it listens to running speech (0.5)",
    )
    add_negatives(parser)
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        metavar="KEY=VALUE",
        help="pin a setting, or search a JSON list",
    )
    add_pattern(parser)

    parser = add_command(commands, evaluate, "score a model on labelled recordings")
    add_negatives(parser)
    parser.add_argument("data", metavar="DATA", help=DATA_HELP)
    parser.add_argument("--model", required=True, help=MODEL_HELP)
    parser.add_argument(
        "--mistakes",
        metavar="FOLDER",
        help="write every prediction, and a page that plays the worst",
    )
    add_pattern(parser)

    parser = add_command(commands, predict, "name the word in each recording")
    parser.add_argument("audio", nargs="+", metavar="AUDIO", help="files or folders")
    parser.add_argument("--model", required=True, help=MODEL_HELP)


def train(arguments: Namespace) -> None:
    from wordprint.training.recipe import FALSE_ACCEPT

    if not (arguments.data or arguments.words):
        arguments.misuse("give DATA, --words, or both")
    optional = {
        "features": arguments.features,
        "trials": arguments.trials,
        "voices": arguments.voice,
        "false_accept": arguments.false_accept,
        "false_alarms": arguments.false_alarms,
        "negatives": arguments.negatives,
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
        log.info(
            "With rejection on, %.3f of those clips are accepted and right, and %.3f are rejected. "
            "The threshold is set to let about %g of other words through.",
            *(
                done.metrics[f"{done.protocol}_{key}"]
                for key in ("right_and_accepted", "false_reject")
            ),
            given.get("false_accept", FALSE_ACCEPT),
        )
    else:
        log.info(
            "Trained on synthetic speech alone, so its accuracy on people is not known; "
            "`wordprint evaluate` measures it on recordings."
        )
    _say_listening(done.metrics)
    row = vars(done) | estimate_fields(done.accuracy, "accuracy")
    emit(
        [row],
        arguments.form,
        ["name", "version", "alias", "protocol", "accuracy", *INTERVAL, "run_id"],
    )


def evaluate(arguments: Namespace) -> int:
    done = wordprint.evaluate(
        arguments.data,
        model=arguments.model,
        pattern=arguments.pattern,
        mistakes=arguments.mistakes,
        negatives=arguments.negatives,
    )
    alarms = done.false_alarms
    if arguments.form == "json":
        figures = {
            key: value for name, e in done.figures.items() for key, value in e.named(name).items()
        }
        figures |= alarms.named("false_alarms") if alarms else {}
        rest = {k: v for k, v in vars(done).items() if k not in ("figures", "false_alarms")}
        emit([figures | rest], "json", [])
    else:
        named = done.figures | {
            f"accuracy of {word}": estimate for word, estimate in done.by_word.items()
        }
        rows = [{"figure": name, **estimate_fields(e)} for name, e in named.items()]
        if alarms:
            rate = [round(figure, 5) for figure in (alarms.per_hour, *alarms.interval)]
            row = dict(zip(rows[0], ["false_alarms_per_hour", *rate, None], strict=True))
            rows.insert(len(done.figures), row)
        emit(rows, arguments.form, ["figure", "value", *INTERVAL])
    if alarms:
        log.info("False alarms: %s.", alarms)
    return any(finding.problem == "unreadable" for finding in done.findings)


def predict(arguments: Namespace) -> int:
    from wordprint.api.predict import load, predictions
    from wordprint.inference.recogniser import Prediction

    if (model := load(arguments.model)).card.synthetic == "all":
        log.warning("This model was trained on synthetic speech alone.")
    return emit_results(
        predictions(arguments.audio, model=model, fork=True), Prediction, arguments.form
    )


def _say_listening(metrics: dict[str, float]) -> None:
    from wordprint.inference.estimate import Rate

    if "estimated_false_alarms_per_hour" not in metrics:
        return
    if "augmented_missed" in metrics:
        log.info(
            "Listening misses %.3f of %d altered copies of clips that its templates left out.",
            metrics["augmented_missed"],
            metrics["augmented_missed_clips"],
        )
    log.info(
        "Its thresholds are set for %g false alarms an hour: an estimate, for read English.",
        metrics["estimated_false_alarms_per_hour"],
    )
    if "negative_hours" in metrics:
        rate = Rate(int(metrics["false_alarms"]), metrics["negative_hours"])
        log.info("False alarms on your negatives, each held out in turn: %s.", rate)


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
