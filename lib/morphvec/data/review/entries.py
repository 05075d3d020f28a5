"""Finding what a user has entered in a sheet, an export or a DataFrame, and the tokens it is for."""

import re
from numbers import Integral
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import pandas as pd

from morphvec.data.cells import cell_of, named_values
from morphvec.data.corpus import Corpus
from morphvec.data.readers import conllu, export_csv
from morphvec.data.readers.notes import Notes
from morphvec.data.readers.records import Record, read_csv_records, read_workbook_records
from morphvec.data.readers.streams import as_file, read_lines
from morphvec.data.readers.tables import FilePath
from morphvec.data.review.answers import NO_CELL
from morphvec.data.review.keys import guess_digest, place_digests, read_key
from morphvec.errors import MorphvecError

_HEADERS = [{"token", "correction"}, export_csv.HEADER]


class Entry(NamedTuple):
    """One answer, as it was typed."""

    where: str  # for messages
    token: int
    typed: str
    guess: str | None = None
    draw: int = 0
    weight: int = 0
    sheet: str = ""  # the same in all the rows that were drawn together


def _another_text(where: str, corpus: Corpus) -> MorphvecError:
    return MorphvecError(
        f"{where} does not fit {corpus.name}. Give the text that the file was written from, "
        "unchanged and read in the same way. If you have sorted the file, sort all its columns together."
    )


def _token(where: str, number: object, corpus: Corpus) -> int:
    whole = re.fullmatch(r"(\d{1,12})(\.0)?", str(number))
    if not whole:
        raise MorphvecError(f"{where} should have a token's number, but has {number!r:.30}.")
    if int(whole[1]) >= len(corpus.tokens):
        raise _another_text(where, corpus)
    return int(whole[1])


def _same_word(shown: str, form: str) -> bool:
    """Whether a file shows this token. A spreadsheet may have changed *007*, *1/2* or *true*."""
    return not form.isalpha() or normalize("NFC", shown).strip().lower() == form.lower()


def from_frame(frame: pd.DataFrame, corpus: Corpus) -> list[Entry]:
    if "token" in frame:
        frame = frame.set_index("token")
    if "cell" not in frame or not all(isinstance(token, Integral) for token in frame.index):
        raise MorphvecError(
            "A DataFrame of corrections needs a column `cell`, and the rows of corpus.tokens as its index."
        )
    rows = frame.reindex(columns=["cell", "form", "guess", "random", "weight"]).astype(object)
    if "guess" in frame:
        rows["guess"] = rows["guess"].fillna(NO_CELL)
    words = corpus.words
    answers = []
    for token, cell, form, guess, random, weight in rows.where(rows.notna(), None).itertuples():
        where = f"The correction of token {token}"
        token = _token(where, token, corpus)
        if form is not None and not _same_word(str(form), _form(corpus, token)):
            raise _another_text(where, corpus)
        if typed := NO_CELL if cell is None else str(cell).strip():
            answers.append(Entry(where, token, typed, guess, int(bool(random)), weight or words))
    return answers


def _from_sheet(file: Path, records: list[Record], corpus: Corpus) -> list[Entry]:
    """The answered rows of a sheet. Every row is checked against the text, answered or not."""
    records = [row for row in records if row["token"] or row["correction"]]
    tokens = [_token(f"{file}, row {row.number}", row["token"], corpus) for row in records]
    answers = []
    for row, token, place in zip(records, tokens, place_digests(corpus, tokens), strict=True):
        where = f"{file}, row {row.number}"
        key = read_key(row["key"])
        if key is None:  # a row that the user has added
            if row["key"] or (row["form"] and not _same_word(row["form"], _form(corpus, token))):
                raise _another_text(where, corpus)
            answers.append(Entry(where, token, row["correction"], row["guess"] or None))
            continue
        if key.place != place:
            raise _another_text(where, corpus)
        if row["guess"] and key.guess != guess_digest(row["guess"]):
            raise MorphvecError(
                f"{where}: the guess is not the one that was written. Put it back, and type your "
                "answer under `correction`. If you have sorted the sheet, sort all its columns together."
            )
        drawn = key.draw, key.weight, key.sheet
        answers.append(Entry(where, token, row["correction"], row["guess"] or None, *drawn))
    return [answer for answer in answers if answer.typed]


