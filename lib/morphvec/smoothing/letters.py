"""Ridge regression from letter sequences to vectors: the rival for a word that has no vector."""

import numpy as np
import pandas as pd
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import TfidfVectorizer

from morphvec.cache import cached

PENALTY = 0.25  # the best on development words


@cached(1, "scikit-learn")
def from_letters(known: pd.Index, vectors: np.ndarray, words: pd.Index) -> np.ndarray:
    """Vectors for `words`, from their runs of three to six letters and the `known` words' vectors.

    scikit-learn's `Ridge` gives the same, but solves for one dimension at a time, far more slowly.
    """
    sequences = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 6), dtype=np.float32)
    features = sequences.fit_transform(known)
    transposed = features.T.tocsr()

    def multiply(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(vectors.shape)
        return (features @ (transposed @ duals) + PENALTY * duals).ravel()

    system = LinearOperator((vectors.size, vectors.size), multiply, dtype=np.float32)
    duals, _ = cg(system, vectors.ravel(), rtol=0.02)
    return sequences.transform(words) @ (transposed @ duals.reshape(vectors.shape))
