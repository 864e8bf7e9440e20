"""The commands' arguments and help."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordprint import __version__

_DATA = "a folder of recordings, or a CSV with the columns path, word and, optionally, speaker"
_MODEL = (
    "a registered name (its champion), NAME@alias, NAME/3, an MLflow URI, or an exported folder"
)
_EXAMPLE = "a file, or a folder of several examples of one word"


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "wordprint", description="Recognise spoken words from a few examples, in any language."
    )
    parser.add_argument("--version", action="version", version=f"wordprint {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    _add_recognising(commands)
    _add_registry(commands)
    _add_matching(commands)
    _add_servers(commands)
    arguments = parser.parse_args(argv)
    misuse = commands.choices[arguments.command].error
    if arguments.command == "train" and not (arguments.data or arguments.words):
        misuse("give DATA, --words, or both")
    if arguments.command == "compare" and len(arguments.clips) != (0 if arguments.pairs else 2):
        misuse("give two clips, or --pairs")
    return arguments


def _add_recognising(commands: Any) -> None:
    train = _command(commands, "train", "tune, track and register a model of your words")
    train.add_argument("data", nargs="?", metavar="DATA", help=_DATA)
    train.add_argument("--name", required=True, help="the name to register it under")
    train.add_argument("--words", default="", help='typed words to synthesise: "yes,no,lights on"')
    train.add_argument("--voice", action="append", help="a Piper voice for --words; repeatable")
    train.add_argument(
        "--features", metavar="FAMILY", help="encoder (default), cepstra, blocks, ..."
    )
    train.add_argument("--fast", action="store_true", help="a smaller encoder, for speed")
    train.add_argument("--trials", type=_count, metavar="N", help="the most settings to try")
    train.add_argument(
        "--false-accept",
        type=float,
        metavar="RATE",
        help="the share of other words to let through (0.1)",
    )
    train.add_argument(
        "--set",
        type=_setting,
        action="append",
        metavar="KEY=VALUE",
        help="pin a setting, or search a JSON list",
    )
    _add_pattern(train)

    evaluate = _command(commands, "evaluate", "score a model on labelled recordings")
    evaluate.add_argument("data", metavar="DATA", help=_DATA)
    evaluate.add_argument("--model", required=True, help=_MODEL)
    _add_pattern(evaluate)

    predict = _command(commands, "predict", "name the word in each recording")
    predict.add_argument("audio", nargs="+", metavar="AUDIO", help="files or folders")
    predict.add_argument("--model", required=True, help=_MODEL)


def _add_registry(commands: Any) -> None:
    _command(commands, "models", "list the registered versions")

    promote = _command(commands, "promote", "make a version the champion, if it is no worse")
    promote.add_argument("name", metavar="NAME")
    promote.add_argument(
        "version", nargs="?", type=_count, metavar="VERSION", help="by default the challenger"
    )
    promote.add_argument("--on", metavar="DATA", help="compare on these recordings")
    promote.add_argument(
        "--force", action="store_true", help="promote whatever the comparison says"
    )
    _add_pattern(promote)

    rollback = _command(commands, "rollback", "restore the champion before")
    rollback.add_argument("name", metavar="NAME")

    register = _command(commands, "register", "register a run's model, or a trial refitted")
    register.add_argument("run", metavar="RUN", help="a run's id or name")
    register.add_argument("--name", required=True)

    export = _command(commands, "export", "copy a model to a folder that stands alone")
    export.add_argument("model", metavar="MODEL", help=_MODEL)
    export.add_argument("folder", metavar="FOLDER")

    _command(commands, "sync", "log the trainings that finished while the store was down")


def _add_matching(commands: Any) -> None:
    compare = _command(commands, "compare", "tell whether two clips hold the same word")
    compare.add_argument("clips", nargs="*", metavar="CLIP", help="two audio files")
    compare.add_argument("--pairs", metavar="PAIRS.csv", help="a CSV with the columns a and b")

    search = _command(commands, "search", "find a spoken example in long recordings")
    search.add_argument(
        "audio", nargs="+", metavar="AUDIO", help="audio or video files, or folders"
    )
    search.add_argument(
        "--query", action="append", required=True, metavar="EXAMPLE", help=f"{_EXAMPLE}; repeatable"
    )
    search.add_argument(
        "--top",
        type=_count,
        metavar="N",
        help="the N best hits of each query, whatever their score",
    )
    search.add_argument("--threshold", type=float, metavar="SCORE", help="in place of the default")
    search.add_argument("--labels", type=Path, metavar="FOLDER", help="write Audacity labels there")
    search.add_argument(
        "--clips", type=Path, metavar="FOLDER", help="write each hit there as a WAV"
    )

    practice = _command(commands, "practice", "set a pronunciation against references")
    practice.add_argument("attempt", metavar="ATTEMPT")
    practice.add_argument(
        "--reference",
        action="append",
        required=True,
        metavar="EXAMPLE",
        help=f"{_EXAMPLE}; repeatable",
    )
    practice.add_argument("--picture", type=Path, metavar="FILE.png", help="draw the two aligned")


def _add_servers(commands: Any) -> None:
    ui = _command(commands, "ui", "open the store in MLflow's UI", results=False)
    ui.add_argument("--port", type=_port, default=5000)

    serve = _command(commands, "serve", "serve the HTTP API and its page", results=False)
    serve.add_argument("--model", help=f"{_MODEL}; without one, all but predict is served")
    serve.add_argument("--port", type=_port, default=8000)
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (loopback)")
    serve.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name that clients may call it by",
    )


def _command(
    commands: Any, name: str, purpose: str, *, results: bool = True
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    if results:
        form = parser.add_mutually_exclusive_group()
        form.add_argument(
            "--json", dest="form", action="store_const", const="json", help="one JSON object a line"
        )
        form.add_argument("--csv", dest="form", action="store_const", const="csv", help="CSV")
    return parser


def _add_pattern(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pattern", help="how a folder's files are named, such as '{speaker}/{word}-*'"
    )


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _port(text: str) -> int:
    if _count(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is above the highest port, 65535")
    return int(text)


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
