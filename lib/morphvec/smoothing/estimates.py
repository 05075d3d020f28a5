"""Estimating a word's vector in three ways: from its relatives, its letters and its contexts."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from morphvec.cache import cached
from morphvec.errors import MorphvecError
from morphvec.smoothing import network
from morphvec.smoothing.contexts import Contexts
from morphvec.smoothing.letters import Letters, fit_letters
from morphvec.smoothing.relatives import AFFIXES, PROPOSED, Spellings, index_spellings
from morphvec.smoothing.spaces import Space
from morphvec.vectors.repeatable import repeatable

_SOUND = 20  # tokens of a word that teaches the network
_TEACHERS = 50_000
_SPELT = 150_000  # words that teach what runs of letters mean
_NOISY = 60  # a word with so many tokens teaches that half as much as a frequent one
_BATCH = 256  # words that the network sees at once


def _likeness(pairs: pd.DataFrame) -> np.ndarray:
    """The numbers that describe the two spellings of each pair."""
    return pairs[pairs.columns.difference(["row", "row2", *AFFIXES])].to_numpy(np.float32)


def _evidence(words: pd.Index, pairs: pd.DataFrame, scaler: StandardScaler) -> network.Evidence:
    """The proposed pairs, laid out with a row for each word and a column for each relative."""
    places = (pairs["row"], pairs.groupby("row").cumcount())
    relatives = np.full((len(words), PROPOSED), -1)
    relatives[places] = pairs["row2"]
    likeness = np.zeros((*relatives.shape, scaler.n_features_in_), np.float32)
    likeness[places] = (_likeness(pairs) - scaler.mean_) / scaler.scale_
    affixes = np.zeros((*relatives.shape, len(AFFIXES)), np.int32)
    affixes[places] = (pairs[AFFIXES] + np.arange(len(AFFIXES))) % network.AFFIX_SLOTS
    return network.Evidence(relatives, likeness, affixes)


@cached("torch", "scikit-learn", "pandas")
def learn_to_smooth(space: Space) -> dict[str, Any]:
    """What a space teaches of its words' spellings, in the parts that an `Estimator` is made of."""
    spellings = index_spellings(space.counts)
    sound = space.counts >= min(_SOUND, space.counts.quantile(0.75))
    teachers = space.words[sound][:_TEACHERS]
    pairs = spellings.propose(teachers)
    if len(pairs) < 20:
        raise MorphvecError(
            "Too few of the vectors' words share a stem to learn from. Use vectors with a "
            "larger vocabulary: a few thousand words are enough."
        )
    scaler = StandardScaler().fit(_likeness(pairs))
    evidence = _evidence(teachers, pairs, scaler)
    penalties = (1 + _NOISY / space.counts.to_numpy()[:_SPELT]) / 2
    with repeatable(), threadpool_limits(1):
        weights = network.teach(space.vectors, evidence, space.vectors[: len(teachers)])
        letters = fit_letters(space.words[:_SPELT], space.vectors[:_SPELT], penalties, sharers=2)
    return {
        "spellings": vars(spellings),
        "scaler": scaler,
        "network": weights,
        "letters": vars(letters),
    }


class Estimator:
    """The three estimators of a space, which has centred unit vectors, commonest first."""

    def __init__(self, space: Space, contexts: Contexts | None) -> None:
        learnt = learn_to_smooth(space)
        self.space = space
        self.contexts = contexts
        self.spellings = Spellings(**learnt["spellings"])
        self.scaler = learnt["scaler"]
        self.network = network.restore(space.vectors, self.scaler.n_features_in_, learnt["network"])
        self.letters = Letters(**learnt["letters"])

    def estimate(self, words: pd.Index) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
        """Each of the three estimates of these words, and the words' weighted relatives.

        An estimate is shorter the less sure it is. A word with no relative gets none from its
        letters either, since their runs then match by chance alone.
        """
        evidence = _evidence(words, self.spellings.propose(words), self.scaler)
        batches = np.array_split(np.arange(len(words)), 1 + len(words) // _BATCH)
        with repeatable(), threadpool_limits(1):
            outputs = [self.network(evidence.take(rows)) for rows in batches]
            from_relatives, weights = map(np.vstack, zip(*outputs, strict=True))
            from_contexts = np.zeros_like(from_relatives)
            if self.contexts:
                from_contexts[:] = self.contexts.estimate(words)
        has_relative = evidence.relatives[:, :1] >= 0
        estimates = {
            "relatives": from_relatives * has_relative,
            "letters": self.letters(words) * has_relative,
            "contexts": from_contexts,
        }
        return estimates, self._leant_on(words, evidence.relatives, weights)

    def _leant_on(
        self, words: pd.Index, relatives: np.ndarray, weights: np.ndarray
    ) -> pd.DataFrame:
        rows, slots = np.nonzero(relatives >= 0)
        table = pd.DataFrame(
            {
                "word": words[rows],
                "relative": self.space.words[relatives[rows, slots]],
                "weight": weights[rows, slots],
            }
        )
        heaviest_first = np.lexsort([-table["weight"], rows])
        return table.iloc[heaviest_first]
