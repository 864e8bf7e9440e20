"""The registry's commands."""

import logging
from argparse import Namespace
from typing import Any

import wordprint
from wordprint.cli.options import MODEL_HELP, add_command, add_pattern, positive_int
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
    add_pattern(parser)

    parser = add_command(commands, rollback, "restore the champion before")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "version", nargs="?", type=positive_int, metavar="VERSION", help="where it cannot be known"
    )

    parser = add_command(commands, register, "register a run's model, or a trial refitted")
    parser.add_argument("run", metavar="RUN", help="a run's id or name")
    parser.add_argument("--name", required=True)

    parser = add_command(commands, export, "copy a model to a folder that stands alone")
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
        rows = (vars(v) | {name: v.metrics.get(name) for name in HEADLINES} for v in versions)
        emit(rows, None, [*columns, *HEADLINES])


def promote(arguments: Namespace) -> None:
    from wordprint.api.registry import RefusedError

    contenders = []
    try:
        options = {"on": arguments.on, "force": arguments.force, "pattern": arguments.pattern}
        contenders = wordprint.promote(arguments.name, arguments.version, **options).contenders
    except RefusedError as refusal:
        contenders = refusal.contenders
        raise
    finally:
        rows = (
            vars(contender) | estimate_fields(contender.accuracy, "accuracy")
            for contender in contenders
        )
        emit(
            rows,
            arguments.form,
            ["role", "version", "features", "accuracy", *INTERVAL, "evidence"],
        )


def rollback(arguments: Namespace) -> None:
    version = wordprint.rollback(arguments.name, arguments.version)
    emit_for_scripts([{"name": arguments.name, "version": version}], arguments.form)


def register(arguments: Namespace) -> None:
    emit_for_scripts([vars(wordprint.register(arguments.run, name=arguments.name))], arguments.form)


def export(arguments: Namespace) -> None:
    folder = wordprint.export(arguments.model, arguments.folder)
    log.info("Exported %s to %s.", arguments.model, arguments.folder)
    emit_for_scripts([{"model": arguments.model, "folder": str(folder)}], arguments.form)


def sync(arguments: Namespace) -> None:
    emit_for_scripts([vars(registration) for registration in wordprint.sync()], arguments.form)
