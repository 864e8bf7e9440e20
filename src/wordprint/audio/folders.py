"""Tell audio from the other files in people's folders."""

import os
from collections.abc import Iterator
from pathlib import Path

ENDINGS = frozenset(
    ".3g2 .3ga .3gp .3gpp .aac .ac3 .aif .aifc .aiff .amr .ape .asf .au .avi .awb .bwf .caf .eac3 "
    ".flac .flv .m2ts .m4a .m4b .m4r .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg .mpg .mpga .mts "
    ".oga .ogg .ogv .opus .qta .rf64 .snd .sph .spx .tta .voc .w64 .wav .wave .weba .webm .wma "
    ".wmv .wv".split()
)
_NOTES = frozenset(
    ".bib .cfg .csv .db .doc .docx .dvc .gif .heic .htm .html .ini .jpeg .jpg .json .lab .log .md "
    ".odt .pdf .png .py .rst .rtf .sh .srt .textgrid .toml .tsv .txt .vtt .xls .xlsx .xml .yaml "
    ".yml".split()
)
_UNENDED_NOTES = frozenset({"license", "licence", "readme", "notes", "copying", "icon\r"})
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "__pycache__"})


def find_audio(folder: Path) -> list[Path]:
    """The audio and video files under a folder, in order of name."""
    return [path for path in _walk(folder) if path.suffix.lower() in ENDINGS]


def find_other_files(folder: Path) -> list[Path]:
    """The files that are neither audio by their ending nor plainly notes, for telling the user."""
    known = ENDINGS | _NOTES
    return [
        path
        for path in _walk(folder)
        if path.suffix.lower() not in known and path.name.lower() not in _UNENDED_NOTES
    ]


def _walk(folder: Path, above: frozenset[str] = frozenset()) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a folder that holds it
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith((".", "~$")) or entry.name in _SYSTEM_FOLDERS:
            continue
        if entry.is_dir():
            yield from _walk(folder / entry.name, above | {real})
        elif entry.is_file() or entry.is_symlink():
            yield folder / entry.name
