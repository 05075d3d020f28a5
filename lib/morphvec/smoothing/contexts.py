"""A word's vector from the words around its tokens: *à la carte* (Khodak et al. 2018)."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from morphvec.smoothing.spaces import Space, tally

_MOST = 50  # tokens of a word that are looked at
_WINDOW = 5  # words on either side
_FREQUENT = 1e-3  # a word with this share of the text counts half as a context
_TEACHERS = 20_000
_HALF_SURE = 2  # the tokens at which an estimate has half its full length


class Contexts:
    """A text, ready to be asked about words. `forms` is categorical, and spelt as `space` is."""

    def __init__(self, space: Space, forms: pd.Series, sentences: np.ndarray) -> None:
        self.forms = forms.cat.categories
        self.codes = forms.cat.codes.to_numpy()
        self.sentences = sentences
        counts = np.bincount(self.codes, minlength=len(self.forms))
        weights = (_FREQUENT / (_FREQUENT + counts / len(forms))).astype(np.float32)
        self.vectors = space.pick(self.forms) @ space.vectors * weights[:, None]

        # Of a frequent word, only a random sample of tokens is looked at.
        places = np.random.default_rng(0).permutation(len(forms))
        turns = pd.Series(places).groupby(self.codes[places]).cumcount().to_numpy()
        self.places = np.sort(places[turns < _MOST])

        # Frequent words show how a word's vector differs from the sum of its neighbours'. The
        # ridge keeps that correction near 0 where a short text has few of them.
        teachers = space.words[space.words.isin(self.forms[counts >= _MOST])][:_TEACHERS]
        sums, _ = self.around(teachers)
        clues = _with_ones(sums)
        misses = space.pick(teachers) @ space.vectors - sums
        ridge = np.eye(clues.shape[1], dtype=np.float32)
        self.correction = np.linalg.solve(clues.T @ clues + ridge, clues.T @ misses)

    def around(self, words: pd.Index) -> tuple[np.ndarray, np.ndarray]:
        """The direction of the words around each word's tokens, and the tokens that had any."""
        rows = words.get_indexer(self.forms)[self.codes[self.places]]
        places = self.places[rows >= 0, None]
        rows = rows[rows >= 0]

        # A row for each token of these words, and a column for each place in its window.
        near = places + np.r_[-_WINDOW:0, 1 : _WINDOW + 1]
        counted = (near >= 0) & (near < len(self.codes))
        near = near.clip(0, len(self.codes) - 1)
        neighbours = self.codes[near]
        counted &= self.sentences[near] == self.sentences[places]
        counted &= neighbours != self.codes[places]  # a word is not its own context
        counted &= self.vectors.any(axis=1)[neighbours]

        token_rows, _ = counted.nonzero()
        met = tally(rows[token_rows], neighbours[counted], (len(words), len(self.forms)))
        sums = met @ self.vectors
        directions = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12)
        return directions, np.bincount(rows[counted.any(axis=1)], minlength=len(words))

    def estimate(self, words: pd.Index) -> np.ndarray:
        """Each word's estimate, whose length grows with its tokens from 0 towards 1."""
        sums, tokens = self.around(words)
        corrected = normalize(sums + _with_ones(sums) @ self.correction)
        return corrected * (tokens / (tokens + _HALF_SURE))[:, None]


def _with_ones(rows: np.ndarray) -> np.ndarray:
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=1)
