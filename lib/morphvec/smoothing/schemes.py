"""The paper's method: three ways to compare two families, and two triggers for doing so."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space, covered, dots, number

SCHEMES = ["avgSim", "maxSim", "centSim"]
TRIGGERS = ["always", "if 0"]


def members(space: Space, words: pd.Index, families: pd.DataFrame) -> sparse.csr_array:
    """For each of `words`, a 1 for itself and for each word of its families, if the space has it."""
    asked = families.assign(row=words.get_indexer(families["word"])).query("row >= 0")
    related = asked[["row", "family"]].merge(families)
    rows = np.concatenate([np.arange(len(words)), related["row"]])
    columns = space.words.get_indexer(words.append(pd.Index(related["word"])))
    held = sparse.csr_array(
        (columns >= 0, (rows, columns.clip(0))), (len(words), len(space.words)), dtype=bool
    )
    held.eliminate_zeros()
    return held.astype(np.float32)


def _across(held: sparse.csr_array, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, ...]:
    """Every member of `left[i]`'s family with every member of `right[i]`'s, and that i."""
    sizes = np.diff(held.indptr)
    many = sizes[left] * sizes[right]
    pair = np.repeat(np.arange(len(left)), many)
    first, second = np.divmod(
        np.arange(len(pair)) - (many.cumsum() - many)[pair], sizes[right][pair]
    )
    return (
        held.indices[held.indptr[left][pair] + first],
        held.indices[held.indptr[right][pair] + second],
        pair,
    )


def grid(space: Space, families: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each pair's similarity unsmoothed, and under each trigger and scheme. Missing: uncovered."""
    words, left, right = number(pairs)
    held = members(space, words, families)
    used = np.unique(held.indices)
    held, vectors = held[:, used], space.vectors[used]
    lengths = np.sqrt(dots(vectors, *[np.arange(len(used))] * 2))
    held = held[:, lengths > 0]  # a word that was never seen in a context has no vector
    vectors, lengths = vectors[lengths > 0], lengths[lengths > 0]
    first, second, pair = _across(held, left, right)
    cosines = pd.Series(dots(vectors, first, second) / (lengths[first] * lengths[second]))
    by_pair = cosines.groupby(pair).agg(["mean", "max"]).reindex(range(len(pairs)))
    centroids = dots(normalize(held @ vectors), left, right)
    always = dict(
        zip(SCHEMES, map(covered, [by_pair["mean"], by_pair["max"], centroids]), strict=True)
    )
    plain = space.similarity(pairs)
    columns = {"unsmoothed": plain} | {f"{name}, always": found for name, found in always.items()}
    for name, found in always.items():
        columns[f"{name}, if 0"] = np.where(np.isnan(plain), found, plain)
    return pd.DataFrame(columns, pairs.index)
