"""Totals of cells and of their features over all words, and the labels' accuracy in a sample."""

from collections.abc import Sequence

import pandas as pd

from morphvec.data.cells import DIMENSIONS, dimension, features, match
from morphvec.errors import MorphvecError, unknown
from morphvec.recovery import survey
from morphvec.stats import Estimate


def _dimensions(cells: Sequence[str]) -> dict[str, str]:
    """The dimensions that some cells mark, by the names that `by` takes."""
    marked = {dimension(name) for cell in cells for name in features(cell)}
    names = {name: name for name in sorted(filter(None, marked))}
    return names | ({"POS": "UPosTag"} if "UPosTag" in names else {})


def _value(cell: str, marked: str) -> str | None:
    """A cell's value in a dimension. One that leaves it open, as ACC/NOM, has a value of its own."""
    return "/".join(sorted(name for name in features(cell) if dimension(name) == marked)) or None


def _with_values(table: pd.DataFrame, by: dict[str, str]) -> pd.DataFrame:
    """With a column for each dimension, from the column `cell`."""
    cells = table["cell"].astype("str")
    distinct = cells.dropna().unique()
    values = {
        name: {cell: _value(cell, marked) for cell in distinct} for name, marked in by.items()
    }
    return table.assign(cell=cells, **{name: cells.map(values[name]).astype("str") for name in by})


def in_our_terms(typed: pd.Series, cells: Sequence[str]) -> pd.Series:
    """A correction that names two values, as N;ESS/PRP;SG, takes the one that our `cells` use."""
    ours = frozenset[str]().union(*map(features, cells))
    spelt = {features(cell): cell for cell in cells}

    def narrowed(cell: str) -> str:
        parts = []
        for part in cell.split(";"):
            used = [value for value in part.split("/") if features(value) <= ours]
            parts.append(used[0] if len(used) == 1 else part)
        return spelt.get(features(cell)) or spelt.get(features(";".join(parts)), ";".join(parts))

    return typed.map({cell: narrowed(cell) for cell in typed.dropna().unique()})


def totals(readings: pd.DataFrame, corrections: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The totals of cells or of dimensions' values, from readings that the random tokens did not teach."""
    guessed = readings["cell"][~readings["token"].isin(corrections.index)].dropna().unique()
    corrections = corrections.assign(cell=in_our_terms(corrections["cell"], guessed))
    known = _dimensions([*guessed, *corrections["cell"].dropna()])
    caseless = {name.lower(): marked for name, marked in known.items()}
    for name in by:
        if name != "cell" and name.lower() not in caseless:
            if name in DIMENSIONS:
                raise MorphvecError(f"No cell of this text marks {name}. Try {', '.join(known)}.")
            raise unknown("value of by", name, ["lexeme", "cell", *known])
    wanted = {name: caseless[name.lower()] for name in by if name != "cell"}
    readings = _with_values(readings, wanted)
    corrections = _with_values(corrections, wanted)
    return survey.count(readings, corrections, by).reset_index()


def accuracy(readings: pd.DataFrame, corrections: pd.DataFrame, language: str) -> pd.DataFrame:
    """The share of labels that are right, from the random tokens and readings that they did not teach."""
    sample = corrections[corrections["random"]]
    asked = readings[readings["token"].isin(sample.index)].sort_values("probability", kind="stable")
    ours = asked.groupby("token")["cell"].last(skipna=False).reindex(sample.index).astype("str")
    pairs = zip(sample["cell"].fillna(""), ours.fillna(""), strict=True)
    right = [
        own == label or bool(own and label and match(own, [label], language))
        for own, label in pairs
    ]
    right = pd.Series(right, sample.index, bool)
    groups = {
        "all words": sample.index,
        "words that have a cell": sample.index[sample["cell"].notna()],
        "words that were given a cell": sample.index[ours.notna()],
    }
    rows = [survey.weighted_share(right[own], sample["weight"][own]) for own in groups.values()]
    return pd.DataFrame(rows, pd.Index(groups, name="right among"), Estimate._fields)
