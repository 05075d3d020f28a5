"""Gathering what is known of a word apart from its own vector, and estimating one from that."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import StandardScaler

from morphvec.errors import MorphvecError
from morphvec.smoothing import network
from morphvec.smoothing.contexts import MOST, Contexts
from morphvec.smoothing.relatives import AFFIXES, PROPOSED, Spellings
from morphvec.smoothing.spaces import Space

_SOUND = 20  # tokens of a word that teaches
_TEACHERS = 50_000
_THINNED = [0, 1, 2, 4, 8, 16, MOST]  # tokens that a teacher is left with, to be like a rare word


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
        self.letters = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(2, 5), max_features=10_000, dtype=np.float32
        ).fit(teachers)
        # A vector was made from its word's contexts, so most of those must stay hidden.
        few = space.counts[teachers].to_numpy(int) // 8
        most = np.minimum(np.random.default_rng(0).choice(_THINNED, len(teachers)), few)
        known = self._gather(teachers, pairs, most)
        self.network = network.teach(space.vectors, known, space.vectors[: len(teachers)])

    def _gather(self, words: pd.Index, pairs: pd.DataFrame, most: np.ndarray) -> network.Evidence:
        places = pairs["row"], pairs.groupby("row").cumcount()
        relatives = np.full((len(words), PROPOSED), -1)
        relatives[places] = pairs["row2"]
        likeness = np.zeros((*relatives.shape, len(self.numbers)), np.float32)
        numbers = pairs[self.numbers].to_numpy(np.float32)
        likeness[places] = (numbers - self.scaler.mean_) / self.scaler.scale_
        affixes = np.zeros((*relatives.shape, len(AFFIXES)), np.int32)
        affixes[places] = (pairs[AFFIXES] + np.arange(len(AFFIXES))) % network.AFFIX_SLOTS
        around = np.zeros((len(words), self.space.vectors.shape[1]), np.float32), 0 * most
        if self.contexts:
            around = self.contexts.around(words, most)
        letters = self.letters.transform(words)
        return network.Evidence(relatives, likeness, affixes, letters, *around)

    def estimate(self, words: pd.Index) -> tuple[np.ndarray, pd.DataFrame]:
        """Each word's estimate, which is 0 with no relative or context, and its weighted relatives."""
        known = self._gather(words, self.spellings.propose(words), np.full(len(words), MOST))
        batches = np.array_split(np.arange(len(words)), 1 + len(words) // 256)
        outputs = [self.network(known.take(rows)) for rows in batches]
        estimates, weights = map(np.vstack, zip(*outputs, strict=True))
        estimates[(known.relatives[:, 0] < 0) & (known.tokens == 0)] = 0
        rows, slots = np.nonzero(known.relatives >= 0)
        relatives = self.space.words[known.relatives[rows, slots]]
        leant_on = {"word": words[rows], "relative": relatives, "weight": weights[rows, slots]}
        heaviest_first = np.lexsort([-weights[rows, slots], rows])
        return estimates, pd.DataFrame(leant_on).iloc[heaviest_first]
