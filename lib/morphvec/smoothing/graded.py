"""Our method: every word leans on its relatives, and the rarer it is, the more.

The settings were chosen on Gur65, German WordSim-353 and MEN, with their words made rare.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space

HALF = 10  # the tokens at which a word's own vector counts half
_CONFIRM = 0.75  # how far a word's own vector may overrule what spelling led us to expect
_FLOOR = 0.1  # a relative that is no closer than this does not count
_STRENGTH = 3


def _own(space: Space, words: pd.Index | pd.Series) -> np.ndarray:
    counts = space.counts.reindex(words, fill_value=0).to_numpy()
    return counts / (counts + HALF)


def weigh(space: Space, relatives: pd.DataFrame) -> pd.DataFrame:
    """`relatives` (word, relative, expected), with the cosine `seen` in the space and a `weight`.

    The closer relatives take most of a word's weights. Those add up to more if the closest is close.
    """
    words = relatives["word"]
    seen = space.similarity(relatives.rename(columns={"word": "word1", "relative": "word2"}))
    trust = _CONFIRM * _own(space, words) * ~np.isnan(seen)
    close = ((1 - trust) * relatives["expected"] + trust * np.nan_to_num(seen)).clip(_FLOOR)
    share = (close - _FLOOR) ** 2
    share /= share.groupby(words).transform("sum").clip(1e-12)
    weight = _STRENGTH * close.groupby(words).transform("max") * share
    return relatives.assign(seen=seen, weight=weight)


def smooth(space: Space, weights: pd.DataFrame, words: pd.Index) -> Space:
    """A space of `words`, sparse or dense: each mixes its own unit vector with its relatives'."""
    weights, own = weights[weights["word"].isin(words)], _own(space, words)
    places = words.get_indexer(weights["word"]), np.arange(len(weights))
    to_word = sparse.csr_array((weights["weight"], places), (len(words), len(weights)))
    mix = sparse.diags_array(own) @ space.pick(words)
    mix += sparse.diags_array(1 - own) @ to_word @ space.pick(weights["relative"])
    used = np.union1d(mix.indices, [0])
    vectors = mix[:, used].astype(np.float32) @ normalize(space.vectors[used])
    return Space(space.counts.reindex(words, fill_value=0), vectors)
