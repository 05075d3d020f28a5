"""Our solver: pair off all the words of one cell with all the words of the other."""

from zlib import crc32

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize

from morphvec.syncretism.analogies import Problem
from morphvec.syncretism.solvers import exclude

_TEMPERATURE = 0.025  # a difference in cosine that makes one pairing e times likelier than another


def held_out(lexeme: str) -> bool:
    """Whether a syncretic lexeme is among the two thirds that played no part in choosing settings."""
    return crc32(lexeme.encode()) % 3 != 0


def cell_space(space: KeyedVectors, contexts: bool = True) -> KeyedVectors:
    """The words of the two cells alone, for any solver.

    With `contexts`, a word's own vector and its vector as a context are each centred and scaled,
    and then joined. So a cosine is the mean of two cosines.
    """
    keys = pd.Index(space.index_to_key)
    marked = keys.str.endswith(tuple(space.marks))
    vectors = space.vectors[marked]
    if contexts:
        views = space.vectors, space.context_vectors
        vectors = np.hstack([normalize(view[marked] - view.mean(axis=0)) for view in views])
    smaller = KeyedVectors(vectors.shape[1])
    smaller.add_vectors(keys[marked].tolist(), vectors)
    smaller.marks = space.marks
    return smaller


def _handicaps(scores: np.ndarray, balance: float) -> np.ndarray:
    """What to add to each column so that the columns are wanted about equally (Sinkhorn).

    With `balance` below 1 they need not be quite equal, as some words have no partner.
    """
    weights = np.exp(scores.astype(float))
    columns = np.ones(scores.shape[1])
    for _ in range(20):
        columns = ((weights @ columns) ** -balance @ weights) ** -balance
    return np.log(columns)


def match(
    problem: Problem, queries: np.ndarray, centre: bool = True, balance: float = 0.8
) -> np.ndarray:
    """Score the target cell's words for each query. It uses no references."""
    cells = problem.vectors[problem.in_source], problem.vectors[problem.in_target]
    sources, targets = (normalize(cell - centre * cell.mean(axis=0)) for cell in cells)
    table = sources @ targets.T / _TEMPERATURE
    rows = np.searchsorted(np.flatnonzero(problem.in_source), queries)
    scores = np.full((len(queries), len(problem.vectors)), -np.inf, np.float32)
    scores[:, problem.in_target] = table[rows] + _handicaps(table, balance)
    return exclude(scores, problem, queries)
