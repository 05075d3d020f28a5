"""The words around a word's few tokens, from which *à la carte* (Khodak et al. 2018) starts."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space

MOST = 32  # tokens of a word that are looked at
_WINDOW = 10  # words on either side
_FREQUENT = 1e-4  # a word with this share of the text counts half as a context


class Contexts:
    """A text, ready to be asked about words. `forms` is categorical, and spelt as `space` is."""

    def __init__(self, space: Space, forms: pd.Series, sentences: np.ndarray) -> None:
        self.forms, self.codes = forms.cat.categories, forms.cat.codes.to_numpy()
        self.sentences = sentences
        shares = np.bincount(self.codes, minlength=len(self.forms)) / len(forms)
        weights = (_FREQUENT / (_FREQUENT + shares)).astype(np.float32)
        self.vectors = space.pick(self.forms) @ space.vectors * weights[:, None]
        places = np.random.default_rng(0).permutation(len(forms))
        turns = pd.Series(places).groupby(self.codes[places]).cumcount().to_numpy()
        self.places, self.turns = places[turns < MOST], turns[turns < MOST]

    def around(self, words: pd.Index, most: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The direction of the words around up to `most` tokens of each word, and those tokens."""
        rows = words.get_indexer(self.forms)[self.codes[self.places]]
        used = (rows >= 0) & (self.turns < most[rows])
        rows, places = rows[used], self.places[used, None]
        near = places + np.r_[-_WINDOW:0, 1 : _WINDOW + 1]
        counted = (near >= 0) & (near < len(self.codes))
        near = near.clip(0, len(self.codes) - 1)
        neighbours = self.codes[near]
        counted &= self.sentences[near] == self.sentences[places]
        counted &= neighbours != self.codes[places]  # a word is not its own context
        counted &= self.vectors.any(axis=1)[neighbours]
        met = np.ones(counted.sum(), np.float32), (rows[counted.nonzero()[0]], neighbours[counted])
        sums = sparse.coo_array(met, (len(words), len(self.forms))) @ self.vectors
        return normalize(sums), np.bincount(rows[counted.any(axis=1)], minlength=len(words))
