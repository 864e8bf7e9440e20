"""The entry point. Nothing heavy is imported until the arguments have been read."""

from collections.abc import Sequence

from wordprint.base.console import run_command
from wordprint.cli.arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)

    def command() -> int | None:
        from wordprint.cli import commands

        return getattr(commands, arguments.command)(arguments)

    return run_command(command)
