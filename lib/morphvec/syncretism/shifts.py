"""The geometry of shifts: how near they bring a lexeme's source cell to its target cell."""

from functools import partial

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from morphvec.syncretism.analogies import Problem, pose, rank_of, rows, solve
from morphvec.syncretism.solvers import exclude, shifted

CLUSTERS = "clusters of shifts"
RANDOM = "random clusters (control)"
STRETCHED = "one shift, as long as theirs (control)"


def ends(space: KeyedVectors, lexemes: pd.DataFrame) -> list[np.ndarray]:
    """The lexemes' source vectors and their target vectors, of length 1."""
    return [normalize(space.vectors[cell]) for cell in rows(space, lexemes)]


def cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosine of each row of `a` with the same row of `b`."""
    return (a * b).sum(axis=-1) / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1))


def best_single_shift(space: KeyedVectors, lexemes: pd.DataFrame) -> pd.DataFrame:
    """Ranks under the mean of the lexemes' own shifts: by least squares, none fits them better."""

    def solver(problem: Problem, queries: np.ndarray) -> np.ndarray:
        return exclude(shifted(problem, queries, problem.shifts.mean(axis=0)), problem, queries)

    return solve(space, lexemes, lexemes, {"best single shift": solver})


def rank_by_reference(
    space: KeyedVectors, lexemes: pd.DataFrame, references: pd.DataFrame, random: int | None = None
) -> pd.DataFrame:
    """The target's rank under each reference's shift alone: lexemes by references.

    Given a seed as `random`, each shift keeps its length but takes a random direction: that
    between two random words.
    """
    problem = pose(space, references)
    queries, targets = rows(space, lexemes)
    shifts = problem.shifts
    used = np.column_stack([problem.sources, problem.targets])
    if random is not None:
        others = np.setdiff1d(np.arange(len(space)), [*queries, *targets])
        used = np.random.default_rng(random).choice(others, used.shape, replace=False)
        directions = normalize(problem.vectors[used[:, 1]] - problem.vectors[used[:, 0]])
        shifts = directions * np.linalg.norm(shifts, axis=1, keepdims=True)
    plain = exclude(problem.vectors[queries] @ problem.vectors.T, problem, queries)
    ranks = [
        rank_of(exclude(plain + problem.vectors @ shift, problem, None, pair), targets)
        for shift, pair in zip(shifts, used, strict=True)
    ]
    return pd.DataFrame(np.transpose(ranks), lexemes.index, references.index.rename("reference"))


def flatten(space: KeyedVectors, lexemes: pd.DataFrame) -> list[pd.DataFrame]:
    """The lexemes' sources and targets on the plane where they vary most (PCA).

    A lexeme is left out if its label would cover that of an earlier one.
    """
    sources, targets = ends(space, lexemes)
    plane = PCA(2, svd_solver="full").fit(np.vstack([sources, targets]))
    starts = plane.transform(sources)
    stops = plane.transform(targets)
    covers = (np.abs(starts[:, None] - starts) < [0.1, 0.035]).all(axis=2)
    clear = ~np.tril(covers, -1).any(axis=1)
    return [pd.DataFrame(points, lexemes["source"])[clear] for points in (starts, stops)]


def cluster(shifts: np.ndarray, clusters: int, seed: int = 0) -> np.ndarray:
    """The number of each shift's cluster, by k-means."""
    with threadpool_limits(1):  # k-means would depend on the number of cores
        return KMeans(clusters, n_init=5, random_state=seed).fit_predict(shifts)


def cluster_shifts(
    space: KeyedVectors, lexemes: pd.DataFrame, clusters: int, seed: int = 0, deals: int = 0
) -> pd.DataFrame:
    """Each lexeme's rank under the mean shift of a cluster of other lexemes' shifts.

    Half of the lexemes are clustered and the other half tested, and then the reverse. A tested
    lexeme takes the cluster whose mean source is nearest to its own. With `deals` there are two
    controls: the clustered lexemes dealt at random, so many times, into groups of the same sizes;
    and one shift for all, which is as long as the clusters' shifts are on average.
    """
    rng = np.random.default_rng(seed)
    parts = []
    for known, tested in ((lexemes[::2], lexemes[1::2]), (lexemes[1::2], lexemes[::2])):
        sources, targets = ends(space, known)
        labels = cluster(targets - sources, clusters, seed)
        solvers = {CLUSTERS: partial(_group_shift, labels)}
        for deal in range(deals):
            solvers[f"{RANDOM}#{deal}"] = partial(_group_shift, rng.permutation(labels))
        if deals:
            solvers[STRETCHED] = partial(_stretched_shift, labels)
        parts.append(solve(space, tested, known, solvers))
    answers = pd.concat(parts)
    return answers.assign(solver=answers["solver"].str.partition("#")[0], clusters=clusters)


def _group_means(groups: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.array([vectors[groups == group].mean(axis=0) for group in np.unique(groups)])


def _group_shift(groups: np.ndarray, problem: Problem, queries: np.ndarray) -> np.ndarray:
    """Add the mean shift of that group of references whose mean source is nearest to the query."""
    centres = normalize(_group_means(groups, problem.vectors[problem.sources]))
    nearest = (problem.vectors[queries] @ centres.T).argmax(axis=1)
    shifts = _group_means(groups, problem.shifts)
    return exclude(shifted(problem, queries, shifts[nearest]), problem, queries)


def _stretched_shift(groups: np.ndarray, problem: Problem, queries: np.ndarray) -> np.ndarray:
    """Add the mean shift of all the references, at the mean length of their groups' shifts."""
    lengths = np.linalg.norm(_group_means(groups, problem.shifts), axis=1)
    length = np.average(lengths, weights=np.unique(groups, return_counts=True)[1])
    shift = problem.shifts.mean(axis=0)
    shift *= length / np.linalg.norm(shift)
    return exclude(shifted(problem, queries, shift), problem, queries)
