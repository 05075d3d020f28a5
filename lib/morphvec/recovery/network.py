"""A small network from a token's clues to its cell, which learns from shares of each reading.

Each clue has a row of weights. Their sum, less its negative parts, scores the cells.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, njit

from morphvec.recovery.contexts import BUCKETS

WIDTH = 32
DROPOUT = 0.2  # the share of its clues that an example loses, so that no one clue is relied on


class Network(NamedTuple):
    clues: np.ndarray  # a row for each clue
    output: np.ndarray  # a row for each feature: a cell's weights are the sum of its features'

    @classmethod
    def new(cls, features: int, rng: np.random.Generator) -> "Network":
        output = rng.normal(0, 0.15, (features, WIDTH)).astype(np.float32)
        return cls(np.zeros((BUCKETS, WIDTH), np.float32), output)


@njit(fastmath=True, cache=True)
def _softmax(scores: np.ndarray) -> None:
    top, total = scores.max(), float32(0)
    for i in range(len(scores)):
        scores[i] = np.exp(scores[i] - top)
        total += scores[i]
    scores /= total


@njit(fastmath=True, cache=True)
def _forward(
    weights: np.ndarray,
    cells: np.ndarray,
    clues: np.ndarray,
    scale: np.float32,
    hidden: np.ndarray,
    chances: np.ndarray,
) -> None:
    hidden[:] = 0
    for clue in clues:
        for d in range(WIDTH):
            hidden[d] += weights[clue, d]
    for d in range(WIDTH):
        hidden[d] = max(hidden[d] * scale + float32(0.1), float32(0))
    for cell in range(len(cells)):
        score = float32(0)
        for d in range(WIDTH):
            score += cells[cell, d] * hidden[d]
        chances[cell] = score
    _softmax(chances)


@njit(fastmath=True, cache=True)
def predict(
    network: Network,
    features: np.ndarray,
    clues: np.ndarray,
    forms: np.ndarray,
    readings: np.ndarray,
) -> np.ndarray:
    """The chance of each token's readings, from its context alone."""
    cells = features @ network.output
    hidden, chances = np.empty(WIDTH, np.float32), np.empty(len(cells), np.float32)
    found = np.zeros((len(clues), readings.shape[1]), np.float32)
    for token in range(len(clues)):
        _forward(network.clues, cells, clues[token], float32(1 - DROPOUT), hidden, chances)
        for place, cell in enumerate(readings[forms[token]]):
            if cell >= 0:
                found[token, place] = chances[cell] + float32(1e-12)
    return found


@njit(fastmath=True, cache=True)
def train(
    network: Network,
    features: np.ndarray,
    clues: np.ndarray,
    forms: np.ndarray,
    readings: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    rates: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Move each token's chances toward its `targets`: a share for each reading of its form."""
    hidden, back = np.empty(WIDTH, np.float32), np.empty(WIDTH, np.float32)
    errors, kept = np.empty(len(features), np.float32), np.empty(clues.shape[1], np.uint32)
    for start in range(0, len(order), 32):  # the output's weights change once for each batch
        cells = features @ network.output
        change = np.zeros_like(cells)
        for token in order[start : start + 32]:
            count, form = 0, forms[token]
            for clue in clues[token]:
                kept[count] = clue
                count += rng.random() >= DROPOUT
            _forward(network.clues, cells, kept[:count], float32(1), hidden, errors)
            errors *= targets[token].sum()
            for place, cell in enumerate(readings[form]):
                errors[cell] -= targets[token, place]
            back[:] = 0
            for cell in range(len(cells)):
                error = errors[cell] * rates[start]
                for d in range(WIDTH):
                    back[d] += error * cells[cell, d] * float32(hidden[d] > 0)
                    change[cell, d] += error * hidden[d]
            for clue in kept[:count]:
                for d in range(WIDTH):
                    network.clues[clue, d] -= back[d]
        network.output[:] -= float32(0.1) * features.T @ change
