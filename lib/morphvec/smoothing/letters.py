"""What runs of letters say of a word: part of our estimate, and by themselves a rival."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import TfidfVectorizer

from morphvec.cache import cached
from morphvec.smoothing.spaces import Space

PENALTY = 0.25  # the rival's best on development words


def _runs(sharers: int = 1) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 6), min_df=sharers, dtype=np.float32)


def shared_letters(words: pd.Index) -> Space:
    """A control that has read no text: two words are as alike as their runs of letters."""
    return Space(pd.Series(0, words), sparse.csr_array(_runs().fit_transform(words)))


def fit_letters(
    known: pd.Index, vectors: np.ndarray, penalties: np.ndarray, sharers: int = 1
) -> Callable[[pd.Index], np.ndarray]:
    """A function that gives any word the sum of the vectors of its runs of three to six letters.

    A known word teaches less the higher its penalty, and a run counts if `sharers` of them have it.
    scikit-learn's `Ridge` gives the same, but solves for one dimension at a time, far more slowly.
    """
    runs = _runs(sharers)
    features = runs.fit_transform(known)
    transposed, penalties = features.T.tocsr(), penalties.astype(np.float32)[:, None]

    def multiply(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(vectors.shape)
        return (features @ (transposed @ duals) + penalties * duals).ravel()

    def roughly_divide(flat: np.ndarray) -> np.ndarray:
        return (flat.reshape(vectors.shape) / (1 + penalties)).ravel()

    system, guess = (
        LinearOperator((vectors.size, vectors.size), step, dtype=np.float32)
        for step in (multiply, roughly_divide)
    )
    duals, _ = cg(system, vectors.ravel(), rtol=0.02, M=guess)
    weights = transposed @ duals.reshape(vectors.shape)
    return lambda words: runs.transform(words) @ weights


@cached(2, "scikit-learn")
def from_letters(known: pd.Index, vectors: np.ndarray, words: pd.Index) -> np.ndarray:
    """The rival's vectors for `words`, from their letters and the `known` words' vectors."""
    return fit_letters(known, vectors, np.full(len(known), PENALTY))(words)
