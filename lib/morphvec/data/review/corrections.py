"""`read_corrections`: a user's answers, from sheets, edited exports or a DataFrame."""

import os
import re
import warnings
from collections.abc import Collection, Sequence
from numbers import Integral
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import pandas as pd

from morphvec.data.cells import cell_of, features, named_values
from morphvec.data.corpus import Corpus
from morphvec.data.readers import conllu, export_csv
from morphvec.data.readers.notes import Notes, means_no_cell
from morphvec.data.readers.records import Record, read_csv_records, read_workbook_records
from morphvec.data.readers.streams import as_file, read_lines
from morphvec.data.readers.tables import FilePath
from morphvec.data.review.answers import NO_CELL, Answers
from morphvec.data.review.drawing import usable_draws
from morphvec.data.review.keys import guess_digest, place_digests, read_key
from morphvec.errors import MorphvecError

type Corrections = FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame] | None
_HEADERS = [{"token", "correction"}, export_csv.HEADER]
_COLUMNS = ["cell", "guess", "draw", "weight", "sheet"]
_TYPES = {"cell": "str", "random": bool, "guess": "str", "weight": float}


class _Answer(NamedTuple):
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


def _from_frame(frame: pd.DataFrame, corpus: Corpus) -> list[_Answer]:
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
            answers.append(_Answer(where, token, typed, guess, int(bool(random)), weight or words))
    return answers


def _from_sheet(file: Path, records: list[Record], corpus: Corpus) -> list[_Answer]:
    """The answered rows of a sheet that has its keys. Every row is checked."""
    records = [row for row in records if row["token"] or row["correction"]]
    tokens = [_token(f"{file}, row {row.number}", row["token"], corpus) for row in records]
    answers = []
    for row, token, place in zip(records, tokens, place_digests(corpus, tokens), strict=True):
        where = f"{file}, row {row.number}"
        key = read_key(row["key"])
        if key is None:  # a row that the user has added
            if row["key"] or (row["form"] and not _same_word(row["form"], _form(corpus, token))):
                raise _another_text(where, corpus)
            answers.append(_Answer(where, token, row["correction"], row["guess"] or None))
            continue
        if key.place != place:
            raise _another_text(where, corpus)
        if row["guess"] and key.guess != guess_digest(row["guess"]):
            raise MorphvecError(
                f"{where}: the guess is not the one that was written. Put it back, and type your "
                "answer under `correction`. If you have sorted the sheet, sort all its columns together."
            )
        drawn = key.draw, key.weight, key.sheet
        answers.append(_Answer(where, token, row["correction"], row["guess"] or None, *drawn))
    return [answer for answer in answers if answer.typed]


def _form(corpus: Corpus, token: int) -> str:
    return corpus.tokens["form"].iat[token]


def _from_csv_export(file: Path, records: list[Record], corpus: Corpus) -> list[_Answer]:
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
            answers.append(_Answer(where, token, typed, notes.cell or NO_CELL))
    return answers


def _from_conllu(file: Path, corpus: Corpus) -> list[_Answer]:
    forms = corpus.tokens["form"].tolist()
    # A text that is no treebank is exported with its own cells as GoldCell.
    repeated = corpus.tokens["cell"].tolist() if not corpus.files else [None] * len(forms)
    from_user = corpus.tags.astype("str").str.startswith("Cell=").tolist()
    columns, token, answers = conllu.COLUMNS, 0, []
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
            answers.append(_Answer(where, token, typed, notes.cell or NO_CELL))
        token += 1
    return answers


def _from_file(path: FilePath, corpus: Corpus) -> tuple[list[_Answer], set[str]]:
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


def _understand(answers: list[_Answer], known: Collection[str]) -> pd.DataFrame:
    """One source's answers as a table."""
    reader, rows = Answers(filter(None, known)), {}
    for answer in answers:
        try:
            cell = reader.cell(answer.typed, answer.guess)
        except MorphvecError as error:
            raise MorphvecError(f"{answer.where}: {error}") from None
        guess = None if means_no_cell(answer.guess or NO_CELL) else answer.guess
        row = answer._asdict() | {"cell": cell, "guess": guess}
        if rows.setdefault(answer.token, row)["cell"] != cell:
            raise MorphvecError(f"{answer.where}: an earlier row corrects this token differently.")
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), int), _COLUMNS)


def _read_one(source: object, corpus: Corpus, cells: Collection[str]) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return _understand(_from_frame(source, corpus), cells)
    if not isinstance(source, str | os.PathLike):
        raise MorphvecError(
            "corrections must be the path of a sheet or an export, a list of them, or a DataFrame, "
            f"not {source!r:.60}."
        )
    answers, shown = _from_file(source, corpus)
    if not answers:
        warnings.warn(
            f"{source} holds no corrections. They go in a sheet's column `correction`, in an "
            "export's column `gold`, or in CoNLL-U as GoldCell=.",
            stacklevel=2,
        )
    return _understand(answers, shown | set(cells))


def _sampled(rows: pd.DataFrame) -> pd.Series:
    """Whether each answer belongs to a random sample. One sheet may have been split into files."""
    drawn = rows[rows["draw"] > 0]
    usable = drawn.groupby("sheet")["draw"].agg(lambda draws: usable_draws(set(draws)))
    sampled = (rows["draw"] > 0) & (rows["draw"] <= rows["sheet"].map(usable))
    if (scattered := len(drawn) - sampled.sum()) > len(drawn) / 2:
        warnings.warn(
            f"{scattered} answers are scattered over a sheet's random rows, so they stand as "
            "corrections but not as a sample. Answer the rows from the top, in their first order, "
            "and type 'right' where the guess is right.",
            stacklevel=3,
        )
    return sampled


def read_corrections(
    corpus: Corpus, corrections: Corrections, cells: Collection[str] = ()
) -> pd.DataFrame:
    """A user's corrections, indexed by token. Where two sources disagree, the later one stands.

    `cell` is the answer, and `guess` what the user was shown; a missing value is "no cell".
    `random` marks the tokens of a random sample, and `weight` is the inverse of such a token's
    chance at one draw. A typed cell is spelt as one of `cells` if it has the same features.
    """
    sources = corrections if isinstance(corrections, list | tuple) else [corrections]
    parts = [_read_one(source, corpus, cells) for source in sources if source is not None]
    rows = pd.concat([_understand([], ()), *parts]).astype({"draw": int})
    rows = rows.assign(random=_sampled(rows))[list(_TYPES)].astype(_TYPES)
    meant = rows["cell"].fillna("").map(features).groupby(level=0).nunique()
    if len(disputed := meant.index[meant > 1]):
        warnings.warn(
            f"The corrections disagree on {len(disputed)} of their tokens, such as token "
            f"{disputed[0]}. The last one that was given stands.",
            stacklevel=2,
        )
    # A token keeps the draw and the guess of the sheet that first sampled it.
    table = rows.sort_values("random", ascending=False, kind="stable")
    table = table[~table.index.duplicated()].sort_index()
    table["cell"] = rows["cell"][~rows.index.duplicated(keep="last")]
    table["weight"] = table["weight"].where(table["random"])
    return table.rename_axis("token")
