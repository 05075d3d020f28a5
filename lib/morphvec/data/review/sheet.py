"""`write_review`: a sheet of tokens for the user to check."""

from itertools import repeat
from pathlib import Path

import pandas as pd

from morphvec.cache import replacing
from morphvec.data.concordance import concordance
from morphvec.data.corpus import Corpus
from morphvec.data.export import checked_labels, new_file
from morphvec.data.readers.records import as_text
from morphvec.data.readers.tables import FilePath
from morphvec.data.review.answers import NO_CELL, RIGHT
from morphvec.data.review.drawing import choose
from morphvec.data.review.keys import Key, guess_digest, place_digests, sheet_digest
from morphvec.errors import MorphvecError, check_kind, check_whole

_CONTEXT = 15  # tokens on each side
_LETTERS = 34  # that surely fit on a line of the context
_LINE = 15  # its height, in points
_WIDTHS = dict(token=8, before=42, form=16, after=42, guess=20, correction=20, alternatives=40)
_HELP = (
    f"Type {RIGHT}, {NO_CELL}, or a cell such as N;GEN;SG. Leave it empty if you have not looked."
)


def _rows(corpus: Corpus, labels: pd.DataFrame, chosen: pd.DataFrame) -> pd.DataFrame:
    shown = labels.loc[chosen.index]
    lines = concordance(corpus, chosen, _CONTEXT)
    guesses = shown["cell"].astype("str").fillna(NO_CELL)
    places = place_digests(corpus, chosen.index.tolist())
    sheet = repeat(sheet_digest(chosen.index.tolist()))
    keys = map(Key, places, map(guess_digest, guesses), sheet, chosen["draw"], chosen["weight"])
    columns = {
        "token": chosen.index,
        "before": lines["before"],
        "form": lines["token"],
        "after": lines["after"],
        "guess": guesses,
        "correction": "",
        "alternatives": shown["alternatives"].astype("str").fillna(""),
        "probability": shown["probability"].round(2),
        "part": (chosen["draw"] > 0).map({True: "random", False: "teaching"}),
        "key": [str(key) for key in keys],
    }
    return pd.DataFrame(columns, chosen.index)


def _write_workbook(rows: pd.DataFrame, file: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title = "review"
    sheet.append(list(rows))
    for row in rows.replace(ILLEGAL_CHARACTERS_RE, "\ufffd", regex=True).itertuples(index=False):
        sheet.append([None if value == "" else value for value in row])
    menu = DataValidation("list", f'"{RIGHT},{NO_CELL}"', prompt=_HELP, showInputMessage=True)
    sheet.add_data_validation(menu)
    for name, (heading, *cells) in zip(rows, sheet.columns, strict=True):
        heading.font = Font("Calibri", 11, bold=True)
        sheet.column_dimensions[heading.column_letter].width = _WIDTHS.get(name, 12)
        side = {"before": "right", "form": "center"}.get(name, "left")
        for cell in cells:
            cell.alignment = Alignment(side, "center", wrap_text=name != "key")
            if isinstance(cell.value, str):  # never a formula, even once it has been edited
                cell.data_type = "s"
                cell.number_format = "@"
            if name == "form":
                cell.font = Font("Calibri", 11, bold=True)
            if name == "correction":
                cell.fill = PatternFill("solid", "FFF8DC")
        if name == "correction":
            menu.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
    longest = rows[["before", "after", "alternatives"]].map(len).max(axis=1)
    for number, letters in enumerate(longest, 2):
        sheet.row_dimensions[number].height = _LINE * (1.3 + letters // _LETTERS)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = sheet.dimensions
    book.save(file)


def write_review(
    corpus: Corpus, path: FilePath, labels: pd.DataFrame, n: int = 200, seed: int = 0
) -> Path:
    """Write a sheet of tokens to check by hand. Filled in, it can be given as `corrections`.

    A quarter of its rows are the tokens that would teach most. The rest are a random sample of
    the text's words, by which `count_cells` corrects its totals.

    Parameters
    ----------
    corpus
        A corpus from `read_corpus`.
    path
        A new `.xlsx` or `.csv` file. One that exists is never overwritten.
    labels
        What `annotate` returned for this corpus. Tokens that are already corrected are left out.
        If you give only some of its rows, the sheet has no random sample.
    n
        The number of rows.
    seed
        Another seed gives another sample.

    Returns
    -------
    Path
        The file. In its column `correction`, type "right", "no cell", or the cell.

    Examples
    --------
    >>> text = mv.read_corpus("brown[20000]")
    >>> labels = mv.annotate(text, background=None)
    >>> mv.write_review(text, "review.xlsx", labels, n=50).name
    'review.xlsx'
    """
    check_kind("corpus", corpus, Corpus, "read_corpus")
    check_whole("n", n, 1, 1_000_000)
    check_whole("seed", seed, 0)
    labels = checked_labels(corpus, labels)
    file = new_file(path, ".xlsx", ".csv")
    chosen = choose(corpus, labels, n, seed)
    if chosen.empty:
        raise MorphvecError(f"These labels leave no word of {corpus.name} to be checked.")
    rows = _rows(corpus, labels, chosen)
    with replacing(file) as draft:
        if file.suffix.lower() == ".xlsx":
            _write_workbook(rows, draft)
        else:  # Excel takes a file for UTF-8 only if it starts with a byte-order mark
            rows.map(as_text).to_csv(draft, index=False, encoding="utf-8-sig")
    return file
