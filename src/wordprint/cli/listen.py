"""`listen`."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import wordprint
from wordprint.cli.options import MODEL_HELP, add_command, positive_int
from wordprint.cli.output import Row, emit, shown

_COLUMNS = ["path", "word", "start", "end", "score", "heard_at"]

log = logging.getLogger(__name__)


def add_commands(commands: Any) -> None:
    parser = add_command(commands, listen, "hear a model's words in a microphone or recordings")
    parser.add_argument(
        "audio",
        nargs="*",
        metavar="AUDIO",
        help="files or folders, or - for standard input; without any, the microphone",
    )
    parser.add_argument("--model", required=True, help=MODEL_HELP)
    parser.add_argument(
        "--raw", type=positive_int, metavar="RATE", help="the audio is bare 16-bit mono samples"
    )
    parser.add_argument(
        "--device", metavar="NAME", help="a microphone's number or part of its name"
    )
    parser.add_argument(
        "--near-misses", action="store_true", help="also show what scored just under a threshold"
    )
    parser.add_argument("--labels", type=Path, metavar="FOLDER", help="write Audacity labels there")
    parser.add_argument(
        "--clips", type=Path, metavar="FOLDER", help="write each detection there as a WAV"
    )


def listen(arguments: Namespace) -> int:
    from wordprint.api.save_hits import LabelTracks, save_clip

    if "-" in arguments.audio and sys.stdin.isatty():
        arguments.misuse("- reads sound from a pipe; leave it out for the microphone")
    failures, tracks = [], LabelTracks(arguments.labels)
    columns = _COLUMNS + ["threshold", "accepted"] * arguments.near_misses

    def skip(error: Exception) -> None:
        failures.append(error)
        log.error("error: %s", error)

    def rows() -> Iterator[Row]:
        for heard in detections:
            name = heard.word if heard.accepted else f"near {heard.word}"
            if arguments.labels:
                tracks.add(heard.path, heard.start, heard.end, f"{name} {heard.score:.2f}")
            if arguments.clips:
                save_clip(arguments.clips, name, heard.path, heard.start, heard.samples)
            yield {column: getattr(heard, column) for column in columns}

    detections = wordprint.listen(
        arguments.audio or None,
        model=arguments.model,
        raw=arguments.raw,
        device=arguments.device,
        near_misses=arguments.near_misses,
        on_error=skip,
    )
    for folder in filter(None, [arguments.labels, arguments.clips]):
        folder.mkdir(parents=True, exist_ok=True)  # fail now, not at the first word
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    if arguments.form:
        emit(rows(), arguments.form, columns)
    else:
        _show(rows())
    return int(bool(failures))


def _show(rows: Iterable[Row]) -> None:
    """A line at a time, as a table would have to wait for its last row."""
    count = 0
    for count, row in enumerate(rows, 1):  # noqa: B007
        near = "" if row.get("accepted", True) else f"  near miss, under {row['threshold']:.3f}"
        times = f"{row['start']:9.2f} to {row['end']:.2f} s"
        print(shown(f"{row['path']} {times}  {row['word']}  {row['score']:.3f}{near}"))
    if not count:
        log.info("None of the model's words was heard.")
