"""Recognise spoken words from a few examples, in any language, without transcribing them.

Every command is a function here. They load on first use, which keeps the import instant.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

# The dependencies read these as they are imported.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")  # 20 s and 2 GB of a UI
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from wordprint.api.clips import clips
    from wordprint.api.evaluate import evaluate
    from wordprint.api.listen import Listener, listen
    from wordprint.api.matching import compare, compare_pairs, practice, search
    from wordprint.api.predict import export, load, predict
    from wordprint.api.promote import promote
    from wordprint.api.register import register
    from wordprint.api.registry import models, rollback, sync, ui
    from wordprint.api.train import train
    from wordprint.base.errors import WordprintError
    from wordprint.web.server import serve

_HOMES = {
    "base.errors": ["WordprintError"],
    "web.server": ["serve"],
    "api.evaluate": ["evaluate"],
    "api.listen": ["Listener", "listen"],
    "api.matching": ["compare", "compare_pairs", "practice", "search"],
    "api.predict": ["export", "load", "predict"],
    "api.registry": ["models", "rollback", "sync", "ui"],
    "api.clips": ["clips"],
    "api.promote": ["promote"],
    "api.register": ["register"],
    "api.train": ["train"],
}
__all__ = [
    "Listener",
    "WordprintError",
    "clips",
    "compare",
    "compare_pairs",
    "evaluate",
    "export",
    "listen",
    "load",
    "models",
    "practice",
    "predict",
    "promote",
    "register",
    "rollback",
    "search",
    "serve",
    "sync",
    "train",
    "ui",
]
__version__ = "0.3.0"


def __getattr__(name: str) -> Any:
    from wordprint.base.install import missing_install

    for module, names in _HOMES.items():
        if name in names:
            try:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
            except ModuleNotFoundError as error:
                raise missing_install(error) from error
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
