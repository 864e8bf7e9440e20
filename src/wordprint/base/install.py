"""The runtime wheel has all of the code, but only the libraries that run a model."""

from importlib.util import find_spec

from wordprint.base.errors import WordprintError


def is_runtime() -> bool:
    return find_spec("optuna") is None


def needs_full_install(what: str) -> WordprintError:
    return WordprintError(
        f"{what} needs the full install, the `wordprint` wheel. This is `wordprint-runtime`, "
        "which runs `predict`, `listen` and `serve` with an exported model"
    )


def missing_install(error: ModuleNotFoundError) -> WordprintError:
    if is_runtime():
        return needs_full_install(f"this uses {error.name}, and so")
    return WordprintError(f"{error.name} is not installed")
