"""A setup is a feature family and a classifier with their hyperparameters."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from wordprint.base.arrays import Floats, Matrix
from wordprint.base.component import Component
from wordprint.base.errors import WordprintError, did_you_mean
from wordprint.base.space import Value
from wordprint.features import FAMILIES, Encoder, Family
from wordprint.inference.classifiers import CLASSIFIERS, Classifier
from wordprint.inference.classifiers.classifier import UNTRAINED
from wordprint.inference.classifiers.warping import Warping

type Settings = dict[str, Value]
"""A setup as flat names and values, the way params.yaml, trials and runs show it."""


@dataclass(frozen=True)
class Setup:
    family: Family
    classifier: Classifier
    augmented: bool = False  # whether it also trains on the augmented copies
    warping: Warping | None = None  # where the family keeps a sketch

    @classmethod
    def parse(cls, settings: Mapping[str, Value], *, check: bool = False) -> Setup:
        """`check` holds each value to its type and bounds, for settings that a person typed."""
        (family, classifier), known = _parts(settings), setting_names(settings)
        for key in settings.keys() - known:
            raise WordprintError(
                f"{family.name} with {classifier.name} has no {key!r}{did_you_mean(key, known)}"
            )
        if not isinstance(augmented := settings.get("augmented", False), bool):
            raise WordprintError(f"augmented: {augmented!r} is neither true nor false")
        if family.sparse and family.learn is Family.learn and not classifier.sparse:
            raise WordprintError(f"{family.name} is too wide for {classifier.name}; use liblinear")
        if family.sparse and settings.get("standardise"):
            raise WordprintError(f"{family.name} is sparse, and cannot be standardised")
        built = _build(family, settings, check)
        warping = _build(Warping, settings, check) if getattr(built, "sketch", False) else None
        return cls(built, _build(classifier, settings, check), augmented, warping)

    def scores(self, matrix: Matrix, words: int) -> Floats:
        """(rows, words), from rows of the family's features, once all parts are fitted."""
        return self.assess(matrix, words)[0]

    def assess(
        self, matrix: Matrix, words: int, verifier: Classifier | None = None
    ) -> tuple[Floats, Floats]:
        """The scores that name a word, and a `verifier`'s scores of whether it is that word.

        The DTW score is added to both, and a veto holds the second down to 0.
        """
        pooled = self.family.project(matrix)
        scores = verification = self.classifier.scores(pooled, words)
        if verifier and verifier is not self.classifier:
            verification = verifier.scores(pooled, words)
        if not (self.warping and isinstance(self.family, Encoder)):
            return scores, verification
        sketches = self.family.sketches(matrix)
        warped = self.warping.dtw_weight * self.warping.scores(sketches, words).clip(-1)
        warped[scores == UNTRAINED] = 0
        scores, verification = scores + warped, verification + warped
        if verifier:
            vetoed = self.warping.vetoes(sketches, words)
            verification = np.where(vetoed, np.minimum(verification, 0), verification)
        return scores, verification

    @property
    def settings(self) -> Settings:
        return {
            "family": self.family.name,
            **self.family.get_params(),
            "classifier": self.classifier.name,
            **self.classifier.get_params(),
            **(self.warping.get_params() if self.warping else {}),
            "augmented": self.augmented,
        }


def setting_names(settings: Mapping[str, Value]) -> list[str]:
    """The names that the family and the classifier of these settings take."""
    parts: list[type[Component]] = [*_parts(settings)]
    parts += [Warping] * (parts[0] is Encoder)
    return ["family", "classifier", "augmented", *(n for part in parts for n in _fields(part))]


def _parts(settings: Mapping[str, Value]) -> tuple[type[Family], type[Classifier]]:
    family = _named(FAMILIES, "family", settings.get("family"))
    return family, _named(CLASSIFIERS, "classifier", settings.get("classifier", family.classifier))


def _named[Part: Component](table: Mapping[str, type[Part]], what: str, name: Value) -> type[Part]:
    if str(name) not in table:
        raise WordprintError(f"no {what} is called {name!r}{did_you_mean(str(name), table)}")
    return table[str(name)]


def _fields(part: type[Component]) -> list[str]:
    return [field.name for field in dataclasses.fields(part)]


def _build[Part: Component](part: type[Part], settings: Mapping[str, Any], check: bool) -> Part:
    own = {key: settings[key] for key in _fields(part) if key in settings}
    if check:
        from pydantic import ValidationError

        try:
            _validator(part.__name__).validate_json(json.dumps(own), strict=True)
        except ValidationError as error:
            fault = error.errors()[0]
            where = f"{fault['loc'][0]}: {fault['input']!r}: " if fault["loc"] else ""
            raise WordprintError(where + fault["msg"].removeprefix("Value error, ")) from None
    return part(**own)


@cache
def _validator(name: str) -> Any:
    from pydantic import TypeAdapter

    parts = *FAMILIES.values(), *CLASSIFIERS.values(), Warping
    return TypeAdapter(next(part for part in parts if part.__name__ == name))
