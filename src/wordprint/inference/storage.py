"""The model format: settings as JSON, arrays as safetensors, an encoder as ONNX. No code."""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from wordprint.base.component import Component
from wordprint.base.errors import WordprintError
from wordprint.base.files import file_hash, read_json, write_json
from wordprint.inference.calibration import Rejection
from wordprint.inference.classifiers import Prototypes
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Card, Evidence, Recogniser, hash_speakers
from wordprint.inference.setup import Setup

# A format covers the code from bytes to features too: what changes a prediction changes it.
# Format 1 lacks the settings `margin` and `rival_weight`, and their defaults are what it used.
# Formats 1 and 2 list their speakers by name, and a blend in them is verified by all of itself
# unless they name a verifier.
FORMAT = 3
DESCRIPTION = "model.json"
_ARRAYS = "arrays.safetensors"


def save_model(recogniser: Recogniser, folder: Path) -> None:
    setup = recogniser.setup
    arrays = {
        f"{role}.{key}": np.ascontiguousarray(value)
        for role, part in _parts(setup, recogniser.verifier).items()
        for key, value in part.state().items()
    }
    files = {_ARRAYS: safetensors.numpy.save(arrays), **setup.family.files()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    description = {
        "format": FORMAT,
        "words": recogniser.words,
        "settings": setup.settings,
        "verifier": recogniser.verifier,
        "sharpness": recogniser.inverse_temperature,
        "rejection": recogniser.rejection,
        "files": {name: file_hash(folder / name) for name in files},
        "card": recogniser.card,
    }
    write_json(folder / DESCRIPTION, description)


def load_model(folder: Path) -> Recogniser:
    if not (folder / DESCRIPTION).is_file():
        raise WordprintError(f"{folder}: not a wordprint model, as it has no {DESCRIPTION}")
    try:
        return _load(folder, read_json(folder / DESCRIPTION))
    except (ValueError, KeyError, TypeError, FileNotFoundError, SafetensorError) as error:
        raise WordprintError(f"{folder}: the model is damaged ({error})") from None


def _load(folder: Path, description: dict[str, Any]) -> Recogniser:
    if description["format"] > FORMAT:
        raise WordprintError(
            f"{folder}: the model has format {description['format']}, and this wordprint reads "
            f"up to format {FORMAT}; upgrade wordprint"
        )
    for name, sha256 in description["files"].items():
        if Path(name).name != name or file_hash(folder / name) != sha256:
            raise ValueError(f"{name} is not the file that was saved")
    files = {name: (folder / name).read_bytes() for name in description["files"]}
    setup = Setup.parse(upgrade_settings(description["settings"], description["format"]))
    verifier = description["verifier"] and Prototypes(**description["verifier"])
    arrays = safetensors.numpy.load(files[_ARRAYS])
    for role, part in _parts(setup, verifier).items():
        part.restore(
            {key.partition(".")[2]: a for key, a in arrays.items() if key.startswith(role)}
        )
    setup.family.use_files(files)
    card, rejection = description["card"], description["rejection"]
    if evidence := card["evidence"]:
        card["evidence"] = Evidence(**evidence | {"accuracy": Estimate(**evidence["accuracy"])})
    if description["format"] < 3:
        card["speakers"] = sorted(hash_speakers(card["speakers"], card["sounds"]).values())
        verifier = verifier or setup.classifier
    rejection = rejection and Rejection(**rejection)
    return Recogniser(
        description["words"], setup, verifier, description["sharpness"], rejection, Card(**card)
    )


def upgrade_settings(settings: dict[str, Any], saved_as: int) -> dict[str, Any]:
    """Add the settings that an older format took for granted, where today's defaults differ."""
    by_rank = saved_as < 3 and settings["family"].startswith("kmeans_")
    return settings | {"sampling": "rank"} if by_rank else settings


def _parts(setup: Setup, verifier: Component | None) -> dict[str, Component]:
    parts = {"family": setup.family, "classifier": setup.classifier, "verifier": verifier}
    return {role: part for role, part in parts.items() if part}
