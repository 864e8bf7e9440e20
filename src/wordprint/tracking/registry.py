"""Registered models: their versions, and the champion and challenger aliases."""

from __future__ import annotations

import json
import logging
import os
from dataclasses import dataclass
from shlex import quote
from typing import TYPE_CHECKING

from wordprint.base.errors import WordprintError
from wordprint.base.files import fingerprint
from wordprint.tracking import descriptions
from wordprint.tracking.champions import History
from wordprint.tracking.names import (
    CHALLENGER,
    CHAMPION,
    FINGERPRINT,
    HEADLINES,
    MODEL_HASH,
    NOTE,
    check_known,
)
from wordprint.tracking.store import all_pages, unless_missing

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import LoggedModel, Run
    from mlflow.entities.model_registry import ModelVersion, RegisteredModel

_HISTORY = "wordprint.champions"  # a tag: see `History`
_DESCRIBED = "wordprint.description"  # a tag: the hash of the description that wordprint wrote
_LINKS = "mlflow.modelVersions"  # a tag by which a logged model's page finds its versions
_STORE = "MLFLOW_TRACKING_URI"

log = logging.getLogger(__name__)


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
        """A version whose run is gone for good has only the figures in its own tags."""
        aliases = {model.name: model.aliases for model in self._models()}
        found = []
        for version in all_pages(self._client.search_model_versions):
            number, tags = int(version.version), version.tags
            own = sorted(a for a, to in aliases.get(version.name, {}).items() if int(to) == number)
            if run := version.run_id and unless_missing(self._client.get_run, version.run_id):
                family, metrics = run.data.params.get("family", ""), run.data.metrics
            else:
                family = tags.get("family", "")
                metrics = {key: float(tags[key]) for key in HEADLINES if key in tags}
            found.append(Version(version.name, number, own, family, metrics))
        return sorted(found, key=lambda version: (version.name, version.version))

    def names(self) -> list[str]:
        return [model.name for model in self._models()]

    def numbers(self, name: str) -> list[int]:
        return sorted(int(version.version) for version in self._versions(name))

    def aliases(self, name: str) -> dict[str, int]:
        return {alias: int(version) for alias, version in self._model(name).aliases.items()}

    def location(self, name: str, number: int) -> str:
        return self._client.get_model_version_download_uri(name, str(number))

    def logged_model(self, model_or_run: str) -> str | None:
        if model_or_run.startswith("m-"):
            return self._client.get_logged_model(model_or_run).artifact_location
        model = model_of(self._client, self._client.get_run(model_or_run))
        return model.artifact_location if model else None

    def add(self, name: str, run: Run) -> tuple[int, str | None]:
        """The version of a run's model, and the alias that it gets if it is new.

        The fingerprint goes on last, so a registration that was cut short is finished next time.
        """
        identity = run.data.tags.get(MODEL_HASH) or run.data.tags.get(FINGERPRINT, run.info.run_id)
        own = self._versions(name)
        if done := [version for version in own if version.tags.get(FINGERPRINT) == identity]:
            return int(done[0].version), None
        if name not in self.names():
            self._client.create_registered_model(name)
        self._remember(name, self._history(name))
        begun = next((version for version in own if version.run_id == run.info.run_id), None)
        number = int((begun or self._create_version(name, run)).version)
        text = descriptions.of_version(run.data.tags.get(NOTE, ""), name, number)
        self._client.update_model_version(name, str(number), text)
        champion = self.aliases(name).get(CHAMPION)
        alias = CHAMPION if number == (champion or 1) else CHALLENGER
        if alias == CHAMPION:
            self.set_champion(name, number)
        else:
            self._client.set_registered_model_alias(name, alias, str(number))
            if not champion:
                log.warning("%s has no champion, and answers again once one is promoted.", name)
        self._client.set_model_version_tag(name, str(number), FINGERPRINT, identity)
        return number, alias

    def set_champion(self, name: str, version: int) -> None:
        history = self._history(name)
        self._remember(name, history)
        self._crown(name, version, history.then(version))
        if self.aliases(name).get(CHALLENGER) == version:
            self._client.delete_registered_model_alias(name, CHALLENGER)

    def last_champion(self, name: str) -> int | None:
        """The champion or, if that was deleted, the latest of the former ones that is left."""
        return self._history(name).latest(self.numbers(name))

    def roll_back(self, name: str, version: int | None = None) -> int:
        """Restore `version`, or else the champion before this one, and return its number."""
        history, existing = self._history(name), self.numbers(name)
        if version is None:
            current = self.aliases(name).get(CHAMPION)
            candidates = history.before([number for number in existing if number != current])
            if not candidates.known and not candidates.possible:
                raise WordprintError(f"{name} has had no champion before this one")
            if candidates.possible:
                raise WordprintError(
                    f"the champion of {name} was moved by hand, and MLflow keeps no history of "
                    f"that. The one before was {candidates}. Name it: "
                    f"wordprint rollback {quote(name)} VERSION"
                )
            version = candidates.known
        if version is None or version not in existing:
            raise WordprintError(f"{name} has no version {version}; `wordprint models` lists them")
        self._crown(name, version, history.back_to(version))
        return version

    def _crown(self, name: str, version: int, history: History) -> None:
        """A description that a person has edited is left as it is."""
        self._client.set_registered_model_alias(name, CHAMPION, str(version))
        self._remember(name, history)
        model = self._model(name)
        if not model.description or fingerprint(model.description) == model.tags.get(_DESCRIBED):
            note = self._client.get_model_version(name, str(version)).description or ""
            text = descriptions.of_registered_model(note, name, version)
            self._client.update_registered_model(name, text)
            self._client.set_registered_model_tag(name, _DESCRIBED, fingerprint(text))

    def _create_version(self, name: str, run: Run) -> ModelVersion:
        model = model_of(self._client, run)
        assert model
        tags = {key: str(run.data.metrics[key]) for key in HEADLINES if key in run.data.metrics}
        tags["family"] = run.data.params.get("family", "")
        # MLflow looks the source up with a default client, which would open ./mlflow.db.
        default = os.environ.get(_STORE)
        os.environ[_STORE] = self._client.tracking_uri
        try:
            version = self._client.create_model_version(
                name, model.model_uri, run.info.run_id, tags, model_id=model.model_id
            )
        finally:
            del os.environ[_STORE]
            os.environ.update({_STORE: default} if default else {})
        if not self._client.tracking_uri.startswith("http"):  # a server does this itself
            links = json.loads(model.tags.get(_LINKS, "[]"))
            links.append({"name": name, "version": version.version})
            self._client.set_logged_model_tags(model.model_id, {_LINKS: json.dumps(links)})
        return version

    def _history(self, name: str) -> History:
        """Up to today's champion, even if that was set by hand in the UI."""
        history = History(json.loads(self._model(name).tags.get(_HISTORY, "[]")))
        current = self.aliases(name).get(CHAMPION)
        return history.found(current, self.numbers(name)) if current else history

    def _remember(self, name: str, history: History) -> None:
        self._client.set_registered_model_tag(name, _HISTORY, history.to_json())

    def _model(self, name: str) -> RegisteredModel:
        if not (model := unless_missing(self._client.get_registered_model, name)):
            check_known(name, self.names())
        return model or self._client.get_registered_model(name)

    def _models(self) -> list[RegisteredModel]:
        return all_pages(self._client.search_registered_models)

    def _versions(self, name: str) -> list[ModelVersion]:
        return [v for v in all_pages(self._client.search_model_versions) if v.name == name]


def model_of(client: MlflowClient, run: Run) -> LoggedModel | None:
    """A run's logged model, unless it has none or that was deleted."""
    outputs = run.outputs.model_outputs if run.outputs else []
    return unless_missing(client.get_logged_model, outputs[0].model_id) if outputs else None
