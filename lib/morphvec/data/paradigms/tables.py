"""`read_paradigms`: a language's default table, or a user's own in UniMorph's format."""

import os
from pathlib import Path

import pandas as pd

from morphvec.data.corpus import fold
from morphvec.data.paradigms import english, french
from morphvec.data.readers.tables import read_rows
from morphvec.errors import MorphvecError

COLUMNS = ["lexeme", "cell", "form"]
_LANGUAGES = {"en": english.paradigms, "fr": french.paradigms}
_HEADINGS = {"lexeme": "lexeme|lemma", "cell": "cell|features|tags", "form": "form"}


def _read_file(file: Path, encoding: str | None) -> pd.DataFrame:
    table = read_rows(file, encoding, "a lexeme, a form and a cell (eat, ate, V;PST)", 3, "\t, ;")
    header = table.take_header(_HEADINGS, 3, 3)
    rows = table.columns(list(header.values()) or [0, 2, 1])
    for (line, fields), (_, cell, form) in zip(table.rows.items(), rows, strict=True):
        # Without a header, only capitals show which of the last two fields is the cell.
        if not header and cell.islower() and not form.islower():
            raise table.fault(line, "For another order, name the columns in a first line.")
        if len(fields) > 3 and fields[3].isupper() and ";" not in cell and cell == fields[2]:
            raise table.fault(line, "If semicolons part the columns, put the cell in quotes.")
    rows = [[lexeme, cell, fold(form)] for lexeme, cell, form in rows]  # as a text is matched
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
