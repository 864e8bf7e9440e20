"""The model format: settings as JSON, arrays as safetensors, an encoder as ONNX. No code."""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from wordprint.base.component import Component
from wordprint.base.errors import WordprintError
from wordprint.base.files import file_hash, read_json, write_json
from wordprint.features.projections import Projection
from wordprint.inference.calibration import Rejection
from wordprint.inference.classifiers import Prototypes
from wordprint.inference.detector import Detector, Keyword
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Card, Evidence, Recogniser, hash_speakers
from wordprint.inference.setup import Setup
from wordprint.matching.templates import Template

# A format covers the code from bytes to features too: what changes a prediction changes it.
# Format 1 lacks the settings `margin` and `rival_weight`, and their defaults are what it used.
# Formats 1 and 2 list their speakers by name, and a blend in them is verified by all of itself
# unless they name a verifier. They have no detector, and so cannot listen.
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
    files, detector = setup.family.files(), None
    if recogniser.detector:
        detector = _pack_detector(recogniser.detector, arrays, files)
    files = {_ARRAYS: safetensors.numpy.save(arrays), **files}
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
        "detector": detector,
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
    detector = description.get("detector")
    return Recogniser(
        description["words"],
        setup,
        verifier,
        description["sharpness"],
        rejection,
        Card(**card),
        detector and _unpack_detector(detector, arrays, files),
    )


def upgrade_settings(settings: dict[str, Any], saved_as: int) -> dict[str, Any]:
    """Add the settings that an older format took for granted, where today's defaults differ."""
    by_rank = saved_as < 3 and settings["family"].startswith("kmeans_")
    return settings | {"sampling": "rank"} if by_rank else settings


def _pack_detector(
    detector: Detector, arrays: dict[str, Any], files: dict[str, bytes]
) -> dict[str, Any]:
    """Its description. Its arrays are added, and each encoder that is not among the files yet."""
    encoders, keywords = {}, []
    for stage, graph in detector.graphs.items():
        encoders[stage] = next((name for name in files if files[name] == graph), f"{stage}.onnx")
        files[encoders[stage]] = graph
        for key, array in vars(detector.projections[stage]).items():
            arrays[f"detector.{stage}.{key}"] = array
    for place, keyword in enumerate(detector.keywords):
        fine = keyword.fine
        own = {"rows": fine.rows, "rivals": fine.rivals, "noises": fine.noises}
        for key, array in {"coarse": keyword.coarse, **own}.items():
            arrays[f"detector.{place}.{key}"] = np.ascontiguousarray(array)
        limits = {"wake": keyword.wake, "threshold": keyword.threshold}
        keywords.append({"word": keyword.word, "pause": fine.pause, "slack": fine.slack, **limits})
    return {"false_alarms": detector.false_alarms, "encoders": encoders, "keywords": keywords}


def _unpack_detector(
    description: dict[str, Any], arrays: dict[str, Any], files: dict[str, bytes]
) -> Detector:
    def of(owner: object, *keys: str) -> list[Any]:
        return [arrays[f"detector.{owner}.{key}"] for key in keys]

    keywords = []
    for place, own in enumerate(description["keywords"]):
        coarse, rows, rivals, noises = of(place, "coarse", "rows", "rivals", "noises")
        fine = Template(rows, own["pause"], rivals, noises, own["slack"])
        keywords.append(Keyword(own["word"], coarse, own["wake"], fine, own["threshold"]))
    graphs = {stage: files[name] for stage, name in description["encoders"].items()}
    projections = {stage: Projection(*of(stage, "origin", "axes")) for stage in graphs}
    return Detector(keywords, description["false_alarms"], graphs, projections)


def _parts(setup: Setup, verifier: Component | None) -> dict[str, Component]:
    parts = {"family": setup.family, "classifier": setup.classifier, "verifier": verifier}
    parts["warping"] = setup.warping
    return {role: part for role, part in parts.items() if part}
