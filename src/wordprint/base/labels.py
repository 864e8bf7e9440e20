"""When two ways of typing a word or a name are the same."""

import unicodedata


def normalise_label(label: str) -> str:
    """A label in composed form, with single spaces and nothing invisible at its ends."""
    text = label.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", text).strip("\ufeff\u200b\u200e\u200f").split())


def label_key(label: str) -> str:
    """What is equal between two ways of typing one word or name."""
    return normalise_label(label).casefold()
