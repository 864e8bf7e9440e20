"""params.yaml, read into types. A misspelt key or an impossible value is named here."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from wordprint.audio.synthesis import TAKES
from wordprint.base.errors import WordprintError, did_you_mean
from wordprint.base.space import Choice

Count = Annotated[int, Field(ge=1)]
Natural = Annotated[int, Field(ge=0)]
Section = dict[str, Choice]

# The names of stages' folders.
_RESERVED = {"blocks", "pairs", "matching", "listening", "transfer", "base", "background"}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"there is no {key!r}{did_you_mean(str(key), cls.model_fields)}")
        return given or {}


class CorpusEntry(Strict):
    path: str | None = None
    url: str | None = None
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None
    vocabulary: list[str] = []
    patterns: list[str] = []
    min_clips: Count = 1
    max_clips: Count | None = None
    one_clip_a_speaker: bool = False
    keep_silent: bool = True
    spelt_as_spoken: bool = False
    holdout_speakers: list[str] | None = None
    official_takes: Count | None = None
    typed_takes: Annotated[int, Field(ge=0, le=len(TAKES))] = 0
    encoder: str = "base"

    @model_validator(mode="after")
    def _checked_download(self) -> CorpusEntry:
        if self.url and not self.sha256:
            raise ValueError("a url needs its sha256")
        return self


class Blocks(Strict):
    corpus: str
    spectrogram: Section
    n: Choice
    forest: Section
    svm: Section
    joint: Section
    naive: Section


class Pairs(Strict):
    corpus: str
    max_clips: Annotated[int, Field(ge=5)]
    selection_pairs: Count
    families: Annotated[dict[str, Section], Field(min_length=1)]
    sweeps: Section


class Augmentation(Strict):
    copies: Natural
    limit: Count
    effects: Annotated[dict[str, Annotated[float, Field(ge=0, le=1)]], Field(min_length=1)]


class Strictness(Strict):
    gap: Annotated[list[Annotated[float, Field(ge=0, le=0.5)]], Field(min_length=1)]
    slack: Annotated[list[Annotated[float, Field(ge=0, le=0.2)]], Field(min_length=1)]


class Recognisers(Strict):
    false_accept: Annotated[float, Field(gt=0, lt=1)]
    false_alarms: Annotated[float, Field(ge=0.01, le=100)]
    background_words: Natural
    takes: Count
    strictness: Strictness
    searches: dict[str, Section]


class Transfer(Strict):
    corpus: str
    synonyms: dict[str, str] = {}


class Matching(Strict):
    corpus: str
    search: str | None


class Listening(Strict):
    clips: Count
    negatives: str | None


class Params(Strict):
    seed: Annotated[int, Field(ge=0, lt=100_000)]
    folders: list[str]
    corpora: dict[Annotated[str, Field(pattern=r"^\w[\w-]*$")], CorpusEntry]
    blocks: Blocks
    pairs: Pairs
    augmentation: Augmentation
    recognisers: Recognisers
    transfer: dict[str, Transfer]
    listening: Listening
    matching: Matching

    @model_validator(mode="after")
    def _corpora_exist(self) -> Params:
        used = {
            f"{key}.corpus": getattr(self, key).corpus for key in ("blocks", "pairs", "matching")
        }
        used |= {f"transfer.{name}": name for name in self.transfer}
        used |= {f"transfer.{name}.corpus": each.corpus for name, each in self.transfer.items()}
        for key, name in used.items():
            if name not in self.corpora:
                raise ValueError(
                    f"{key}: no corpus is called {name!r}{did_you_mean(name, self.corpora)}"
                )
        for name in self.corpora.keys() & _RESERVED:
            raise ValueError(f"corpora: {name!r} is the name of a stage; call the corpus otherwise")
        return self

    @property
    def studies(self) -> list[str]:
        """The folders under data/runs and reports, in the report's order."""
        return [
            *self.corpora,
            *(f"transfer/{name}" for name in self.transfer),
            *(f"listening/{name}" for name in self.corpora),
            "blocks",
            "pairs",
            "matching",
        ]


def read_params() -> Params:
    try:
        # The parser that DVC uses, for which `no` and `on` are words and not booleans.
        return Params.model_validate(YAML(typ="safe").load(Path("params.yaml")))
    except YAMLError as error:
        raise WordprintError(f"params.yaml: {' '.join(str(error).split())}") from None
    except ValidationError as errors:
        raise WordprintError(f"params.yaml: {_explain(errors)}") from None


@contextmanager
def at(key: str) -> Iterator[None]:
    """Say where in params.yaml an error lies."""
    try:
        yield
    except WordprintError as error:
        raise WordprintError(f"params.yaml: {key}: {error}") from None


def _explain(errors: ValidationError) -> str:
    """One fault. A choice fails as each of its forms, and the range's reason is the telling one."""
    faults = errors.errors()
    ranged = [
        fault
        for fault in faults
        if "Range" in str(fault["loc"]) and fault["type"] != "dataclass_type"
    ]
    fault = next((f for f in ranged if f["type"] != "missing"), (ranged or faults)[0])
    forms = ("bool", "int", "float", "str")
    keys = [
        str(key)
        for key in fault["loc"]
        if key not in forms and "Range" not in str(key) and "[" not in str(key)
    ]
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "unexpected_keyword_argument":
        message = "a range has only low, high, step and log"
    return f"{'.'.join(keys)}: {message}" if keys else message
