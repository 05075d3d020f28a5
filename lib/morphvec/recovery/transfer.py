"""A linear map from a token's vector to UniMorph's features, which one language can lend another.

A cell's score is the sum of its features' scores, so what Russian taught of GEN and PL serves in
Slovene. Left alone, the map reads endings and ignores syntax. So it takes turns with a second
model, which sees only the words around the token, and each learns from the other's answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.sparse import hstack
from scipy.special import rel_entr, softmax

from morphvec.data.cells import dimension, features
from morphvec.recovery.lessons import Lesson

# Chosen on the dev parts of the Russian, Slovene, Icelandic, German and French treebanks.
_TURNS = 3
_DECAY = 0.03  # of weights that start from nothing
_LOYALTY = 0.2  # the decay of borrowed weights towards what they were
_ENOUGH = 500  # tokens. With fewer, both decays grow
_ENDING = 0.35  # how much of a pattern's mean score is put down to its forms' endings
_CONSTANT = 3.0  # an input that all tokens share, through which a feature's rate is learnt


class _Task(NamedTuple):
    """A regression. Without `targets`, it makes the allowed cells as likely as it can, together."""

    lesson: Lesson
    inputs: Any
    design: np.ndarray  # which features each cell has
    targets: np.ndarray | None


@dataclass(frozen=True, eq=False)
class FeatureMap:
    weights: pd.DataFrame  # a column for each feature; a row for each dimension, and the constant
    moments: np.ndarray  # the mean and the variance that standardise a vector

    def inputs(self, vectors: np.ndarray) -> np.ndarray:
        standard = (vectors - self.moments[0]) / np.sqrt(self.moments[1] + 1e-6)
        return np.pad(standard, [(0, 0), (0, 1)], constant_values=_CONSTANT).astype(np.float32)

    def design(self, cells: pd.Index) -> np.ndarray:
        return np.array([self.weights.columns.isin(features(cell)) for cell in cells], "f").T

    def scores(self, vectors: np.ndarray, cells: pd.Index) -> np.ndarray:
        return self.inputs(vectors) @ self.weights.to_numpy(np.float32) @ self.design(cells)

    def task(self, lesson: Lesson, targets: np.ndarray | None) -> _Task:
        return _Task(lesson, self.inputs(lesson.vectors), self.design(lesson.cells), targets)

    def save(self, file: Path) -> None:
        mean, variance = np.pad(self.moments, [(0, 0), (0, 1)])
        table = self.weights.assign(mean=mean, variance=variance)
        table.to_csv(file, index=False, float_format="%.3g")

    @classmethod
    def load(cls, file: Path) -> "FeatureMap":
        table = pd.read_csv(file)
        return cls(table.iloc[:, :-2], table.to_numpy()[:-1, -2:].T)


def _regress(tasks: Sequence[_Task], start: np.ndarray, decay: Any, steps: int) -> np.ndarray:
    """The weights of a logistic regression over cells, which decay towards `start`."""
    scale = np.float32(1 / np.sqrt(decay))  # in these units all decay alike, and L-BFGS is quick
    options = [np.nonzero(task.lesson.allowed == 0) for task in tasks]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = (start + scale * flat.reshape(start.shape)).astype(np.float32)
        loss, gradient = 0.0, np.zeros_like(weights)
        for (lesson, inputs, design, targets), (token, cell) in zip(tasks, options, strict=True):
            scores = (inputs @ weights @ design).clip(-40, 40)  # tinier chances are slow
            chances = softmax(scores, axis=1)
            allowed = chances[token, cell] + 1e-30
            posterior = allowed / np.bincount(token, allowed)[token]
            wanted = posterior if targets is None else targets[token, cell]
            shares = (lesson.weights / lesson.weights.sum() / len(tasks)).astype(np.float32)
            loss += shares[token] @ rel_entr(wanted, allowed, dtype=float)
            chances[token, cell] -= wanted
            gradient += inputs.T @ (chances @ design.T * shares[:, None])
        return loss + flat @ flat / 2, (scale * gradient).ravel() + flat

    limits = {"maxiter": steps, "maxcor": 5}
    best = minimize(
        loss_and_gradient, np.zeros(start.size), jac=True, options=limits, method="L-BFGS-B"
    )
    return (start + scale * best.x.reshape(start.shape)).astype(np.float32)


def borrow(lesson: Lesson, taught: FeatureMap | None) -> FeatureMap:
    """What others `taught`, if any did, for this lesson's features and centred on its vectors."""
    names = sorted(set().union(*map(features, lesson.cells)))
    if taught is None:
        blank = pd.DataFrame(0.0, range(lesson.vectors.shape[1] + 1), names)
        return FeatureMap(blank, lesson.moments)
    weights = taught.weights.reindex(columns=names, fill_value=0.0)
    # How often each case is used is a language's own affair, so those rates are not borrowed.
    weights.loc[weights.index[-1], [dimension(name) == "Case" for name in names]] = 0
    moments = np.average([lesson.moments, taught.moments], axis=0, weights=[lesson.size, 300])
    return FeatureMap(weights, moments)


