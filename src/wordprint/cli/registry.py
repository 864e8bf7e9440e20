"""The registry's commands."""

import logging
from argparse import Namespace
from typing import Any

import wordprint
from wordprint.cli.options import MODEL_HELP, add_command, add_negatives, add_pattern, positive_int
from wordprint.cli.output import INTERVAL, emit, emit_for_scripts, estimate_fields

log = logging.getLogger(__name__)


def add_commands(commands: Any) -> None:
    add_command(commands, models, "list the registered versions")

    parser = add_command(commands, promote, "make a version the champion, if it is no worse")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "version", nargs="?", type=positive_int, metavar="VERSION", help="by default the challenger"
    )
    parser.add_argument("--on", metavar="DATA", help="compare on these recordings")
    parser.add_argument("--force", action="store_true", help="promote whatever the comparison says")
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and exit as the promotion would"
    )
    add_negatives(parser)
    add_pattern(parser)

    parser = add_command(commands, rollback, "restore the champion before")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "version", nargs="?", type=positive_int, metavar="VERSION", help="where it cannot be known"
    )

    parser = add_command(commands, register, "register a run's model, or a trial refitted")
    parser.add_argument("reference", metavar="RUN", help="a run's id or name")
    parser.add_argument("--name", required=True)

    parser = add_command(commands, export, "copy a model to a folder that stands alone")
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("folder", metavar="FOLDER")

    parser = add_command(commands, clips, "get back the clips that a version was trained on")
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("folder", metavar="FOLDER")

    add_command(commands, sync, "log the trainings that finished while the store was down")


def models(arguments: Namespace) -> None:
    from wordprint.tracking.names import HEADLINES

    versions = wordprint.models()
    if not versions:
        log.info("No model is registered yet.")
    columns = ["name", "version", "aliases", "features"]
    if arguments.form:
        emit(map(vars, versions), arguments.form, [*columns, "metrics"])
    else:
        rows = []
        for version in versions:
            measure = next((key for key in HEADLINES if key in version.metrics), "")
            rows.append(vars(version) | {"score": version.metrics.get(measure), "measure": measure})
        emit(rows, None, [*columns, "score", "measure"])


def promote(arguments: Namespace) -> None:
    from wordprint.api.promote import RefusedError

    options = {
        key: getattr(arguments, key) for key in ("on", "negatives", "force", "check", "pattern")
    }
    try:
        _show(wordprint.promote(arguments.name, arguments.version, **options), arguments.form)
    except RefusedError as refusal:
        _show(refusal.promotion, arguments.form)
        raise


def _show(promotion: Any, form: str | None) -> None:
    """A row for each version. The candidate's also holds the tests, which a person gets apart."""
    columns = ["role", "version", "features", "accuracy", *INTERVAL, "evidence"]
    tests: list[dict[str, Any]] = list(map(vars, promotion.comparisons))
    rows = [
        {test["measure"]: test[contender.role] for test in tests}
        | vars(contender)
        | estimate_fields(contender.accuracy, "accuracy")
        for contender in promotion.contenders
    ]
    if form:
        for row in rows[1:]:
            row |= {"comparisons": tests, "worse_words": promotion.worse_words}
        emit(rows, form, list(dict.fromkeys([*columns, *(test["measure"] for test in tests)])))
        return
    words = [
        {"word that got worse": word, "champion": before, "candidate": after}
        for word, (before, after) in promotion.worse_words.items()
    ]
    emit(rows, None, columns)
    for table in filter(None, (tests, words)):
        print()
        emit(table, None, list(table[0]))


def rollback(arguments: Namespace) -> None:
    version = wordprint.rollback(arguments.name, arguments.version)
    emit_for_scripts([{"name": arguments.name, "version": version}], arguments.form)


def register(arguments: Namespace) -> None:
    emit_for_scripts(
        [vars(wordprint.register(arguments.reference, name=arguments.name))], arguments.form
    )


def export(arguments: Namespace) -> None:
    folder = wordprint.export(arguments.model, arguments.folder)
    log.info("Exported %s to %s.", arguments.model, arguments.folder)
    emit_for_scripts([{"model": arguments.model, "folder": str(folder)}], arguments.form)


def clips(arguments: Namespace) -> None:
    table = wordprint.clips(arguments.model, arguments.folder)
    emit_for_scripts([{"model": arguments.model, "table": str(table)}], arguments.form)


def sync(arguments: Namespace) -> None:
    emit_for_scripts([vars(registration) for registration in wordprint.sync()], arguments.form)
