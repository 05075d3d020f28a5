"""The paper's analogy solvers, their controls and their published rivals.

Each takes a `Problem` and the rows of a batch of queries, and scores every word for each query.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from morphvec.errors import check_whole
from morphvec.syncretism.analogies import Problem

_SCORES = 2**18  # as many as fit in the processor's cache together


def exclude(
    scores: np.ndarray, problem: Problem, queries: np.ndarray | None, *used: np.ndarray
) -> np.ndarray:
    """Strike out the queries, the other words `used` in the sum, and whatever is no candidate."""
    scores[:, np.concatenate([np.flatnonzero(~problem.candidates), *used])] = -np.inf
    if queries is not None:
        scores[np.arange(len(queries)), queries] = -np.inf
    return scores


def shifted(problem: Problem, queries: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """The cosine of every word with each query plus a shift (one for all, or one for each)."""
    sums = problem.vectors[queries] + shifts
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True)) @ problem.vectors.T


def no_shift(problem: Problem, queries: np.ndarray) -> np.ndarray:
    """Control: the query's own nearest neighbours (Linzen 2016)."""
    return exclude(problem.vectors[queries] @ problem.vectors.T, problem, queries)


def mean_shift(
    problem: Problem, queries: np.ndarray, scale: float = 1, keep_query: bool = False
) -> np.ndarray:
    """The single shift: add the references' mean shift (3CosAvg; Drozd et al. 2016).

    Linzen's other controls are `scale=-1`, the opposite shift, and `keep_query`.
    """
    scores = shifted(problem, queries, scale * problem.shifts.mean(axis=0))
    return exclude(
        scores, problem, None if keep_query else queries, problem.sources, problem.targets
    )


def ballots(problem: Problem, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The `k` words nearest to each query plus each shift, and their cosines.

    Both have the shape (query, reference, k). A sum's dot product is the sum of the dot products,
    so two matrix products serve every pair of a query and a reference.
    """
    check_whole("k", k, 1, 1_000)
    vectors = problem.vectors
    shifts = problem.shifts
    plain = no_shift(problem, queries)
    offsets = shifts @ vectors.T
    for used in (problem.sources, problem.targets):
        offsets[np.arange(len(used)), used] = -np.inf
    words = np.empty((len(queries), len(shifts), k), int)
    products = np.empty(words.shape, vectors.dtype)
    size = max(1, _SCORES // len(vectors))
    for start in range(0, len(queries), size):
        batch = slice(start, start + size)
        for reference, offset in enumerate(offsets):
            scores = plain[batch] + offset
            each = np.arange(len(scores))
            for place in range(k):
                best = words[batch, reference, place] = scores.argmax(axis=1)
                products[batch, reference, place] = scores[each, best]
                scores[each, best] = -np.inf
    return words, products / np.linalg.norm(vectors[queries, None] + shifts, axis=2)[..., None]


def voting(problem: Problem, queries: np.ndarray, k: int = 3) -> np.ndarray:
    """The paper's method: each reference's shift votes for its `k` nearest words.

    The cosines behind the votes break ties. A word with no vote has no score.
    """
    words, cosines = ballots(problem, queries, k)
    cast = np.isfinite(cosines)
    where = (np.nonzero(cast)[0], words[cast])
    scores = np.full((len(queries), len(problem.vectors)), -np.inf, np.float32)
    scores[where] = 0
    np.add.at(scores, where, 1 + cosines[cast] / (2 * len(problem.sources)))
    return scores


def cosmul(problem: Problem, queries: np.ndarray) -> np.ndarray:
    """3CosMul (Levy and Goldberg 2014), with the geometric mean over the references."""

    def nearness(words: np.ndarray) -> np.ndarray:
        return (1 + problem.vectors[words] @ problem.vectors.T) / 2

    ratios = (nearness(problem.targets) + 1e-12) / (nearness(problem.sources) + 1e-6)
    scores = nearness(queries) * np.exp(np.log(ratios).mean(axis=0))
    return exclude(scores, problem, queries, problem.sources, problem.targets)


def lrcos(problem: Problem, queries: np.ndarray, seed: int = 0) -> np.ndarray:
    """LRCos (Drozd et al. 2016): the cosine, times the probability of being in the target cell.

    The classifier learns the references' targets against their sources and as many random words.
    """
    noise = np.random.default_rng(seed).choice(
        np.flatnonzero(~problem.in_target), len(problem.sources)
    )
    examples = np.concatenate([problem.targets, problem.sources, noise])
    model = LogisticRegression(class_weight="balanced")
    model.fit(problem.vectors[examples], np.arange(len(examples)) < len(problem.targets))
    scores = (
        problem.vectors[queries] @ problem.vectors.T * model.predict_proba(problem.vectors)[:, 1]
    )
    return exclude(scores, problem, queries, problem.sources, problem.targets)


def csls(problem: Problem, queries: np.ndarray, neighbours: int = 10) -> np.ndarray:
    """The mean shift with CSLS (Conneau et al. 2018), which marks down words that are near to all.

    A word loses half of its mean cosine with the nearest of the source cell's shifted words.
    """
    everyone = shifted(problem, np.flatnonzero(problem.in_source), problem.shifts.mean(axis=0))
    popularity = np.sort(everyone, axis=0)[-neighbours:].mean(axis=0)
    return mean_shift(problem, queries) - popularity / 2