def _form(corpus: Corpus, token: int) -> str:
    return corpus.tokens["form"].iat[token]


def _from_csv_export(file: Path, records: list[Record], corpus: Corpus) -> list[Entry]:
    forms = corpus.tokens["form"].tolist()
    # An export repeats the source's own cells, and an old one has no tags to show that by.
    from_source = ~corpus.tags.astype("str").str.startswith("Cell=")
    repeated = corpus.tokens["cell"].where(from_source).tolist()
    answers = []
    for place, row in enumerate(records):
        where = f"{file}, row {row.number}"
        token = _token(where, row.get("token", place), corpus)
        if not _same_word(row["form"], forms[token]):
            raise _another_text(where, corpus)
        notes = export_csv.notes_of(row)
        own = cell_of(row["tag"], corpus.language) if "tag" in row else repeated[token]
        if typed := row["correction"] or notes.users_cell(own):
            answers.append(Entry(where, token, typed, notes.cell or NO_CELL))
    return answers


def _from_conllu(file: Path, corpus: Corpus) -> list[Entry]:
    forms = corpus.tokens["form"].tolist()
    # A text that is no treebank is exported with its own cells as GoldCell.
    repeated = corpus.tokens["cell"].tolist() if not corpus.files else [None] * len(forms)
    from_user = corpus.tags.astype("str").str.startswith("Cell=").tolist()
    columns = conllu.COLUMNS
    token = 0
    answers = []
    for number, line in enumerate(read_lines(file, None), 1):
        if line.startswith(conllu.PLUS):
            columns = conllu.named_columns(file, line)
        if not line.strip() or line.startswith("#"):
            continue
        where = f"{file}, line {number}"
        fields = line.rstrip().split("\t")
        if len(fields) != len(columns):
            raise MorphvecError(f"{where} should have {len(columns)} fields between tabs.")
        word = dict(zip(columns, fields, strict=True))
        if not word["ID"].isdigit():
            continue
        if token == len(forms) or normalize("NFC", word["FORM"]) != forms[token]:
            raise _another_text(where, corpus)
        notes = Notes.of_field(named_values(word.get("MISC", "")))
        own = None if from_user[token] else repeated[token]
        if typed := notes.users_cell(own, word.get("XPOS", "_"), word.get("FEATS", "_")):
            answers.append(Entry(where, token, typed, notes.cell or NO_CELL))
        token += 1
    return answers


def from_file(path: FilePath, corpus: Corpus) -> tuple[list[Entry], set[str]]:
    """A file's answers, and the cells that it shows."""
    file = as_file(path)
    suffix = file.suffix.lower()
    if suffix in (".conllu", ".conllup"):
        return _from_conllu(file, corpus), set()
    if suffix == ".xlsx":
        records = read_workbook_records(file, _HEADERS)
    elif suffix in (".csv", ".tsv", ".txt"):
        # The columns that matter are in ASCII, whatever encoding a spreadsheet has saved them in.
        with file.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
            records = list(read_csv_records(file, lines, _HEADERS))
    else:
        raise MorphvecError(f"{file} cannot hold corrections. Save it as .xlsx or .csv.")
    if records and "key" not in records[0] and records[0].keys() >= export_csv.HEADER:
        shown = {row["cell"] for row in records if row["probability"] and not row["gold"]}
        return _from_csv_export(file, records, corpus), shown
    shown = {cell for row in records for cell in [row["guess"], *row["alternatives"].split(" | ")]}
    return _from_sheet(file, records, corpus), shown
