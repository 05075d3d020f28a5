"""The geometry of shifts: how near they bring a preterit to its participle, and how alike they are."""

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


def ends(space: KeyedVectors, verbs: pd.DataFrame) -> list[np.ndarray]:
    """The verbs' preterit vectors and their participle vectors, of length 1."""
    return [normalize(space.vectors[found]) for found in rows(space, verbs)]


def cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosine of each row of `a` with the same row of `b`."""
    return (a * b).sum(axis=-1) / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1))


def cosines(space: KeyedVectors, verbs: pd.DataFrame, references: pd.DataFrame) -> pd.DataFrame:
    """Each preterit's cosine with its participle, before and after the references' mean shift."""
    (preterits, participles), (starts, stops) = ends(space, verbs), ends(space, references)
    after = cosine(preterits + (stops - starts).mean(axis=0), participles)
    return pd.DataFrame(
        {"lexeme": verbs.index, "before": cosine(preterits, participles), "after": after}
    )


def growing_sets(
    space: KeyedVectors, verbs: pd.DataFrame, draws: int = 30, seed: int = 0
) -> pd.DataFrame:
    """The cosine with the target when the shift is the mean of `size` random verbs.

    Every second verb is held out, and never averaged. `inside` is True for a verb's cosine in
    the draws that averaged it.
    """
    preterits, participles = ends(space, verbs)
    pool, held = np.arange(0, len(verbs), 2), np.arange(1, len(verbs), 2)
    rng, parts = np.random.default_rng(seed), []
    for size in [*(size for size in (1, 2, 5, 10, 20, 50, 100) if size < len(pool)), len(pool)]:
        chosen = np.array([rng.choice(pool, size, replace=False) for _ in range(draws)])
        shifts = (participles - preterits)[chosen].mean(axis=1, keepdims=True)
        for inside, scored in ((True, chosen), (False, np.tile(held, (draws, 1)))):
            found = cosine(preterits[scored] + shifts, participles[scored])
            parts.append(
                pd.DataFrame(
                    {
                        "size": size,
                        "inside": inside,
                        "lexeme": verbs.index[scored.ravel()],
                        "cosine": found.ravel(),
                    }
                )
            )
    return pd.concat(parts).groupby(["size", "inside", "lexeme"], as_index=False).mean()


def parallelism(space: KeyedVectors, verbs: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Each shift's mean cosine with the other verbs' shifts, beside shifts between random words."""
    preterits, participles = ends(space, verbs)
    words = normalize(space.vectors)[
        np.random.default_rng(seed).choice(len(space), (2, len(verbs)), replace=False)
    ]
    parts = []
    for kind, shifts in {
        "preterit to participle": participles - preterits,
        "random word pairs (control)": words[1] - words[0],
    }.items():
        unit = normalize(shifts)
        others = (unit @ unit.sum(axis=0) - 1) / (len(unit) - 1)
        parts.append(pd.DataFrame({"shifts": kind, "lexeme": verbs.index, "cosine": others}))
    return pd.concat(parts)


def best_single_shift(space: KeyedVectors, verbs: pd.DataFrame) -> pd.DataFrame:
    """Ranks under the mean of the test verbs' own shifts: by least squares, none fits them better."""

    def solver(problem: Problem, queries: np.ndarray) -> np.ndarray:
        return exclude(shifted(problem, queries, problem.shifts.mean(axis=0)), problem, queries)

    return solve(space, verbs, verbs, {"best single shift": solver})


def rank_by_reference(
    space: KeyedVectors, verbs: pd.DataFrame, references: pd.DataFrame, random: int | None = None
) -> pd.DataFrame:
    """The participle's rank under each reference's shift alone: verbs by references.

    Given a seed as `random`, each shift keeps its length but takes a random direction: that
    between two random words.
    """
    problem, (queries, targets) = pose(space, references), rows(space, verbs)
    shifts, used = problem.shifts, np.column_stack([problem.sources, problem.targets])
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
    return pd.DataFrame(np.transpose(ranks), verbs.index, references.index.rename("reference"))


def flatten(space: KeyedVectors, verbs: pd.DataFrame) -> list[pd.DataFrame]:
    """The verbs' preterits and participles on the plane where they vary most (PCA).

    A verb is left out if its label would cover that of an earlier one.
    """
    preterits, participles = ends(space, verbs)
    plane = PCA(2, svd_solver="full").fit(np.vstack([preterits, participles]))
    starts, stops = plane.transform(preterits), plane.transform(participles)
    covers = (np.abs(starts[:, None] - starts) < [0.1, 0.035]).all(axis=2)
    clear = ~np.tril(covers, -1).any(axis=1)
    return [pd.DataFrame(points, verbs["preterit"])[clear] for points in (starts, stops)]


def cluster_shifts(
    space: KeyedVectors, verbs: pd.DataFrame, clusters: int, seed: int = 0
) -> pd.DataFrame:
    """Each verb's rank under the mean shift of a cluster of other verbs' shifts.

    Half of the verbs are clustered (k-means) and the other half tested, and then the reverse. A
    tested verb takes the cluster whose mean preterit is nearest to its own.
    """
    parts = []
    for known, tested in ((verbs[::2], verbs[1::2]), (verbs[1::2], verbs[::2])):
        preterits, participles = ends(space, known)
        with threadpool_limits(1):  # k-means would depend on the number of cores
            model = KMeans(clusters, n_init=5, random_state=seed).fit(participles - preterits)
        centres = normalize(pd.DataFrame(preterits).groupby(model.labels_).mean())
        solver = partial(_nearest_shift, centres, model.cluster_centers_)
        parts.append(solve(space, tested, known, {"": solver}))
    return pd.concat(parts).drop(columns="solver").assign(clusters=clusters)


def _nearest_shift(
    centres: np.ndarray, shifts: np.ndarray, problem: Problem, queries: np.ndarray
) -> np.ndarray:
    nearest = (problem.vectors[queries] @ centres.T).argmax(axis=1)
    return exclude(shifted(problem, queries, shifts[nearest]), problem, queries)
