"""The entry point. Nothing heavy is imported until the arguments have been read."""

import argparse
from collections.abc import Sequence

from wordprint import __version__
from wordprint.base.console import run_command
from wordprint.base.install import is_runtime, needs_full_install
from wordprint.cli import listen, matching, recognition, registry, servers

_RUNTIME = ("predict", "listen", "serve")  # the commands of the wordprint-runtime wheel


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "wordprint", description="Recognise spoken words from a few examples, in any language."
    )
    parser.add_argument("--version", action="version", version=f"wordprint {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in recognition, listen, registry, matching, servers:
        group.add_commands(commands)
    arguments = parser.parse_args(argv)
    return run_command(lambda: _run(arguments))


def _run(arguments: argparse.Namespace) -> int | None:
    if (name := arguments.run.__name__) not in _RUNTIME and is_runtime():
        raise needs_full_install(f"`wordprint {name}`")
    return arguments.run(arguments)
