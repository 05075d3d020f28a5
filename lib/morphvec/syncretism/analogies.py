"""Posing analogies to a solver, and scoring its answers.

A solver sees vectors and row numbers, never a spelling or a target. It gives every word a score
for each query, and one exclusion rule holds throughout: a word that goes into a sum is not an
answer to that sum.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize

_BATCH = 512  # queries at once: this bounds the memory


@dataclass(frozen=True)
class Problem:
    """What a solver may know. The source cell is the query's, and the target cell the answer's."""

    vectors: np.ndarray  # of length 1, a row for each word
    sources: np.ndarray  # the references' rows in the source cell
    targets: np.ndarray  # and in the target cell
    in_source: np.ndarray  # for each word, whether it is tagged with the source cell
    in_target: np.ndarray
    candidates: np.ndarray  # for each word, whether it may be an answer

    @property
    def shifts(self) -> np.ndarray:
        """Each reference's shift, from the source cell to the target cell."""
        return self.vectors[self.targets] - self.vectors[self.sources]


type Solver = Callable[[Problem, np.ndarray], np.ndarray]


def rows(space: KeyedVectors, lexemes: pd.DataFrame, backwards: bool = False) -> list[np.ndarray]:
    """The lexemes' rows in a tagged space: those of the source cell, and of the target cell."""
    keys = lexemes["source"] + space.marks[0], lexemes["target"] + space.marks[1]
    numbers = [np.array([space.key_to_index[key] for key in column], int) for column in keys]
    return numbers[::-1] if backwards else numbers


def pose(
    space: KeyedVectors, references: pd.DataFrame, backwards: bool = False, cell_only: bool = False
) -> Problem:
    """From source to target, or `backwards`. `cell_only` admits only the target cell's words."""
    marks = space.marks[::-1] if backwards else space.marks
    in_source, in_target = (pd.Index(space.index_to_key).str.endswith(mark) for mark in marks)
    sources, targets = rows(space, references, backwards)
    candidates = in_target if cell_only else np.ones(len(space), bool)
    return Problem(normalize(space.vectors), sources, targets, in_source, in_target, candidates)


def rank_of(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each target's place, from 1. A tie counts against it, and an unscored target is nowhere."""
    own = scores[np.arange(len(targets)), targets]
    return np.where(np.isfinite(own), np.count_nonzero(scores >= own[:, None], axis=1), np.inf)


def solve(
    space: KeyedVectors,
    lexemes: pd.DataFrame,
    references: pd.DataFrame,
    solvers: Mapping[str, Solver],
    backwards: bool = False,
    cell_only: bool = False,
) -> pd.DataFrame:
    """A row for each solver and lexeme: its answer, the expected form's rank, and if that is 1."""
    problem = pose(space, references, backwards, cell_only)
    queries, targets = rows(space, lexemes, backwards)
    parts = []
    for name, solver in solvers.items():
        for start in range(0, len(lexemes) or 1, _BATCH):
            batch = slice(start, start + _BATCH)
            scores = solver(problem, queries[batch])
            ranks = rank_of(scores, targets[batch])
            answers = [space.index_to_key[row] for row in scores.argmax(axis=1)]
            part = lexemes[batch][["frequency"]].assign(
                solver=name, answer=answers, rank=ranks, correct=ranks == 1
            )
            parts.append(part)
    return pd.concat(parts).reset_index(names="lexeme")
