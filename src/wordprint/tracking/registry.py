"""Registered models: their versions, the champion and challenger aliases, and former champions."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordprint.base.errors import WordprintError
from wordprint.tracking.names import CHALLENGER, CHAMPION, FINGERPRINT, MODEL_HASH, check_known

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run
    from mlflow.entities.model_registry import ModelVersion, RegisteredModel

_HISTORY = "wordprint.champions"  # a tag: the versions that have been champion, oldest first
_REMEMBERED = 200
_STORE = "MLFLOW_TRACKING_URI"


@dataclass(frozen=True)
class Version:
    name: str
    version: int
    aliases: list[str]
    features: str
    metrics: dict[str, float]


class Registry:
    """Names are matched here and never put in a filter, so any name stays text."""

    def __init__(self, client: MlflowClient) -> None:
        self._client = client

    def versions(self) -> list[Version]:
        aliases = {model.name: model.aliases for model in self._models()}
        found = []
        for version in self._versions():
            number = int(version.version)
            run = version.run_id and self._client.get_run(version.run_id)
            own = sorted(a for a, to in aliases.get(version.name, {}).items() if int(to) == number)
            params, metrics = (run.data.params, run.data.metrics) if run else ({}, {})
            found.append(Version(version.name, number, own, params.get("family", ""), metrics))
        return sorted(found, key=lambda version: (version.name, version.version))

    def names(self) -> list[str]:
        return [model.name for model in self._models()]

    def location(self, name: str, number: int) -> str:
        return self._client.get_model_version_download_uri(name, str(number))

    def logged_model(self, model_or_run: str) -> str | None:
        is_model = model_or_run.startswith("m-")
        model = model_or_run if is_model else model_id(self._client.get_run(model_or_run))
        return model and self._client.get_logged_model(model).artifact_location

    def numbers(self, name: str) -> list[int]:
        return sorted(int(version.version) for version in self._versions() if version.name == name)

    def aliases(self, name: str) -> dict[str, int]:
        return {alias: int(version) for alias, version in self._model(name).aliases.items()}

    def add(self, name: str, run: Run) -> tuple[int, str | None]:
        """The version of a run's model, and the alias that it gets if it is new.

        The fingerprint goes on last, so a registration that was cut short is finished next time.
        """
        tags = run.data.tags
        fingerprint = tags.get(MODEL_HASH) or tags.get(FINGERPRINT, run.info.run_id)
        own = [version for version in self._versions() if version.name == name]
        if done := [version for version in own if version.tags.get(FINGERPRINT) == fingerprint]:
            return int(done[0].version), None
        if name not in self.names():
            self._client.create_registered_model(name)
        begun = next((version for version in own if version.run_id == run.info.run_id), None)
        version = begun or self._create_version(name, run)
        number = int(version.version)
        alias = CHAMPION if self.aliases(name).get(CHAMPION, number) == number else CHALLENGER
        if alias == CHAMPION:
            self.set_champion(name, number)
        else:
            self._remember(name, self._champions(name))
            self._client.set_registered_model_alias(name, alias, str(number))
        self._client.set_model_version_tag(name, str(number), FINGERPRINT, fingerprint)
        return number, alias

    def set_champion(self, name: str, version: int) -> None:
        before = self._champions(name)
        self._remember(name, before)
        self._client.set_registered_model_alias(name, CHAMPION, str(version))
        self._remember(name, self._champions(name))
        if self.aliases(name).get(CHALLENGER) == version:
            self._client.delete_registered_model_alias(name, CHALLENGER)

    def roll_back(self, name: str) -> int:
        """Restore the champion before this one, and return its number."""
        current, existing = self.aliases(name).get(CHAMPION), self.numbers(name)
        history = self._champions(name)
        while history and (history[-1] == current or history[-1] not in existing):
            history.pop()
        if not history:
            raise WordprintError(f"{name} has had no champion before this one")
        self._client.set_registered_model_alias(name, CHAMPION, str(history[-1]))
        self._remember(name, history)
        return history[-1]

    def _create_version(self, name: str, run: Run) -> ModelVersion:
        """MLflow looks the source up with a default client, which would open ./mlflow.db."""
        model, description = model_id(run), run.data.tags.get("mlflow.note.content")
        default = os.environ.get(_STORE)
        os.environ[_STORE] = self._client.tracking_uri
        try:
            return self._client.create_model_version(
                name, f"models:/{model}", run.info.run_id, description=description, model_id=model
            )
        finally:
            del os.environ[_STORE]
            os.environ.update({_STORE: default} if default else {})

    def _champions(self, name: str) -> list[int]:
        """The history, ending in today's champion even if that was set by hand in the UI."""
        history: list[int] = json.loads(self._model(name).tags.get(_HISTORY, "[]"))
        current = self.aliases(name).get(CHAMPION)
        return history if current is None or history[-1:] == [current] else [*history, current]

    def _remember(self, name: str, history: list[int]) -> None:
        self._client.set_registered_model_tag(name, _HISTORY, json.dumps(history[-_REMEMBERED:]))

    def _model(self, name: str) -> RegisteredModel:
        check_known(name, self.names())
        return self._client.get_registered_model(name)

    def _models(self) -> list[RegisteredModel]:
        return list(self._client.search_registered_models(max_results=1000))

    def _versions(self) -> list[ModelVersion]:
        return list(self._client.search_model_versions())


def model_id(run: Run) -> str | None:
    outputs = run.outputs.model_outputs if run.outputs else []
    return outputs[-1].model_id if outputs else None
