"""The failures that a user can cause and mend. Their messages are shown as they are."""

from collections.abc import Iterable


class WordprintError(Exception):
    """An input or an operation failed, for the reason that the message gives."""


class AudioError(WordprintError):
    """A recording cannot be used. In a batch this costs one row."""


class TooLongError(AudioError):
    """A recording is past the limit on a clip's length."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not one of `known`."""
    import difflib

    names = {name.lower(): name for name in known}
    close = difflib.get_close_matches(typed.lower(), names, 1)
    return (
        f"; did you mean {names[close[0]]!r}?"
        if close
        else f"; there are: {', '.join(names.values())}"
    )
