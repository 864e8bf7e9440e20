"""`compare`, `search` and `practice`."""

import logging
from argparse import Namespace
from pathlib import Path
from typing import Any

import wordprint
from wordprint.cli.options import add_command, positive_int
from wordprint.cli.output import emit, emit_results

_EXAMPLE = "a file, or a folder of several examples of one word"
_HIT_COLUMNS = ["query", "path", "start", "end", "score"]

log = logging.getLogger(__name__)


def add_commands(commands: Any) -> None:
    parser = add_command(commands, compare, "tell whether two clips hold the same word")
    parser.add_argument("clips", nargs="*", metavar="CLIP", help="two audio files")
    parser.add_argument("--pairs", metavar="PAIRS.csv", help="a CSV with the columns a and b")

    parser = add_command(
        commands, search, "find a spoken example or a typed word in long recordings"
    )
    parser.add_argument(
        "audio", nargs="+", metavar="AUDIO", help="audio or video files, or folders"
    )
    parser.add_argument(
        "--query", action="append", default=[], metavar="EXAMPLE", help=f"{_EXAMPLE}; repeatable"
    )
    parser.add_argument(
        "--text", action="append", default=[], metavar="WORD", help="a typed word; repeatable"
    )
    parser.add_argument("--voice", action="append", help="a Piper voice for --text; repeatable")
    parser.add_argument(
        "--weak",
        action="store_true",
        help="where nothing passes, put the nearest places in JSON, CSV, labels and clips too",
    )
    parser.add_argument(
        "--top",
        type=positive_int,
        metavar="N",
        help="the N best hits of each query, whatever their score",
    )
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="in place of the default")
    parser.add_argument("--labels", type=Path, metavar="FOLDER", help="write Audacity labels there")
    parser.add_argument(
        "--clips", type=Path, metavar="FOLDER", help="write each hit there as a WAV"
    )

    parser = add_command(commands, practice, "set a pronunciation against references")
    parser.add_argument("attempt", metavar="ATTEMPT")
    parser.add_argument(
        "--reference",
        action="append",
        required=True,
        metavar="EXAMPLE",
        help=f"{_EXAMPLE}; repeatable",
    )
    parser.add_argument("--picture", type=Path, metavar="FILE.png", help="draw the two aligned")


def compare(arguments: Namespace) -> int:
    if len(arguments.clips) != (0 if arguments.pairs else 2):
        arguments.misuse("give two clips, or --pairs")
    from wordprint.api.matching import Comparison

    return emit_results(
        wordprint.compare_pairs(arguments.pairs or [arguments.clips]), Comparison, arguments.form
    )


def search(arguments: Namespace) -> int:
    from wordprint.api.save_hits import save_clips, save_labels

    if not (arguments.query or arguments.text):
        arguments.misuse("give --query, --text, or both")
    hits = wordprint.search(
        arguments.audio,
        query={query: query for query in arguments.query},
        text=arguments.text,
        top=arguments.top,
        threshold=arguments.threshold,
        **({"voices": arguments.voice} if arguments.voice else {}),
    )
    # A script that reads hits must not be given weak ones unasked.
    with_weak = arguments.weak or not arguments.form
    shown = hits + hits.nearest * with_weak
    more = "any nearest places are marked weak" if with_weak else "--weak adds the nearest places"
    for query, limit in hits.thresholds.items():
        if not any(hit.query == query for hit in hits):
            log.info("No hits for %s above %.3f; %s.", query, limit, more)
    if arguments.labels:
        save_labels(hits + hits.nearest * arguments.weak, arguments.labels)
    if arguments.clips:
        save_clips(hits + hits.nearest * arguments.weak, arguments.clips)
    marked = arguments.weak or (not arguments.form and any(hit.weak for hit in shown))
    emit(map(vars, shown), arguments.form, [*_HIT_COLUMNS, *["weak"] * marked])
    return int(bool(hits.errors))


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
