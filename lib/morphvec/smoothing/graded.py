"""Our method: every word leans on its relatives, and the rarer it is, the more."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space


@dataclass(frozen=True)
class Settings:
    """Chosen on Gur65, German WordSim-353 and MEN, with their words made rare."""

    half: float = 20  # the tokens at which a word's own vector counts half
    confirm: float = 0.5  # how far a word's own vector may overrule what spelling led us to expect
    floor: float = 0.05  # a relative that is no closer than this does not count
    power: float = 2  # how much closer relatives are preferred
    strength: float = 2


def lean(space: Space, relatives: pd.DataFrame, settings: Settings = Settings()) -> pd.DataFrame:
    """`relatives` (word, relative, expected), with the cosine that the space shows and a weight."""
    own = _own(space, relatives["word"], settings)
    seen = space.similarity(relatives.rename(columns={"word": "word1", "relative": "word2"}))
    trust = settings.confirm * own * ~np.isnan(seen)
    close = ((1 - trust) * relatives["expected"] + trust * np.nan_to_num(seen)).clip(settings.floor)
    share = (close - settings.floor) ** settings.power
    by_word = share.groupby(relatives["word"])
    sure = close.groupby(relatives["word"]).transform("max")
    weight = (1 - own) * settings.strength * sure * share / by_word.transform("sum").clip(1e-12)
    return relatives.assign(seen=seen, weight=weight)


def _own(space: Space, words: pd.Index | pd.Series, settings: Settings) -> np.ndarray:
    counts = space.counts.reindex(words, fill_value=0).to_numpy()
    return counts / (counts + settings.half)


def smooth(
    space: Space, weights: pd.DataFrame, words: pd.Index, settings: Settings = Settings()
) -> Space:
    """A space of `words`, each the weighted sum of its own unit vector and its relatives'."""
    weights = weights[weights["word"].isin(words)]
    to_word = sparse.csr_array(
        (weights["weight"], (words.get_indexer(weights["word"]), np.arange(len(weights)))),
        (len(words), len(weights)),
    )
    mix = sparse.diags_array(_own(space, words, settings)) @ space.pick(words)
    mix += to_word @ space.pick(weights["relative"])
    used = np.unique(mix.indices)
    vectors = mix[:, used].astype(np.float32) @ normalize(space.vectors[used])
    return Space(space.counts.reindex(words, fill_value=0), vectors)
