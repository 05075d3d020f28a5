"""The shape of a paradigm: which cells share a form in all verbs, and which only in some."""

import numpy as np
import pandas as pd


def sharing(table: pd.DataFrame) -> pd.DataFrame:
    """For each two cells, the share of the lexemes with both in which some form fills both."""
    pairs = table.merge(table, on=["lexeme", "form"]).drop_duplicates(
        ["lexeme", "cell_x", "cell_y"]
    )
    filled = table.groupby(["lexeme", "cell"]).size().unstack(fill_value=0).clip(upper=1)
    shared = pairs.groupby(["cell_x", "cell_y"]).size().unstack(fill_value=0)
    return (shared / (filled.T @ filled)).rename_axis(index="cell", columns="other")


def pairs(shares: pd.DataFrame) -> pd.DataFrame:
    """Each two cells that ever share a form. Systematic is in 99% of the lexemes or more."""
    found = (
        shares.where(np.triu(shares > 0, 1))
        .stack()
        .dropna()
        .sort_values(ascending=False, kind="stable")
    )
    return pd.DataFrame(
        {"share": found, "kind": np.where(found >= 0.99, "systematic", "accidental")}
    )


def unambiguous(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each form that fills just one cell."""
    return table.drop_duplicates(["form", "cell"]).drop_duplicates("form", keep=False)


def anchors(table: pd.DataFrame, counts: pd.Series) -> pd.DataFrame:
    """For each cell, its unambiguous forms: how many, how many tokens, and the commonest."""
    single = unambiguous(table)
    single = single.assign(tokens=counts.reindex(single["form"], fill_value=0).to_numpy())
    cells = single.sort_values("tokens", ascending=False, kind="stable").groupby("cell")
    found = cells.agg(
        forms=("form", "size"),
        tokens=("tokens", "sum"),
        commonest=("form", lambda forms: " ".join(forms[:4])),
    )
    found = found.reindex(sorted(table["cell"].unique())).fillna(
        {"forms": 0, "tokens": 0, "commonest": ""}
    )
    return found.astype({"forms": int, "tokens": int}).sort_values(["tokens", "forms"])
