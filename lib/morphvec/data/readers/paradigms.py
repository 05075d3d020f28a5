"""A file of paradigms: UniMorph's, a Paralex table of forms, or any table with headings."""

import re
from pathlib import Path

import pandas as pd

from morphvec.data.readers.tables import Table, read_rows
from morphvec.errors import MorphvecError

_HEADINGS = {
    "lexeme": "lemma|lexemeid|lexem|citationform",
    "cell": "cellid|features?|feats|tags?|msd|slot",
    "form": "orthform|wordform|inflected(form)?|word",
}
_GAPS = ["#DEF#", "#MISSING#"]  # Paralex's marks for a cell that has no form
_NO_LETTER = r"[-‐‑‒–—―−_?*∅\s]*"  # a dash, as grammars mark such a cell, or nothing


def without_gaps(table: pd.DataFrame, name: object) -> pd.DataFrame:
    """Each row of a table once, but not those that only say that a cell has no form."""
    gaps = table["form"].isin(_GAPS) | table["form"].str.fullmatch(_NO_LETTER)
    if gaps.all():
        raise MorphvecError(f"{name} has no forms, only cells that are marked as lacking one.")
    return table[~gaps].drop_duplicates(ignore_index=True)


def _unimorph_rows(table: Table) -> list[list[str]]:
    """The rows of a table without a header: lexeme, form, cell, and perhaps a segmentation."""
    for line, fields in list(table.rows.items()):
        if len(fields) == 3 and re.fullmatch(_NO_LETTER, fields[1]):
            del table.rows[line]
        elif len(fields) > 3:
            cell, segments = fields[2:4]
            if "|" in segments or segments == "-":  # UniMorph marks the same joints in the cell
                fields[2] = cell.replace("|", ";")
            elif ";" not in cell or cell.count("(") != cell.count(")"):
                raise table.fault(line, f"Put a cell with separators in quotes. Or: {table.advice}")
    return table.unheaded(0, 1, 2) if table.rows else []


def read_table(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """The columns lexeme, cell and form, as they are written. Without a header, form is second."""
    expected = "a row for each form, with its lexeme and its cell (eat, ate, V;PST)"
    table = read_rows(path, encoding, expected, 3, "\t, ;")
    first = next(iter(table.rows.values()))
    if "phon_form" in first and not {"orth_form", "form"} & set(first):
        raise MorphvecError(
            f"{path} has no spellings, only sounds (phon_form), and a text is matched by spelling. "
            "Add a column orth_form, so that each row has its lexeme, cell, form as texts write it."
        )
    if header := table.take_header(_HEADINGS):
        table.rows = {line: row for line, row in table.rows.items() if "#DEF#" not in row}
        rows = table.columns([*header.values()])
    else:
        rows = _unimorph_rows(table)
    return without_gaps(pd.DataFrame(rows, columns=[*_HEADINGS], dtype="str"), path)
