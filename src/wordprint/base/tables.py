"""CSV as spreadsheets save it, and as they can open it without running anything."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from wordprint.base.errors import WordprintError

_SEPARATORS = ",;\t|"
_HEADER_ROWS = 50  # how far down a header may lie, under titles and notes
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Synonyms = Mapping[str, Sequence[str]]  # other names of a column, the likeliest first


@dataclass(frozen=True)
class Line:
    """One row of a table, by lower-case column name, with its place for error messages."""

    place: str
    cells: dict[str, str]

    def get(self, column: str) -> str:
        return self.cells.get(column, "")

    def __getitem__(self, column: str) -> str:
        if not self.get(column):
            raise WordprintError(f"{self.place}: the {column} column is empty")
        return self.cells[column]


def read_table(
    path: Path, columns: Sequence[str], *, empty: bool = False, synonyms: Synonyms | None = None
) -> list[Line]:
    """The rows under the first line that names all of `columns`, whatever separates them."""
    if zipfile.is_zipfile(path) or path.suffix.lower() == ".xls":
        raise WordprintError(
            f"{path}: a zip archive; unpack it, and name the folder"
            if path.suffix.lower() == ".zip"
            else f"{path}: a workbook, not a CSV; save it as 'CSV UTF-8'"
        )
    try:
        text = path.read_text(encoding="utf-8-sig")
        for separator in _SEPARATORS:
            if (lines := _under_header(path, text, separator, columns, synonyms or {})) is not None:
                if not (lines or empty):
                    raise WordprintError(f"{path}: the table has no rows")
                return lines
    except UnicodeDecodeError:
        raise WordprintError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8'") from None
    except csv.Error as error:
        raise WordprintError(f"{path}: not a CSV file ({error})") from None
    raise WordprintError(f"{path}: no header row names the columns {' and '.join(columns)}")


def write_table(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Text that a spreadsheet would run gets an apostrophe in front; `read_table` removes it."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def save_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        write_table(file, columns, rows)


def _under_header(
    path: Path, text: str, separator: str, columns: Sequence[str], synonyms: Synonyms
) -> list[Line] | None:
    rows = _rows(text, separator)
    for number, cells in rows:
        header = _header(cells, synonyms)
        if set(columns) <= set(header):
            break
        if number > _HEADER_ROWS:
            return None
    else:
        return None
    if twice := [name for name in (*columns, *synonyms) if header.count(name) > 1]:
        raise WordprintError(f"{path}, line {number}: two columns are called {twice[0]}")
    lines, first = [], cells[0].casefold()
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise WordprintError(
                f"{path}, line {number}: more cells than the header has; "
                f"put quotes around a value that holds {separator!r}"
            )
        if any(cells) and (cells[0].casefold() != first or _header(cells, synonyms) != header):
            lines.append(Line(f"{path}, line {number}", dict(zip(header, cells, strict=False))))
    return lines


def _header(cells: Sequence[str], synonyms: Synonyms) -> list[str]:
    """`File Name` is `file_name`. A synonym stands in only for a column that is missing."""
    header = [re.sub(r"[\W_]+", "_", cell.casefold()).strip("_") for cell in cells]
    for column, others in synonyms.items():
        found = next((name for name in (column, *others) if name in header), column)
        header = [column if name == found else name for name in header]
    return header


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = (cell.replace("\0", "").strip() for cell in row)
        yield reader.line_num, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells]
