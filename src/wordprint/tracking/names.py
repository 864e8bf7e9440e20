"""The aliases and tags that wordprint uses in a store, and what may name a model."""

import re

from wordprint.base.errors import WordprintError

CHAMPION, CHALLENGER = "champion", "challenger"
FINGERPRINT = "wordprint.fingerprint"  # tags a run, and a version once it has its alias
MODEL_HASH = "wordprint.model"  # tags a run with the fingerprint that its model has as a version
PARENT = "mlflow.parentRunId"
NOTE = "mlflow.note.content"  # the tag that MLflow shows as a description
# A list of versions shows the first of these that each has.
HEADLINES = (
    "unseen_speaker_balanced_accuracy",
    "held_out_clip_balanced_accuracy",
    "unseen_speaker_accuracy",
    "held_out_clip_accuracy",
    "all_words_accuracy",
    "test_accuracy",
)


def check_name(name: str) -> str:
    if not re.fullmatch(r"\w(?:[^/\\@:\x00-\x1f]{0,98}[^/\\@:\s])?", name):
        raise WordprintError(
            f"{name!r} cannot name a model: start with a letter or digit, use none of / \\ @ : "
            "and stay within 100 characters"
        )
    return name


def check_known(name: str, names: list[str]) -> None:
    if name not in names:
        known = f"there are: {', '.join(names)}" if names else "train one first"
        raise WordprintError(f"no model is registered as {name!r}; {known}")
