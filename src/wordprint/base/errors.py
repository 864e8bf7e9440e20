"""The failures that a user can cause and mend. Their messages are shown as they are."""


class WordprintError(Exception):
    """An input or an operation failed, for the reason that the message gives."""


class AudioError(WordprintError):
    """A recording cannot be used. In a batch this costs one row."""


class TooLongError(AudioError):
    """A recording is past the limit on a clip's length."""
