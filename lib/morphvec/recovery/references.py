"""References through an encoder: the forms that fill one cell speak for those that fill several.

No tag is read. In English the references vote: would *ate* or *eaten* fit in the place of *walked*?
With a model that cannot fill a slot, they teach a regression on its vectors instead.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import unambiguous
from morphvec.recovery import regression, settings
from morphvec.recovery.forms import among, rows_of
from morphvec.recovery.frequencies import Frequencies
from morphvec.recovery.learning import QuickLearner
from morphvec.recovery.method import Batch
from morphvec.recovery.regression import reweighed
from morphvec.recovery.shape import patterns
from morphvec.vectors.contextual import Encoder

_FEWEST = 3  # references that make a vote
_MOST_WORDS = 20_000  # whose vectors are learnt from


def references(table: pd.DataFrame, cells: Sequence[str], encoder: Encoder) -> pd.DataFrame:
    """The lexemes that have, for each of `cells`, an unambiguous form that is one piece."""
    single = unambiguous(table).drop_duplicates(["lexeme", "cell"])
    forms = single.pivot(index="lexeme", columns="cell", values="form")
    forms = forms.reindex(columns=cells).dropna()
    known = encoder.knows(forms.to_numpy().ravel().tolist())
    return forms[np.reshape(known, forms.shape).all(axis=1)]


def join(chances: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """The chances of some cells, shared out anew by their votes. Each row keeps its total."""
    totals = chances.sum(axis=1, keepdims=True)
    return totals * reweighed((chances / totals + 1e-4) ** settings.QUICK, settings.VOTE * votes)


class Voting(NamedTuple):
    """The quick learner, with a vote on each syncretic token of which it is not sure."""

    learner: QuickLearner
    table: pd.DataFrame
    encoder: Encoder

    @property
    def cells(self) -> pd.Index:
        return self.learner.cells

    @property
    def frequencies(self) -> Frequencies:
        return self.learner.frequencies

    def read(self, corpus: Corpus, places: np.ndarray) -> Iterator[Batch]:
        words = corpus.folded()
        pattern_of = patterns(self.table, words)
        voters = {
            pattern: references(self.table, pattern, self.encoder)
            for pattern in pattern_of.unique()
            if len(pattern) > 1
        }
        for batch in self.learner.read(corpus, places):
            forms = words.iloc[batch.places].astype("str")
            for pattern, forms_of_voters in voters.items():
                if len(forms_of_voters) >= _FEWEST:
                    shared = pattern_of.index[pattern_of.map(pattern.__eq__)]
                    self._vote(corpus, batch, among(forms, shared), forms_of_voters)
            yield batch

    def _vote(self, corpus: Corpus, batch: Batch, asked: np.ndarray, voters: pd.DataFrame) -> None:
        """Change the chances of the tokens that are `asked` about, where the vote could matter."""
        columns = self.cells.get_indexer(voters.columns)
        runner_up = np.sort(batch.chances[:, columns], axis=1)[:, -2]
        rows = np.flatnonzero(asked & (runner_up > settings.NEGLIGIBLE))
        fits = self.encoder.slot_scores(corpus, batch.places[rows], voters.to_numpy().ravel())
        votes = fits.reshape(len(rows), *voters.shape).mean(axis=1)
        batch.chances[np.ix_(rows, columns)] = join(batch.chances[np.ix_(rows, columns)], votes)


def _blended(vectors: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Standardised vectors, each with a little of its neighbours', which often agree with it."""
    from scipy.ndimage import correlate1d

    standard = (vectors - moments[0]) / moments[1] / np.float32(np.sqrt(vectors.shape[1]))
    return correlate1d(standard, [0.5, 1, 0.3], axis=0, mode="constant")


class ByVectors(NamedTuple):
    """The quick learner, times a regression on the vectors that its answers have taught."""

    learner: QuickLearner
    encoder: Encoder
    moments: np.ndarray  # the vectors' means and deviations
    weights: np.ndarray  # a row for each of their dimensions, and a column for each cell

    @classmethod
    def prepare(cls, learner: QuickLearner, encoder: Encoder, corpus: Corpus) -> "ByVectors":
        text = corpus.sample(_MOST_WORDS) if corpus.words > _MOST_WORDS else corpus
        vectors = np.concatenate([part for _, part in encoder.vectors(text)], dtype=np.float32)
        moments = np.array([vectors.mean(axis=0), vectors.std(axis=0) + 1e-3])
        words = text.folded()
        listed = words.isin(rows_of(learner.table, words.cat.categories)["form"].unique())
        places = np.flatnonzero(listed)
        chances = np.concatenate([batch.chances for batch in learner.read(text, places)])
        base = chances.sum(axis=0) + 1e-3
        design = learner.learnt.design
        inputs = _blended(vectors, moments)[places]
        weights = regression.fit(inputs, chances / base, design, base, penalty=2)
        return cls(learner, encoder, moments, weights @ design)

    @property
    def cells(self) -> pd.Index:
        return self.learner.cells

    @property
    def frequencies(self) -> Frequencies:
        return self.learner.frequencies

    def read(self, corpus: Corpus, places: np.ndarray) -> Iterator[Batch]:
        scores = np.zeros((len(corpus.tokens), len(self.cells)), np.float16)
        for chunk, vectors in self.encoder.vectors(corpus):
            scores[chunk] = _blended(vectors, self.moments) @ self.weights
        for batch in self.learner.read(corpus, places):
            evidence = settings.QUICK * scores[batch.places].astype(np.float32)
            yield batch._replace(chances=reweighed(batch.chances, evidence))
