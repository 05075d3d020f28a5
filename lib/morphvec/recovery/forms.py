"""A table of paradigms, looked up by form, and a model's list of cells."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.compute import is_in

NO_CELL = ""  # the first of a model's cells. The tables that users get have a missing value


def among(values: pd.Series | pd.Index, wanted: pd.Series | pd.Index) -> np.ndarray:
    """As `values.isin(wanted)`, which pandas does slowly when many strings are wanted."""
    text = pa.large_string()
    found = is_in(pa.array(values, text), pa.array(wanted, text))
    return np.asarray(found.to_numpy(zero_copy_only=False))


def rows_of(table: pd.DataFrame, forms: pd.Series | pd.Index) -> pd.DataFrame:
    return table[among(table["form"], forms)]


def cells_of(labels: Iterable[str]) -> pd.Index:
    """No cell, and then the distinct labels in order."""
    return pd.Index(sorted({NO_CELL, *labels}), dtype="str")


def is_spelt(forms: pd.Index) -> np.ndarray:
    """Whether each form has a letter. Numbers and punctuation have no cell."""
    return np.fromiter((any(map(str.isalpha, form)) for form in forms.tolist()), bool, len(forms))


def count_forms(words: pd.Series) -> pd.Series:
    """The tokens of each category of `Corpus.folded`."""
    forms = words.cat.categories
    return pd.Series(np.bincount(words.cat.codes, minlength=len(forms)), forms)
