"""A wordprint model as an MLflow model: what MLflow's own loader and server run."""

import base64
import dataclasses
import os
import shutil
import tempfile
import warnings
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from wordprint.base.files import PACKAGE
from wordprint.inference.recogniser import Prediction
from wordprint.inference.storage import load_model

DATA = Path("data/model")  # the wordprint model, inside the MLflow model's folder

# What prediction imports. wordprint itself is on no package index, so its code is bundled.
_LIBRARIES = (
    "annotated-types", "av", "joblib", "mlflow", "numpy", "onnxruntime", "platformdirs",
    "pywavelets", "safetensors", "scipy", "soxr", "threadpoolctl",
)  # fmt: skip
_BUNDLED = ("base", "audio", "features", "matching", "inference", "tracking")
_SERVED = "__pyfunc_model_path__"  # what `mlflow models serve` puts in the environment
_ANSWER = [field.name for field in dataclasses.fields(Prediction) if field.name != "path"]


class _Model:
    def __init__(self, folder: Path) -> None:
        self._recogniser = load_model(folder)

    def predict(self, model_input: Any) -> Any:
        """A row of answers for each row of `audio`. A bad clip is a row too, not an exception."""
        import pandas as pd

        answers = self._recogniser.predict(list(map(_source, model_input["audio"])))
        rows = [[getattr(answer, column) for column in _ANSWER] for answer in answers]
        return pd.DataFrame(rows, columns=_ANSWER, dtype=object).astype({"confidence": float})


def _source(audio: Any) -> bytes | Path:
    """Bytes, base64 or a path. No client of MLflow's server may name that server's files."""
    if isinstance(audio, bytes | bytearray | memoryview):
        return bytes(audio)
    if isinstance(audio, str) and (_SERVED in os.environ or not os.path.exists(audio)):
        with suppress(ValueError):
            return base64.b64decode("".join(audio.split()), validate=True)
    is_path = isinstance(audio, str | os.PathLike) and _SERVED not in os.environ
    return Path(audio) if is_path else b""


def _load_pyfunc(data_path: str) -> _Model:
    return _Model(Path(data_path))


def package(
    model: Path, folder: Path, *, run_id: str | None = None, model_id: str | None = None
) -> None:
    """Write the MLflow model for the wordprint model in `model`."""
    import mlflow.pyfunc
    from mlflow.models import Model, ModelSignature
    from mlflow.types import ColSpec, Schema

    answer = [
        ColSpec("double" if c == "confidence" else "string", c, required=False) for c in _ANSWER
    ]
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        code = Path(scratch) / PACKAGE.name
        unused = {path.name for path in PACKAGE.iterdir()} - {"__init__.py", *_BUNDLED}
        shutil.copytree(PACKAGE, code, ignore=shutil.ignore_patterns("__pycache__", *unused))
        mlflow.pyfunc.save_model(
            folder,
            loader_module=__name__,
            data_path=str(model),
            code_paths=[str(code)],
            mlflow_model=Model(run_id=run_id, model_id=model_id),
            signature=ModelSignature(Schema([ColSpec("binary", "audio")]), Schema(list(answer))),
            pip_requirements=_requirements(),
        )


@cache
def _requirements() -> list[str]:
    return [f"{name}=={metadata.version(name)}" for name in _LIBRARIES]
