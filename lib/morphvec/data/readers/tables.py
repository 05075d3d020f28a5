"""A user's table, from text with any usual separator or from a spreadsheet, as rows of text."""

import csv
import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from statistics import median
from zipfile import BadZipFile

from morphvec.data.readers.layouts import share
from morphvec.data.readers.streams import as_file, read_lines
from morphvec.errors import MorphvecError

MOST_ROWS = 5_000_000
_FIRST_ROWS = 200  # they settle the separator, and show what the columns hold
_HEADING = re.compile(  # two of these in a first row make it a header, whatever is being read
    r"(word|lemma|lexeme|form|cell|tag|feature|family|group|item|member|base|root|stem|source|target|derived"
    r"|affix|suffix|rule|score|answer|pos|label|infinitive|past|participle|singular|plural)"
    r"(s|id|\d)?|id"
)
_LABEL = re.compile(r"\w[;(|]\w|[a-z]\.[a-z]{2}|^[A-Z.:-]{2,}$")  # V;PST, nom.pl or AGENT
# No comments, although they start with #: a rated hashtag, and a spreadsheet's #NAME? or #N/A.
_MISTAKEN = re.compile(r"#\w+\t[^\t]*\t-?\d|#([A-Z/0]+[!?]|N/A)\t")

type FilePath = str | os.PathLike[str]


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:50], other[:50]).ratio()


@dataclass
class Table:
    """Rows by their line numbers. Blank rows and comments are gone."""

    file: Path
    rows: dict[int, list[str]]
    expected: str  # what a row should hold, for messages
    headings: list[str] = field(default_factory=list)  # in lower case, without punctuation
    advice: str = ""  # how to write a header

    def fault(self, line: int, remedy: str = "") -> MorphvecError:
        """The error for a row that cannot be understood."""
        row = " | ".join(self.rows[line])[:80]
        return MorphvecError(
            f"{self.file}, line {line}: expected {self.expected}, but found {row!r}. "
            f"{remedy or 'Mend or remove that line.'}"
        )

    def take_header(
        self, names: Mapping[str, str], optional: Collection[str] = (), titles: bool = True
    ) -> dict[str, int]:
        """Remove the header and any title above it, and give the place of each column it names.

        `names` has a pattern for each column's heading, and a header matches all but the
        `optional` ones. A table without a header loses only its `titles`, rows of one field.
        """
        self.advice = (
            f"For a header to be understood, name the columns in a first line: {', '.join(names)}."
        )
        top = list(islice(self.rows.items(), 10))
        for place, (line, fields) in enumerate(top):
            headings = [*map(_plain, fields)]
            matches = {
                name: [at for at, heading in enumerate(headings) if heading == name]
                or [at for at, heading in enumerate(headings) if re.fullmatch(pattern, heading)]
                for name, pattern in names.items()
            }
            if all(matches[name] or name in optional for name in names) and not _numeric(fields):
                if any(matches[name][1:] for name in names if name not in optional):
                    raise self.fault(line, f"Two headings mean the same. {self.advice}")
                self._drop(top[: place + 1], len(fields))
                self.check_width(len(fields))
                self.headings = headings
                return {name: places[0] for name, places in matches.items() if len(places) == 1}
        first = next((place for place, (_, fields) in enumerate(top) if fields[1:]), 0)
        line, fields = top[first]
        known = {*filter(_HEADING.fullmatch, map(_plain, fields))}
        coded = any(is_number(text) or ";" in text for text in fields)
        if len(known) > 1 and not coded:
            raise self.fault(line, f"{self.advice} If this is no header, move it further down.")
        self._drop(top[: first * titles])
        return {}

    def _drop(self, top: list[tuple[int, list[str]]], width: int | None = None) -> None:
        """Remove the rows above the data, unless one has a number and the header's `width`."""
        for line, fields in top:
            if _numeric(fields[2:]) and len(fields) == width:
                raise self.fault(line, "It stands above the header: remove it or move it.")
            del self.rows[line]
        if not self.rows:
            raise MorphvecError(f"{self.file} has a header but no rows of {self.expected}.")

    def check_width(self, width: int) -> None:
        """Refuse a row with a field too many: one of its fields may have been torn in two."""
        for line, fields in self.rows.items():
            if len(fields) > width:
                raise self.fault(line, "It has a field too many. Put 3,5 or the like in quotes.")

    def columns(self, places: list[int]) -> list[list[str]]:
        """The fields at these places, row by row. None may be empty."""
        rows, last = [], max(places)
        for line, fields in self.rows.items():
            rows.append([fields[place] for place in places] if len(fields) > last else [""])
            if not all(rows[-1]):
                raise self.fault(line)
        return rows

    def unheaded(self, word: int, relative: int, label: int) -> list[list[str]]:
        """Rows of a word, a label and the word's relative, if these places do seem to hold them."""
        rows = self.columns([word, label, relative])
        words, labels, relatives = zip(*rows[:_FIRST_ROWS], strict=True)
        coded = [share(map(_LABEL.search, each)) for each in (words, relatives)]
        disordered = (
            max(coded) > max(0.5, share(map(_LABEL.search, labels)))
            or median(map(_likeness, words, labels)) > 0.6
            or len({row[2] for row in rows}) < len({row[0] for row in rows}) * 2 / 3
        )
        # Headings of any wording are plain words that stand in no other row.
        alone = not any(text in row for row in rows[1:] for text in rows[0])
        odd = all(map(_LABEL.search, labels[1:])) or _likeness(words[0], relatives[0]) < 0.4
        headed = rows[1:] and alone and odd and labels[0].isalpha() and labels[0][1:].islower()
        if disordered or headed:
            raise self.fault(min(self.rows), self.advice)
        return rows


def is_number(text: str) -> bool:
    """Whether a field is a number, with a decimal point or comma. *nan* and *inf* are words."""
    return bool(re.fullmatch(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text))


def _numeric(fields: list[str]) -> bool:
    return any(map(is_number, fields))


def _tidy(fields: list[str]) -> list[str]:
    fields = [unicodedata.normalize("NFC", field).strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    if '"' not in line:
        return _tidy(line.split(separator))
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
    file = as_file(path)
    table = Table(file, {}, expected)
    try:
        is_sheet = file.suffix.lower() == ".xlsx"
        rows = _sheet_rows(file) if is_sheet else _text_rows(file, encoding, separators, width)
        for line, fields in enumerate(rows, 1):
            if line > MOST_ROWS:
                raise MorphvecError(f"{file} has over {MOST_ROWS:,} rows, the most for a table.")
            # In UniMorph a lexeme may start with #, and then its form does too.
            if fields and (fields[0][:1] != "#" or re.match(r"#\S*\t#.*;", "\t".join(fields))):
                table.rows[line] = fields
            elif fields and _MISTAKEN.match("\t".join(fields)):
                table.rows[line] = fields
                raise table.fault(line, "If it is a comment, put a space after the #.")
    except (csv.Error, BadZipFile, KeyError) as error:
        raise MorphvecError(f"{file} cannot be read: {error}. Save it as CSV.") from error
    if not table.rows:
        raise MorphvecError(f"{file} is empty. It should have rows of {expected}.")
    if margin := min(
        next(at for at, text in enumerate(row) if text) for row in table.rows.values()
    ):
        table.rows = {line: fields[margin:] for line, fields in table.rows.items()}
    return table
