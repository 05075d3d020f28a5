"""The paper's method: three ways to compare two families, and two triggers for doing so."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space, covered, dots, number

SCHEMES = ["avgSim", "maxSim", "centSim"]


def members(space: Space, words: pd.Index, families: pd.DataFrame) -> pd.DataFrame:
    """Each `word` with each `member` of its families, itself included, that has a vector."""
    kin = families[families["word"].isin(words)].merge(families.rename(columns={"word": "member"}))
    selves = pd.DataFrame({"word": words, "member": words})
    kin = pd.concat([selves, kin[["word", "member"]]]).drop_duplicates()
    has_contexts = abs(space.pick(kin["member"]) @ space.vectors).sum(axis=1) > 0
    return kin[has_contexts].reset_index(drop=True)


def centres(space: Space, kin: pd.DataFrame, pairs: pd.DataFrame) -> np.ndarray:
    """centSim for each pair, where `kin` gives each `word` its `member`s, each with a `weight`."""
    words, left, right = number(pairs)
    kin = kin[kin["word"].isin(words)]
    places = (words.get_indexer(kin["word"]), np.arange(len(kin)))
    weights = sparse.csr_array((kin["weight"].to_numpy(np.float32), places), (len(words), len(kin)))
    centroids = normalize(weights @ space.pick(kin["member"]) @ space.vectors)
    return covered(dots(centroids, left, right))


def grid(space: Space, families: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each pair's similarity unsmoothed, and under each trigger and scheme. Missing: uncovered."""
    words, _, _ = number(pairs)
    kin = members(space, words, families)

    # Every member of the first word's family, against every member of the second's.
    across = pairs[["word1", "word2"]].reset_index(drop=True).reset_index(names="pair")
    for side in ("word1", "word2"):
        across = across.merge(kin, left_on=side, right_on="word")
        across = across.drop(columns=[side, "word"]).rename(columns={"member": side})
    cosines = pd.Series(space.similarity(across)).fillna(0).groupby(across["pair"])

    smoothed = {
        "avgSim": covered(cosines.mean().reindex(range(len(pairs)))),
        "maxSim": covered(cosines.max().reindex(range(len(pairs)))),
        "centSim": centres(space, kin.assign(weight=1), pairs),
    }
    plain = space.similarity(pairs)
    always = {f"{name}, always": smoothed[name] for name in SCHEMES}
    if_0 = {f"{name}, if 0": np.where(np.isnan(plain), smoothed[name], plain) for name in SCHEMES}
    return pd.DataFrame({"unsmoothed": plain} | always | if_0, pairs.index)
