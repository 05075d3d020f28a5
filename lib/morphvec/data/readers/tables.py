"""A user's table, from text with any usual separator or from a spreadsheet, as rows of text."""

import csv
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

from morphvec.cache import checksum
from morphvec.data.readers.streams import read_lines
from morphvec.errors import MorphvecError

MOST_ROWS = 5_000_000
_FIRST_ROWS = 200  # they settle the separator, and hold the header if there is one

type FilePath = str | os.PathLike[str]


@dataclass
class Table:
    """Rows by their line numbers. Blank rows and comments are gone."""

    file: Path
    rows: dict[int, list[str]]
    expected: str  # what a row should hold, for messages

    def fault(self, line: int, remedy: str = "") -> MorphvecError:
        """The error for a row that cannot be understood."""
        found = " | ".join(self.rows[line])[:80]
        return MorphvecError(
            f"{self.file}, line {line}: expected {self.expected}, but found {found!r}. {remedy}".strip()
        )

    def take_header(self, names: Mapping[str, str], least: int, width: int) -> dict[str, int]:
        """Remove the header and any title above it, and give the place of each column it names.

        `names` has a pattern for each column's heading, and a header matches `least` of them. A
        title is a row of under `width` fields above a header, or else of one field.
        """
        top = list(islice(self.rows.items(), 10))
        for place, (_, fields) in enumerate(top):
            headings = [re.sub(r"[\W_]", "", field).lower() for field in fields]
            found = {
                name: next(at for at, text in enumerate(headings) if re.fullmatch(pattern, text))
                for name, pattern in names.items()
                if any(re.fullmatch(pattern, text) for text in headings)
            }
            if len(found) >= least and not any(field[:1].isdigit() for field in fields):
                for line, above in top[:place]:
                    if len(above) >= width and any(map(is_number, above[2:])):
                        raise self.fault(line, "It stands above the header: remove it or move it.")
                self._drop([line for line, _ in top[: place + 1]])
                return found
        first = next((place for place, (_, fields) in enumerate(top) if len(fields) > 1), 0)
        self._drop([line for line, _ in top[:first]])
        return {}

    def _drop(self, lines: list[int]) -> None:
        for line in lines:
            del self.rows[line]
        if not self.rows:
            raise MorphvecError(f"{self.file} has a header but no rows of {self.expected}.")

    def columns(self, places: list[int]) -> list[list[str]]:
        """The fields at these places, row by row. None may be empty."""
        for line, fields in self.rows.items():
            if len(fields) <= max(places) or not all(fields[place] for place in places):
                raise self.fault(line)
        return [[fields[place] for place in places] for fields in self.rows.values()]


def is_number(text: str) -> bool:
    """Whether a field is a number, with a decimal point or comma. *nan* and *inf* are words."""
    return bool(re.fullmatch(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text))


def _tidy(fields: list[str]) -> list[str]:
    fields = [unicodedata.normalize("NFC", field).strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return _tidy(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))


def _text_rows(
    file: Path, encoding: str | None, separators: str, width: int
) -> Iterator[list[str]]:
    first = list(islice(read_lines(file, encoding), _FIRST_ROWS))
    separator = max(
        separators, key=lambda mark: sum(len(_split(line, mark)) >= width for line in first)
    )
    for number, line in enumerate(read_lines(file, encoding), 1):
        if line.count('"') % 2 and re.match(f'(?!#)(.*{separator})? *"', line):
            raise MorphvecError(
                f"{file}, line {number}: a quote is not closed. A field may not hold a line break."
            )
        yield _split(line, separator)


def _sheet_rows(file: Path) -> Iterator[list[str]]:
    import openpyxl

    book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if any(map(any, sheet.values))]
    if len(sheets) > 1:
        raise MorphvecError(
            f"{file} has {len(sheets)} sheets in use. Save one as a file of its own."
        )
    for row in (row for sheet in sheets for row in sheet.values):
        # A spreadsheet turns the typed word *true* into a truth value.
        cells = (str(cell).lower() if isinstance(cell, bool) else cell for cell in row)
        yield _tidy(["" if cell is None else str(cell) for cell in cells])
    book.close()


def read_rows(
    path: FilePath, encoding: str | None, expected: str, width: int, separators: str = "\t;,: "
) -> Table:
    """Read a table. Its separator is the first that gives the most lines `width` fields."""
    file = Path(path).expanduser()
    table = Table(file, {}, expected)
    try:
        checksum([file], file.name)
        is_sheet = file.suffix.lower() == ".xlsx"
        rows = _sheet_rows(file) if is_sheet else _text_rows(file, encoding, separators, width)
        for line, fields in enumerate(rows, 1):
            if line > MOST_ROWS:
                raise MorphvecError(f"{file} has over {MOST_ROWS:,} rows, the most for a table.")
            if fields and not fields[0].startswith("#"):
                table.rows[line] = fields
            elif fields and re.fullmatch(r"#\w+", fields[0]) and any(map(is_number, fields[2:3])):
                table.rows[line] = fields
                raise table.fault(line, "If it is a comment, put a space after the #.")
    except (csv.Error, BadZipFile, KeyError, OSError) as error:
        raise MorphvecError(
            f"{file} cannot be read as a table: {getattr(error, 'strerror', None) or error}."
        ) from error
    if not table.rows:
        raise MorphvecError(f"{file} is empty. It should have rows of {expected}.")
    if margin := min(
        next(at for at, text in enumerate(row) if text) for row in table.rows.values()
    ):
        table.rows = {line: fields[margin:] for line, fields in table.rows.items()}
    return table
