"""`compare`, `search` and `practice`."""

import logging
from argparse import Namespace
from pathlib import Path
from typing import Any

import wordprint
from wordprint.cli.options import add_command, positive_int
from wordprint.cli.output import emit, emit_results

_EXAMPLE = "a file, or a folder of several examples of one word"

log = logging.getLogger(__name__)


def add_commands(commands: Any) -> None:
    parser = add_command(commands, compare, "tell whether two clips hold the same word")
    parser.add_argument("clips", nargs="*", metavar="CLIP", help="two audio files")
    parser.add_argument("--pairs", metavar="PAIRS.csv", help="a CSV with the columns a and b")

    parser = add_command(commands, search, "find a spoken example in long recordings")
    parser.add_argument(
        "audio", nargs="+", metavar="AUDIO", help="audio or video files, or folders"
    )
    parser.add_argument(
        "--query", action="append", required=True, metavar="EXAMPLE", help=f"{_EXAMPLE}; repeatable"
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
    emit(map(vars, hits), arguments.form, ["query", "path", "start", "end", "score"])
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