def fit(
    lesson: Lesson, start: FeatureMap, targets: np.ndarray | None = None, decay: Any = _DECAY
) -> FeatureMap:
    """The map that best gives the `targets`; without any, the cells that the lesson allows."""
    decay = decay * max(1, _ENOUGH / lesson.weights.sum())
    weights = _regress([start.task(lesson, targets)], start.weights.to_numpy(), decay, 12)
    return FeatureMap(pd.DataFrame(weights, columns=start.weights.columns), start.moments)


def _from_context(lesson: Lesson, design: np.ndarray, targets: np.ndarray | None) -> np.ndarray:
    """The second model's scores. Each feature's rate is left out, since the map has it already."""
    rates = np.full((len(lesson.rows), 1), _CONSTANT, np.float32)
    task = _Task(lesson, hstack([lesson.contexts, rates], "csr"), design, targets)
    blank = np.zeros((task.inputs.shape[1], len(design)))
    return lesson.contexts @ _regress([task], blank, 1 / len(lesson.rows), 25)[:-1] @ design


def _evidence(lesson: Lesson, learnt: FeatureMap) -> np.ndarray:
    """The allowed cells' scores, less part of what all tokens of a pattern get from their ending."""
    scores = pd.DataFrame(learnt.scores(lesson.vectors, lesson.cells))
    patterns = np.unique(np.packbits(lesson.allowed == 0, axis=1), axis=0, return_inverse=True)[1]
    usual = scores.groupby(patterns).transform("sum") / (np.bincount(patterns)[patterns, None] + 10)
    return (scores - _ENDING * usual).to_numpy(np.float32) + lesson.allowed


def learn(lesson: Lesson, taught: FeatureMap | None = None) -> FeatureMap:
    """The map for one text, which starts from what others `taught`."""
    start = borrow(lesson, taught)
    borrowed = start.weights.any().to_numpy()
    learnt = fit(lesson, start, None, np.where(borrowed, 100, _DECAY))  # only the new features move
    for turn in range(_TURNS if taught else 2 * _TURNS):
        evidence = _evidence(lesson, learnt)
        answers = softmax(evidence, axis=1) if turn else None
        evidence += _from_context(lesson, start.design(lesson.cells), answers)
        learnt = fit(lesson, start, softmax(evidence, axis=1), np.where(borrowed, _LOYALTY, _DECAY))
    return learnt


def self_test(lesson: Lesson, learnt: FeatureMap) -> float:
    """How often the map, free to choose any cell, picks one that the table lists for the form.

    A short text says little, so 100 tokens with a usual result are counted too.
    """
    chosen = learnt.scores(lesson.vectors, lesson.cells).argmax(axis=1)
    fits = lesson.allowed[range(len(chosen)), chosen] == 0
    return np.average([*fits, 0.8], weights=[*lesson.weights * lesson.listed, 100])


def merge(lessons: Sequence[Lesson], maps: Sequence[FeatureMap]) -> FeatureMap:
    """One map that gives, as nearly as it can, the answers of each lesson's own."""
    names = sorted({name for learnt in maps for name in learnt.weights})
    blank = pd.DataFrame(0.0, maps[0].weights.index, names)
    tasks = [
        FeatureMap(blank, learnt.moments).task(lesson, softmax(_evidence(lesson, learnt), axis=1))
        for lesson, learnt in zip(lessons, maps, strict=True)
    ]
    weights = _regress(tasks, blank.to_numpy(), _DECAY / 2, 25)
    moments = np.mean([learnt.moments for learnt in maps], axis=0)
    return FeatureMap(pd.DataFrame(weights, columns=names), moments)
