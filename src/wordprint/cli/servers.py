"""`ui` and `serve`."""

from argparse import Namespace
from typing import Any

import wordprint
from wordprint.cli.options import MODEL_HELP, add_command, port_number


def add_commands(commands: Any) -> None:
    parser = add_command(commands, ui, "open the store in MLflow's UI", results=False)
    parser.add_argument("--port", type=port_number, default=5000)
    parser.add_argument(
        "--optuna", action="store_true", help="open the searches in Optuna's dashboard"
    )

    parser = add_command(commands, serve, "serve the HTTP API and its page", results=False)
    parser.add_argument("--model", help=f"{MODEL_HELP}; without one, all but predict is served")
    parser.add_argument("--port", type=port_number, default=8000)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (loopback)")
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name that clients may call it by",
    )
    parser.add_argument(
        "--collect", metavar="FOLDER", help="keep audio here, and add the Teach and Review views"
    )
    parser.add_argument(
        "--wyoming",
        type=port_number,
        metavar="PORT",
        help="also serve wake words to Home Assistant",
    )
    parser.add_argument("--wyoming-host", metavar="HOST", help="that service's address (as --host)")


def ui(arguments: Namespace) -> None:
    wordprint.ui(port=arguments.port, optuna=arguments.optuna)


def serve(arguments: Namespace) -> None:
    wordprint.serve(
        model=arguments.model,
        port=arguments.port,
        host=arguments.host,
        allow_hosts=arguments.allow_host,
        collect=arguments.collect,
        wyoming=arguments.wyoming,
        wyoming_host=arguments.wyoming_host,
    )
