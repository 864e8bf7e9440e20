"""A finished run as plain files: what a stage leaves, and all that is needed to log it.

A record may wait in `mlruns/pending` across an upgrade, so every new field needs a default.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordprint.base.files import read_json, write_json

MODEL, ARTIFACTS = "model", "artifacts"  # folders beside the record
RECIPE = "recipe.json"  # an artifact: where a run's clips are, and how it was fitted
_FILE = "run.json"


@dataclass(frozen=True)
class ChildRun:
    """A trial, which becomes a nested run."""

    name: str
    params: dict[str, Any]
    metrics: dict[str, float]
    tags: dict[str, str] = field(default_factory=dict)
    description: str = ""
    seconds: float = 0


@dataclass(frozen=True)
class RunRecord:
    experiment: str
    name: str
    fingerprint: str  # of the inputs: equal records are logged once
    params: dict[str, Any]
    metrics: dict[str, float]
    tags: dict[str, str]
    description: str
    children: list[ChildRun] = field(default_factory=list)
    register: str | None = None  # the name to register its model under
    model_hash: str = ""  # of the model, its evidence and the settings tried
    seconds: float = 0  # that the work took
    dataset: dict[str, Any] = field(default_factory=dict)  # its `uri`, `num_rows` and the like

    @property
    def version(self) -> str:
        return self.model_hash or self.fingerprint

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, self)

    @classmethod
    def load(cls, folder: Path) -> RunRecord:
        fields = read_json(folder / _FILE)
        return cls(**fields | {"children": [ChildRun(**child) for child in fields["children"]]})


def find_records(folder: Path) -> list[Path]:
    """The folders at or under `folder` that hold a whole record."""
    found = folder.rglob(_FILE)
    return sorted(
        f.parent for f in found if not any(p[:1] == "." for p in f.relative_to(folder).parts)
    )
