"""Fingerprints of the package's own code, so that a cache or a stage depends on what made it."""

import re
from functools import cache
from pathlib import Path

from wordprint.base.files import PACKAGE, fingerprint

_IMPORT = re.compile(r"^ *from wordprint\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)
# `ast` would take ten times as long, and its dump differs from one Python to the next.
_TOKEN = re.compile(
    r"""(?:\A|(?<=:)\n)\ *"{3}(?:(?!"{3}).)*"{3}(?=\n)  # a docstring
    | (?P<string>"{3}.*?"{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
    | \s*\#[^\n]* | \s+(?=\n)  # a comment, an empty line
    """,
    re.VERBOSE | re.DOTALL,
)


def code_fingerprint(*modules: str) -> str:
    """Changes with the code of these modules and all that they import, but not with its prose."""
    return fingerprint([_read(path)[0] for path in imported_files(*modules)])


def imported_files(*modules: str) -> list[Path]:
    """The files of the named modules of this package, and of all those that they import."""
    found, waiting = set(), [_file(name.removeprefix("wordprint.")) for name in modules]
    while waiting:
        if (path := waiting.pop()) not in found and path.exists():
            found.add(path)
            waiting += _read(path)[1]
    return sorted(found, key=Path.as_posix)


def strip_prose(source: str) -> str:
    """Python source without its comments, docstrings and empty lines."""
    return _TOKEN.sub(r"\g<string>", source)


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """A file's fingerprint, and the files that its imports may name."""
    code, files = strip_prose(path.read_text(encoding="utf-8")), []
    for module, names in _IMPORT.findall(code):
        files += [_file(module), *(_file(f"{module}.{n}") for n in re.findall(r"\w+", names))]
    return fingerprint(code), files


def _file(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
