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
from scipy.special import log_softmax, softmax

from morphvec.data.cells import features
from morphvec.recovery.lessons import Lesson

# Chosen on the dev parts of the Russian, Slovene, Icelandic, German and French treebanks.
_ROUNDS = 3
_DECAY = 0.03  # of weights that start from nothing
_LOYALTY = 0.2  # the decay of borrowed weights towards what they were
_ENOUGH = 1_000  # tokens. With fewer, both decays grow
_QUICK = 0.3  # the power of the quick learner's probabilities
_CONSTANT = 3.0  # an input that is the same for all tokens, through which a feature's rate is learnt
_KEEP = 0.0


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
        return np.array([self.weights.columns.isin(_features(cell)) for cell in cells], "f").T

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


def _features(cell: str) -> frozenset[str]:
    return features(cell)


def _fit(tasks: Sequence[_Task], start: np.ndarray, decay: Any, steps: int) -> np.ndarray:
    """The weights of a logistic regression over cells, which decay towards `start`."""
    scale = np.float32(1 / np.sqrt(decay))  # in these units all decay alike, and L-BFGS is quick

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = (start + scale * flat.reshape(start.shape)).astype(np.float32)
        loss, gradient = 0.0, np.zeros_like(weights)
        for lesson, inputs, design, targets in tasks:
            scores = log_softmax(inputs @ weights @ design, axis=1)
            wanted = softmax(scores + lesson.allowed, axis=1) if targets is None else targets
            shares = np.float32(lesson.weights / lesson.weights.sum() / len(tasks))[:, None]
            loss += np.sum(shares * wanted * (np.log(wanted + 1e-12) - scores), dtype=float)
            gradient += inputs.T @ (shares * (np.exp(scores) - wanted) @ design.T)
        return loss + flat @ flat / 2, (scale * gradient).ravel() + flat

    options = {"maxiter": steps, "maxcor": 5}
    best = minimize(loss_and_gradient, np.zeros(start.size), jac=True, options=options, method="L-BFGS-B")
    return (start + scale * best.x.reshape(start.shape)).astype(np.float32)


def posterior(lesson: Lesson, scores: np.ndarray) -> np.ndarray:
    """The probability of each cell of each token, given the cells' scores."""
    return softmax(scores + _QUICK * lesson.quick + lesson.allowed, axis=1)


def borrow(lesson: Lesson, taught: FeatureMap | None) -> FeatureMap:
    """What others `taught`, if any did, for this lesson's features and centred on its vectors."""
    names = sorted(set().union(*map(_features, lesson.cells)))
    if taught is None:
        blank = pd.DataFrame(0.0, range(lesson.vectors.shape[1] + 1), names)
        return FeatureMap(blank, lesson.moments)
    moments = np.average([lesson.moments, taught.moments], axis=0, weights=[lesson.size, 300])
    return FeatureMap(taught.weights.reindex(columns=names, fill_value=0.0), moments)


def fit(lesson: Lesson, start: FeatureMap, targets: np.ndarray | None, decay: Any = _DECAY) -> FeatureMap:
    """The map that best gives the `targets`; without any, the cells that the table allows."""
    decay = decay * max(1, _ENOUGH / len(lesson.rows))
    weights = _fit([start.task(lesson, targets)], start.weights.to_numpy(), decay, 20)
    return FeatureMap(pd.DataFrame(weights, columns=start.weights.columns), start.moments)


def learn(lesson: Lesson, taught: FeatureMap | None = None) -> FeatureMap:
    """The map for one text, which starts from what others `taught`."""
    start = borrow(lesson, taught)
    borrowed = start.weights.any().to_numpy()
    learnt = fit(lesson, start, None, np.where(borrowed, 100, _DECAY))
    design, answers = start.design(lesson.cells), None
    blank = np.zeros((lesson.contexts.shape[1], len(design)))
    for _ in range(_ROUNDS if taught else 2 * _ROUNDS):
        around = _fit([_Task(lesson, lesson.contexts, design, answers)], blank, 1 / len(lesson.rows), 25)
        scores = learnt.scores(lesson.vectors, lesson.cells) + lesson.contexts @ around @ design
        learnt = fit(lesson, start, posterior(lesson, scores), np.where(borrowed, _LOYALTY, _DECAY))
        answers = posterior(lesson, learnt.scores(lesson.vectors, lesson.cells))
    return learnt


def teach(lessons: Sequence[Lesson]) -> FeatureMap:
    """One map for several languages. The first learns by itself, and the others start from it."""
    first = learn(lessons[0])
    maps = [first, *(learn(lesson, first) for lesson in lessons[1:])]
    names = sorted({name for each in maps for name in each.weights})
    blank = pd.DataFrame(0.0, first.weights.index, names)
    tasks = [
        FeatureMap(blank, each.moments).task(
            lesson, posterior(lesson, each.scores(lesson.vectors, lesson.cells))
        )
        for lesson, each in zip(lessons, maps, strict=True)
    ]
    weights = _fit(tasks, blank.to_numpy(), _DECAY / len(lessons), 40)
    moments = np.mean([each.moments for each in maps], axis=0)
    return FeatureMap(pd.DataFrame(weights, columns=names), moments)
