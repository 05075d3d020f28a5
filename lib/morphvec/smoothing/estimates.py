"""Estimating a word's vector in three ways: from its relatives, its letters and its contexts."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from morphvec.errors import MorphvecError
from morphvec.smoothing import network
from morphvec.smoothing.contexts import Contexts
from morphvec.smoothing.letters import fit_letters
from morphvec.smoothing.relatives import AFFIXES, PROPOSED, Spellings
from morphvec.smoothing.spaces import Space

_SOUND = 20  # tokens of a word that teaches the network
_TEACHERS = 50_000
_SPELT = 150_000  # words that teach what runs of letters mean
_NOISY = 60  # a word with so many tokens teaches that half as much as a frequent one


class Estimator:
    """What a space teaches of its words' spellings. It has centred unit vectors, commonest first."""

    def __init__(self, space: Space, contexts: Contexts | None) -> None:
        self.space, self.contexts, self.spellings = space, contexts, Spellings(space.counts)
        teachers = space.words[space.counts >= min(_SOUND, space.counts.quantile(0.75))][:_TEACHERS]
        pairs = self.spellings.propose(teachers)
        if len(pairs) < 20:
            raise MorphvecError(
                "Too few of the vectors' words share a stem to learn from. Use vectors with a "
                "larger vocabulary: a few thousand words are enough."
            )
        self.numbers = pairs.columns.difference(["row", "row2", *AFFIXES])
        self.scaler = StandardScaler().fit(pairs[self.numbers].to_numpy(np.float32))
        known = self._gather(teachers, pairs)
        self.network = network.teach(space.vectors, known, space.vectors[: len(teachers)])
        penalties = (1 + _NOISY / space.counts.to_numpy()[:_SPELT]) / 2
        self.letters = fit_letters(space.words[:_SPELT], space.vectors[:_SPELT], penalties, 2)

    def _gather(self, words: pd.Index, pairs: pd.DataFrame) -> network.Evidence:
        places = pairs["row"], pairs.groupby("row").cumcount()
        relatives = np.full((len(words), PROPOSED), -1)
        relatives[places] = pairs["row2"]
        likeness = np.zeros((*relatives.shape, len(self.numbers)), np.float32)
        numbers = pairs[self.numbers].to_numpy(np.float32)
        likeness[places] = (numbers - self.scaler.mean_) / self.scaler.scale_
        affixes = np.zeros((*relatives.shape, len(AFFIXES)), np.int32)
        affixes[places] = (pairs[AFFIXES] + np.arange(len(AFFIXES))) % network.AFFIX_SLOTS
        return network.Evidence(relatives, likeness, affixes)

    def estimate(self, words: pd.Index) -> tuple[np.ndarray, pd.DataFrame]:
        """Each word's estimate, which is 0 with no relative or context, and its weighted relatives.

        Each of the three ways gives a shorter vector the less sure it is, so they are simply added.
        """
        known = self._gather(words, self.spellings.propose(words))
        batches = np.array_split(np.arange(len(words)), 1 + len(words) // 256)
        outputs = [self.network(known.take(rows)) for rows in batches]
        estimates, weights = map(np.vstack, zip(*outputs, strict=True))
        estimates += self.letters(words)
        estimates[known.relatives[:, 0] < 0] = 0
        if self.contexts:
            estimates += self.contexts.estimate(words)
        rows, slots = np.nonzero(known.relatives >= 0)
        relatives = self.space.words[known.relatives[rows, slots]]
        leant_on = {"word": words[rows], "relative": relatives, "weight": weights[rows, slots]}
        heaviest_first = np.lexsort([-weights[rows, slots], rows])
        return estimates / 2, pd.DataFrame(leant_on).iloc[heaviest_first]
