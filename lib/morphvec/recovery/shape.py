"""The shape of a paradigm: which cells share a form, in a table and in a text."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from morphvec.data.corpus import Corpus


def patterns(table: pd.DataFrame, forms: pd.Series) -> pd.Series:
    """For each of `forms` that the table has, its pattern: the tuple of the cells that it fills."""
    rows = table[table["form"].isin(forms.unique())]
    cells = defaultdict(set)
    for form, cell in zip(rows["form"].tolist(), rows["cell"].tolist(), strict=True):
        cells[form].add(cell)
    return pd.Series({form: tuple(sorted(own)) for form, own in cells.items()}, dtype=object)


def syncretisms(corpus: Corpus, table: pd.DataFrame) -> pd.DataFrame:
    """Each pattern of several cells in a text, with its forms and tokens, commonest first."""
    words = corpus.folded()
    forms = patterns(table, words).rename("pattern").rename_axis("form").reset_index()
    forms["tokens"] = words.value_counts()[forms["form"]].to_numpy()
    forms = forms[forms["pattern"].map(len) > 1].sort_values(
        "tokens", ascending=False, kind="stable"
    )
    sizes = forms.groupby("pattern", as_index=False).agg(
        forms=("form", "size"),
        tokens=("tokens", "sum"),
        commonest=("form", lambda spelt: " ".join(spelt[:4])),
    )
    return sizes.sort_values("tokens", ascending=False, kind="stable", ignore_index=True)


def sharing(table: pd.DataFrame) -> pd.DataFrame:
    """For each two cells, the share of the lexemes with both in which some form fills both."""
    pairs = table.merge(table, on=["lexeme", "form"]).drop_duplicates(
        ["lexeme", "cell_x", "cell_y"]
    )
    shared = pairs.groupby(["cell_x", "cell_y"]).size().unstack(fill_value=0)
    places = pd.factorize(table["lexeme"])[0], shared.index.get_indexer(table["cell"])
    filled = csr_array((np.ones(len(table)), places)).sign()
    both = (filled.T @ filled).toarray().clip(1)
    return (shared / both).rename_axis(index="cell", columns="other")
