"""Our solver: pair off all the words of one cell with all the words of the other."""

from zlib import crc32

import numpy as np
from sklearn.preprocessing import normalize

from morphvec.syncretism.analogies import Problem
from morphvec.syncretism.solvers import exclude

_TEMPERATURE = 0.025  # a difference in cosine that makes one pairing e times likelier than another


def held_out(lexeme: str) -> bool:
    """Whether a syncretic verb is among the two thirds that played no part in choosing settings."""
    return crc32(lexeme.encode()) % 3 != 0


def _similarities(vectors: np.ndarray, problem: Problem, centre: bool) -> np.ndarray:
    unit = normalize(vectors - vectors.mean(axis=0))
    cells = unit[problem.in_source], unit[problem.in_target]
    sources, targets = (normalize(cell - centre * cell.mean(axis=0)) for cell in cells)
    return sources @ targets.T


def _handicaps(scores: np.ndarray, balance: float) -> np.ndarray:
    """What to add to each column so that the columns are wanted about equally (Sinkhorn).

    With `balance` below 1 they need not be quite equal, as some words have no partner.
    """
    weights, columns = np.exp(scores.astype(float)), np.ones(scores.shape[1])
    for _ in range(20):
        columns = ((weights @ columns) ** -balance @ weights) ** -balance
    return np.log(columns)


def match(
    problem: Problem,
    queries: np.ndarray,
    centre: bool = True,
    contexts: bool = True,
    balance: float = 0.8,
) -> np.ndarray:
    """Score the target cell's words for each query. It uses no references."""
    views = [problem.vectors]
    if contexts and problem.contexts is not None:
        views.append(problem.contexts)
    table = np.mean([_similarities(view, problem, centre) for view in views], axis=0) / _TEMPERATURE
    rows = np.searchsorted(np.flatnonzero(problem.in_source), queries)
    scores = np.full((len(queries), len(problem.vectors)), -np.inf, np.float32)
    scores[:, problem.in_target] = table[rows] + _handicaps(table, balance)
    return exclude(scores, problem, queries)
