"""A file of paradigms: UniMorph's, a Paralex table of forms, or any table with headings."""

from pathlib import Path

import pandas as pd

from morphvec.data.readers.tables import read_rows
from morphvec.errors import MorphvecError

_HEADINGS = {
    "lexeme": "lemma|lexemeid|lexem|citationform",
    "cell": "cellid|features?|feats|tags?|msd|slot",
    "form": "orthform|wordform|inflected(form)?|word",
}
_GAPS = {"#DEF#", "#MISSING#"}  # Paralex's marks for a cell that has no form


def read_table(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """The columns lexeme, cell and form, as they are written. Without a header, form is second."""
    expected = "a row for each form, with its lexeme and its cell (eat, ate, V;PST)"
    table = read_rows(path, encoding, expected, 3, "\t, ;")
    header = table.take_header(_HEADINGS)
    for line, fields in list(table.rows.items()):
        empty = not header and len(fields) == 3 and not fields[1]  # UniMorph's way to mark a gap
        if empty or not _GAPS.isdisjoint(fields):
            del table.rows[line]
        elif not header and len(fields) > 3:
            cell, segments = fields[2:4]
            if "|" in segments or segments == "-":  # UniMorph marks the same joints in the cell
                fields[2] = cell.replace("|", ";")
            elif ";" not in cell or cell.count("(") != cell.count(")"):
                raise table.fault(line, f"Put a cell with separators in quotes. Or: {table.advice}")
    if not table.rows:
        raise MorphvecError(f"{path} has no forms, only cells that are marked as lacking one.")
    rows = table.columns([*header.values()]) if header else table.unheaded(0, 1, 2)
    return pd.DataFrame(rows, columns=[*_HEADINGS]).drop_duplicates(ignore_index=True)
