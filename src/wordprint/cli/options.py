"""What the commands' arguments have in common."""

import argparse
from collections.abc import Callable
from typing import Any

DATA_HELP = "a folder of recordings, or a CSV with the columns path, word and, optionally, speaker"
MODEL_HELP = (
    "a registered name (its champion), NAME@alias, NAME/3, an MLflow URI, or an exported folder"
)


def add_command(
    commands: Any,
    run: Callable[[argparse.Namespace], int | None],
    purpose: str,
    *,
    results: bool = True,
) -> argparse.ArgumentParser:
    """A command named after `run`, which returns its exit status, or nothing for 0."""
    parser = commands.add_parser(
        run.__name__, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    parser.set_defaults(run=run, misuse=parser.error)
    if results:
        form = parser.add_mutually_exclusive_group()
        form.add_argument(
            "--json", dest="form", action="store_const", const="json", help="one JSON object a line"
        )
        form.add_argument("--csv", dest="form", action="store_const", const="csv", help="CSV")
    return parser


def add_pattern(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pattern", help="how a folder's files are named, such as '{speaker}/{word}-*'"
    )


def add_negatives(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--negatives",
        nargs="+",
        action="extend",
        default=[],
        metavar="AUDIO",
        help="files or folders, of any length, that hold no taught word",
    )


def positive_int(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def port_number(text: str) -> int:
    if positive_int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is above the highest port, 65535")
    return int(text)
