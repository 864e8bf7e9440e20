"""The names of the clips that `serve --collect` saves: `WORD/SPEAKER_20270105T191200-1a2b3c4d`.

They are read back exactly, among files of any other layout. What a file system would not take as
text is percent-encoded, so the word `../x` has the folder `%2E.%2Fx`.
"""

import re
import secrets
from datetime import UTC, datetime
from urllib.parse import unquote

STAMP = r"\d{8}T\d{6}-[0-9a-f]{8}"
_NAME = re.compile(rf"(?:.*/)?([^/]+)/(?:([^/]+)_)?{STAMP}")
_UNSAFE = re.compile(
    r"""[\x00-\x1f<>:"/\\|?*%]|^[.~]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).""", re.IGNORECASE
)


def new_stamp() -> str:
    """Unique, and in order of time."""
    now = datetime.now(UTC)
    return f"{now:%Y%m%dT%H%M%S}-{now.microsecond:05x}{secrets.token_hex(2)[:3]}"


def clip_name(word: str, speaker: str, stamp: str) -> str:
    return f"{_escape(word)}/{_escape(speaker)}{'_' * bool(speaker)}{stamp}"


def read_clip_name(name: str) -> tuple[str, str] | None:
    """The word and the speaker, if `clip_name` made the end of this name."""
    match = _NAME.fullmatch(name)
    return match and (unquote(match[1]), unquote(match[2] or ""))


def _escape(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", text)
