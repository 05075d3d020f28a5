"""The graded mix of a word's own vector with its estimates."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space

HALF = 225  # the tokens at which a word's own vector counts half
WAYS = ("relatives", "letters", "contexts")


def mix(own: np.ndarray, tokens: np.ndarray, estimates: np.ndarray) -> np.ndarray:
    """The more tokens a word has, the more its own unit vector counts."""
    trust = (tokens**0.5 / (tokens**0.5 + HALF**0.5))[:, None]
    return trust * own + (1 - trust) * estimates


@dataclass(frozen=True, eq=False)
class Ingredients:
    """What goes into some words' smoothed vectors. Each array has a row for each word of `tokens`."""

    tokens: pd.Series  # 0 for a word that has no vector
    own: np.ndarray  # unit vectors, as seen from `centre`
    estimates: dict[str, np.ndarray]  # one for each of `WAYS`
    relatives: pd.DataFrame
    centre: np.ndarray  # the mean of the space
    lengths: np.ndarray  # how far from it each word is to lie

    def mixed(self, ways: Iterable[str] = WAYS, scale: float = 0.5) -> Space:
        """The smoothed words, less those of which nothing is known.

        The estimates of these `ways` are added up, and the sum is multiplied by `scale`.
        """
        estimate = scale * np.sum([self.estimates[way] for way in ways], axis=0)
        directions = normalize(mix(self.own, self.tokens.to_numpy(), estimate))
        vectors = (directions * self.lengths[:, None]).astype(np.float32) + self.centre
        known = (self.tokens.to_numpy() > 0) | directions.any(axis=1)
        return Space(self.tokens[known].astype(int), vectors[known])
