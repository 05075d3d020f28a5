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
_TITLE_ROWS = 10  # the header is among these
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


def _places(headings: list[str], name: str, synonyms: str) -> list[int]:
    """The columns that have a name as their heading, or failing those, one of its synonyms."""
    exact = [at for at, heading in enumerate(headings) if heading == name]
    return exact or [at for at, heading in enumerate(headings) if re.fullmatch(synonyms, heading)]


def _is_some_header(fields: list[str]) -> bool:
    """Whether a row looks like the header of some other kind of table."""
    usual_headings = {heading for heading in map(_plain, fields) if _HEADING.fullmatch(heading)}
    holds_data = any(is_number(text) or ";" in text for text in fields)
    return len(usual_headings) > 1 and not holds_data


def _out_of_order(rows: list[list[str]]) -> bool:
    """Whether rows that should be a word, a label and a relative seem to be in another order."""
    words, labels, relatives = zip(*rows[:_FIRST_ROWS], strict=True)
    coded_words = max(share(map(_LABEL.search, column)) for column in (words, relatives))
    coded_labels = share(map(_LABEL.search, labels))
    labels_elsewhere = coded_words > max(0.5, coded_labels)
    labels_like_words = median(map(_likeness, words, labels)) > 0.6
    few_relatives = len({row[2] for row in rows}) < len({row[0] for row in rows}) * 2 / 3
    return labels_elsewhere or labels_like_words or few_relatives


def _starts_with_headings(rows: list[list[str]]) -> bool:
    """Whether the first row is a header in any wording: plain words that stand in no other row."""
    first, *rest = rows
    word, label, relative = first
    if not rest or not (label.isalpha() and label[1:].islower()):
        return False
    recurs = any(text in row for row in rest for text in first)
    others_coded = all(_LABEL.search(row[1]) for row in rest[: _FIRST_ROWS - 1])
    unrelated = _likeness(word, relative) < 0.4
    return not recurs and (others_coded or unrelated)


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
        top = list(islice(self.rows.items(), _TITLE_ROWS))
        for above, (line, fields) in enumerate(top):
            headings = [_plain(text) for text in fields]
            places = {name: _places(headings, name, pattern) for name, pattern in names.items()}
            required = [places[name] for name in names if name not in optional]
            if not all(required) or _numeric(fields):
                continue
            if any(len(found) > 1 for found in required):
                raise self.fault(line, f"Two headings mean the same. {self.advice}")
            self._drop(top[: above + 1], len(fields))
            self.check_width(len(fields))
            self.headings = headings
            return {name: found[0] for name, found in places.items() if len(found) == 1}

        title_rows = next((above for above, (_, fields) in enumerate(top) if len(fields) > 1), 0)
        line, fields = top[title_rows]
        if _is_some_header(fields):
            raise self.fault(line, f"{self.advice} If this is no header, move it further down.")
        if titles:
            self._drop(top[:title_rows])
        return {}

    def _drop(self, top: list[tuple[int, list[str]]], width: int | None = None) -> None:
        """Remove the rows above the data, unless one has a number and the header's `width`."""
        for line, fields in top:
            if _numeric(fields[2:]) and len(fields) == width:
                raise self.fault(line, "It stands above the header: remove it or move it.")
            del self.rows[line]
        if not self.rows:
            raise MorphvecError(f"{self.file} has a header but no rows. Expected {self.expected}.")

    def check_width(self, width: int) -> None:
        """Refuse a row with a field too many: one of its fields may have been torn in two."""
        for line, fields in self.rows.items():
            if len(fields) > width:
                raise self.fault(line, "It has a field too many. Put 3,5 or the like in quotes.")

    def columns(self, places: list[int]) -> list[list[str]]:
        """The fields at these places, row by row. None may be empty."""
        rows = []
        last = max(places)
        for line, fields in self.rows.items():
            rows.append([fields[place] for place in places] if len(fields) > last else [""])
            if not all(rows[-1]):
                raise self.fault(line)
        return rows

    def unheaded(self, word: int, relative: int, label: int) -> list[list[str]]:
        """Rows of a word, a label and the word's relative, if these places do seem to hold them."""
        rows = self.columns([word, label, relative])
        if _out_of_order(rows) or _starts_with_headings(rows):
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
        raise MorphvecError(f"{file} is empty. Expected {expected}.")
    starts = (next(at for at, text in enumerate(row) if text) for row in table.rows.values())
    if margin := min(starts):  # the empty columns on the left
        table.rows = {line: fields[margin:] for line, fields in table.rows.items()}
    return table
