"""The one regression: from a token's inputs to its cell, taught by the cells that each allows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from morphvec.data.cells import features
from morphvec.recovery import settings


def design_of(cells: pd.Index, base: np.ndarray) -> np.ndarray:
    """A row for each feature, with an entry for each cell that has it.

    A cell's score is the sum of its features' scores. So what is learnt of the genitive singular
    and of the dative plural serves for the genitive plural. The cells that are commonest in `base`
    are features of their own as well.
    """
    named = [features(cell) or {cell} for cell in cells]
    names = sorted(set().union(*named))
    shared = [[name in own for own in named] for name in names]
    commonest = np.argsort(-base, kind="stable")[: settings.OWN_WEIGHTS]
    design = np.vstack([shared, commonest[:, None] == np.arange(len(cells))]).astype(np.float32)
    # Of two cells that nothing tells apart, the one with more features would otherwise win.
    return design * 2 / np.linalg.norm(design, axis=0)


def reweighed(chances: np.ndarray | float, scores: np.ndarray) -> np.ndarray:
    """Each row of `chances` times the exponentials of its `scores`, adding up to 1."""
    weights = scores - scores.max(axis=1, keepdims=True)
    np.exp(weights.clip(-50, out=weights), out=weights)  # tinier numbers are slow
    weights *= chances
    weights /= (weights @ np.ones(weights.shape[1], weights.dtype))[:, None]
    return weights


@threadpool_limits.wrap(1)  # sums would be rounded by the number of cores
def fit(
    inputs: Any,
    allowed: Any,
    design: np.ndarray,
    before: np.ndarray,
    penalty: float,
) -> np.ndarray:
    """The weights, for each input and feature, that make the allowed cells likeliest.

    `inputs` and `allowed` have a row for each example, and may be sparse. An example with one
    allowed cell is an ordinary label. With several, it is enough that they are likely together,
    each counted by its entry. `before` has the cells' chances before the inputs are seen.
    `penalty` holds the weights near 0, so that with few examples those chances stand.
    """
    from scipy.optimize import minimize

    example, cell = allowed.nonzero()
    before = before.astype(np.float32)
    entries = np.asarray(allowed[example, cell], np.float32)
    # In these units all weights are about equally sensitive, and the optimiser needs few steps.
    units = (np.asarray((inputs * inputs).sum(axis=0)) / 4 + penalty)[:, None] ** -0.5
    shape = inputs.shape[1], len(design)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = (units * flat.reshape(shape)).astype(np.float32)
        chances = reweighed(before, inputs @ weights @ design)
        parts = chances[example, cell] * entries + np.float32(1e-30)
        likelihoods = np.bincount(example, parts)
        chances[example, cell] -= parts / likelihoods[example]
        gradient = inputs.T @ (chances @ design.T) + penalty * weights
        loss = -np.log(likelihoods).sum() + penalty * np.square(weights, dtype=float).sum() / 2
        return loss, (units * gradient).ravel()

    options = {"maxiter": settings.STEPS, "maxcor": 5}
    start = np.zeros(shape).ravel()
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    return (units * best.x.reshape(shape)).astype(np.float32)


def normalised(weights: csr_array) -> csr_array:
    """Each row divided by its sum."""
    return csr_array(weights / weights.sum(axis=1).clip(1e-30)[:, None])
