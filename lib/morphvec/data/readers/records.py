"""Tables of ours that come back from a spreadsheet, whose columns are found by their headings."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd

from morphvec.errors import MorphvecError

_TOP = 20  # rows among which the header is sought
_SIGNS = tuple("=+-@\t\r")  # a spreadsheet runs a field that starts with one of these


class Record(dict[str, str]):
    """A row's fields by their headings. A column that the table lacks is empty."""

    number = 0  # as a spreadsheet shows it
    overflows = False  # whether it has fields beyond the last heading

    def __missing__(self, heading: str) -> str:
        return ""


def as_text(value: Any) -> Any:
    """A value as a spreadsheet should get it: text that it would run gets a leading apostrophe."""
    runs = isinstance(value, str) and value.lstrip("'").startswith(_SIGNS) and len(value) > 1
    return f"'{value}" if runs else value


def column_as_text(column: pd.Series) -> pd.Series:
    """`as_text` for a whole column."""
    texts = column.astype("str")
    suspect = texts.str.startswith((*_SIGNS, "'"))
    return texts.mask(suspect, texts[suspect].map(as_text))


def _as_written(field: str) -> str:
    """The inverse of `as_text`."""
    field = field.strip()
    return field[1:] if field[:1] == "'" and as_text(field[1:]) == field else field


def _headings(row: Sequence[str]) -> list[str]:
    return [field.strip().lower() for field in row]


def _header_place(rows: Iterable[Sequence[str]], headers: list[set[str]]) -> int | None:
    """The first of some rows that has all the headings of one of the `headers`."""
    for place, row in enumerate(rows):
        if any(header.issubset(_headings(row)) for header in headers):
            return place
    return None


def _no_header(file: Path, headers: list[set[str]]) -> MorphvecError:
    wanted = "; or ".join(", ".join(sorted(header)) for header in headers)
    return MorphvecError(
        f"{file} has no header that we know. It needs the columns {wanted}. Save it as .xlsx, or as "
        "CSV in UTF-8."
    )


def _records(
    file: Path, rows: Iterable[Sequence[str]], place: int, headers: list[set[str]]
) -> Iterator[Record]:
    numbered = islice(enumerate(rows, 1), place, None)
    headings = _headings(next(numbered)[1])
    for name in sorted(set().union(*headers)):
        if headings.count(name) > 1:
            raise MorphvecError(f"{file} has two columns called {name}. Rename one.")
    for number, row in numbered:
        repeated = row and row[0].strip().lower() == headings[0] and _headings(row) == headings
        if any(map(str.strip, row)) and not repeated:
            record = Record(reversed([*zip(headings, map(_as_written, row), strict=False)]))
            record.number = number
            record.overflows = any(map(str.strip, row[len(headings) :]))
            yield record


def _separator(top: list[str], headers: list[set[str]]) -> tuple[str, int] | None:
    """The separator under which a header shows, and the header's place."""
    for separator in ",;\t":
        place = _header_place(csv.reader(top, delimiter=separator), headers)
        if place is not None:
            return separator, place
    return None


def has_header(lines: Iterable[str], header: set[str]) -> bool:
    """Whether some lines of CSV start with these headings."""
    return _separator([line[:1_000] for line in islice(lines, _TOP)], [header]) is not None


def read_csv_records(file: Path, lines: Iterable[str], headers: list[set[str]]) -> Iterator[Record]:
    """The rows under a header, between commas, semicolons or tabs."""
    lines = iter(lines)
    top = list(islice(lines, _TOP))
    found = _separator([line[:1_000] for line in top], headers)
    if found is None:
        raise _no_header(file, headers)
    separator, place = found
    rows = csv.reader(chain(top, lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for record in _records(file, rows, place, headers):
            if record.overflows:
                raise MorphvecError(
                    f"{file}, row {record.number} has more fields than the header. Put a field that "
                    f"holds {separator!r} in quotes, and give every column a heading."
                )
            yield record
    except csv.Error as error:
        raise MorphvecError(f"{file}, line {rows.line_num} is not CSV: {error}.") from error


def read_workbook_records(file: Path, headers: list[set[str]]) -> list[Record]:
    """The rows of the one worksheet that has a header. The others are the user's own."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(file, data_only=True)
    except (BadZipFile, KeyError, OSError, ParseError, SyntaxError) as error:
        raise MorphvecError(f"{file} cannot be read: {error}. Save it as .xlsx again.") from error
    tables = {}
    for sheet in book.worksheets:
        rows = [["" if value is None else str(value) for value in row] for row in sheet.values]
        place = _header_place(rows[:_TOP], headers)
        if place is not None:
            tables[sheet.title] = list(_records(file, rows, place, headers))
    if len(tables) > 1:
        raise MorphvecError(
            f"{file} has rows to review in {' and in '.join(tables)}. Save each as a file of its own."
        )
    if not tables:
        raise _no_header(file, headers)
    return tables.popitem()[1]
