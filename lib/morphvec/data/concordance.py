"""`concordance`: tokens between their neighbours."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError, check_kind, check_whole


def neighbours(corpus: Corpus, column: pd.Series, places: np.ndarray, offsets: range) -> list[str]:
    """For each place, a column's values at these distances within the sentence, as one string."""
    sentences = corpus.tokens["sentence"].to_numpy()
    near = np.asarray(places)[:, None] + np.array(offsets)
    rows = near.clip(0, len(sentences) - 1)
    inside = (rows == near) & (sentences[rows] == sentences[places, None])
    values = pa.array(column.iloc[rows[inside]].astype("category")).cast(pa.string()).fill_null("")
    starts = np.concatenate([[0], inside.sum(axis=1).cumsum()])
    return pc.binary_join(pa.LargeListArray.from_arrays(starts, values), " ").to_pylist()


def concordance(corpus: Corpus, rows: Any, width: int = 6) -> pd.DataFrame:
    """Show tokens between their neighbours in the sentence.

    Parameters
    ----------
    corpus
        A corpus from `read_corpus`.
    rows
        Row numbers of `corpus.tokens`, a mask over them, or a table that is indexed like them,
        such as some rows of `recover_cells`.
    width
        The most tokens on each side.

    Returns
    -------
    DataFrame
        The columns `before`, `token` and `after`, indexed by row.

    Examples
    --------
    >>> mv.concordance(mv.read_corpus("brown"), [5], width=2)
           before token      after
    5  Grand Jury  said  Friday an
    """
    check_kind("corpus", corpus, Corpus, "read_corpus")
    check_whole("width", width, 1, 1_000)
    if isinstance(rows, pd.Series) and rows.dtype == bool:
        rows = rows[rows]
    places = np.atleast_1d(rows.index if isinstance(rows, pd.DataFrame | pd.Series) else rows)
    if places.dtype == bool and len(places) == len(corpus.tokens):
        places = np.flatnonzero(places)
    numbers = places.dtype.kind in "iu" and places.ndim == 1
    if len(places) and not (numbers and 0 <= places.min() <= places.max() < len(corpus.tokens)):
        raise MorphvecError(f"rows must be row numbers from 0 to {len(corpus.tokens) - 1:,}.")
    spans = {"before": range(-width, 0), "token": range(1), "after": range(1, width + 1)}
    places = places.astype(int)
    forms = corpus.tokens["form"]
    columns = {name: neighbours(corpus, forms, places, span) for name, span in spans.items()}
    return pd.DataFrame(columns, places, dtype="str")
