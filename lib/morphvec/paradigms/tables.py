"""`read_paradigms`: a language's default table, or a user's own in UniMorph's format."""

import csv
import os
import unicodedata
from pathlib import Path

import pandas as pd

from morphvec.errors import MorphvecError
from morphvec.paradigms import english, french
from morphvec.readers.streams import read_lines

COLUMNS = ["lexeme", "cell", "form"]
_LANGUAGES = {"en": english.paradigms, "fr": french.paradigms}
_HEADINGS = {"lemma": "lexeme", "features": "cell", "tags": "cell"}


def _read_file(file: Path, encoding: str | None) -> pd.DataFrame:
    order: list[str] = []
    rows = []
    for number, line in enumerate(read_lines(file, encoding), 1):
        if not line.strip(' \t,"') or line.startswith("#"):
            continue
        parsed = next(
            csv.reader(
                [unicodedata.normalize("NFC", line)], delimiter="\t" if "\t" in line else ","
            )
        )
        fields = [field.strip() for field in parsed]
        if not order:
            order = [_HEADINGS.get(field.lower(), field.lower()) for field in fields]
            if set(COLUMNS) <= set(order):
                continue
            order = ["lexeme", "form", "cell"]
        row = dict(zip(order, fields, strict=False))
        # Without a header, only capitals show which of the last two fields is the cell.
        if not all(row.get(name) for name in COLUMNS) or (
            order[1] == "form" and row["cell"].islower() and not row["form"].islower()
        ):
            raise MorphvecError(
                f"{file}, line {number}: expected a lexeme, a form and a cell, separated by tabs or "
                f"commas (eat, ate, V;PST), but found {line[:60]!r}. For another order, name the "
                "columns lexeme, form and cell in a first line."
            )
        rows.append([row[name] for name in COLUMNS])
    if not rows:
        raise MorphvecError(f"{file} holds no paradigms.")
    return pd.DataFrame(rows, columns=COLUMNS).drop_duplicates(ignore_index=True)


def read_paradigms(
    source: str | os.PathLike[str] = "en", encoding: str | None = None
) -> pd.DataFrame:
    """A table of lexeme, cell and form, for "en", "fr" or a file. Of variants, the usual one is first."""
    if isinstance(source, str) and source in _LANGUAGES:
        return _LANGUAGES[source]().copy()
    if not (file := Path(source).expanduser()).is_file():
        raise MorphvecError(
            f"There are no paradigms for {str(source)!r}. Tables come for {' and '.join(_LANGUAGES)}; "
            "for another language, give the path of a table in UniMorph's format."
        )
    return _read_file(file, encoding)
