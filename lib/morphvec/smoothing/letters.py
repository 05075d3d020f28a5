"""What runs of letters say of a word: part of our estimate, and by themselves a rival."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import TfidfVectorizer

from morphvec.cache import cached
from morphvec.smoothing.spaces import Space

PENALTY = 0.25  # the rival's best on development words


def _vectorizer(**options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 6), dtype=np.float32, **options)


def shared_letters(words: pd.Index) -> Space:
    """A control that has read no text: two words are as alike as their runs of letters."""
    return Space(pd.Series(0, words), sparse.csr_array(_vectorizer().fit_transform(words)))


@dataclass(frozen=True, eq=False)
class Letters:
    """Gives any word the sum of the vectors of its runs of three to six letters.

    A run's vector is the sum of the `duals` of the known words that hold it. There are several
    times as many runs as words, so it is worked out only when it is needed.
    """

    runs: pd.Index
    rarity: np.ndarray  # each run's inverse document frequency
    holders: sparse.csr_array  # a row for each run, and a column for each known word
    duals: np.ndarray  # a row for each known word

    def __call__(self, words: pd.Index) -> np.ndarray:
        vectorizer = _vectorizer(vocabulary=self.runs.tolist())
        vectorizer.idf_ = self.rarity
        features = vectorizer.transform(words)
        needed = np.unique(features.indices)
        return features[:, needed] @ (self.holders[needed] @ self.duals)


def fit_letters(
    known: pd.Index, vectors: np.ndarray, penalties: np.ndarray, sharers: int = 1
) -> Letters:
    """Ridge regression from the `known` words' runs of letters to their vectors.

    A known word teaches less the higher its penalty, and a run counts if `sharers` of them have it.
    scikit-learn's `Ridge` gives the same, but solves for one dimension at a time, far more slowly.
    """
    vectorizer = _vectorizer(min_df=sharers)
    features = vectorizer.fit_transform(known)
    holders = sparse.csr_array(features.T)
    penalties = penalties.astype(np.float32)[:, None]

    def multiply(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(vectors.shape)
        return (features @ (holders @ duals) + penalties * duals).ravel()

    def roughly_divide(flat: np.ndarray) -> np.ndarray:
        return (flat.reshape(vectors.shape) / (1 + penalties)).ravel()

    shape = (vectors.size, vectors.size)
    system = LinearOperator(shape, multiply, dtype=np.float32)
    preconditioner = LinearOperator(shape, roughly_divide, dtype=np.float32)
    duals, _ = cg(system, vectors.ravel(), rtol=0.02, M=preconditioner)
    runs = pd.Index(vectorizer.get_feature_names_out())
    return Letters(runs, vectorizer.idf_, holders, duals.reshape(vectors.shape))


@cached("scikit-learn")
def from_letters(known: pd.Index, vectors: np.ndarray, words: pd.Index) -> np.ndarray:
    """The rival's vectors for `words`, from their letters and the `known` words' vectors."""
    return fit_letters(known, vectors, np.full(len(known), PENALTY))(words)
