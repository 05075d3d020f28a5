"""Learning from a user's corrections: the same regression, on top of any method's answers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.sparse import csr_array, hstack, vstack

from morphvec.data.cells import agree, match
from morphvec.data.corpus import Corpus
from morphvec.recovery import regression, settings
from morphvec.recovery.contexts import COLUMNS
from morphvec.recovery.endings import endings_of
from morphvec.recovery.forms import NO_CELL
from morphvec.recovery.frequencies import Frequencies
from morphvec.recovery.method import Batch, Method


def _spelling_clues(words: pd.Series) -> np.ndarray:
    """For each distinct form, the columns of its own spelling and of each of its endings."""
    forms = words.cat.categories.to_series()
    views = [" " + forms, *(ending.fillna(" " + forms) for ending in endings_of(forms))]
    return np.array([hash_array(view.to_numpy(object)) % COLUMNS for view in views], np.int64).T


def _inputs(batch: Batch, spelling: np.ndarray) -> csr_array:
    """The token's spelling, the method's own answers, and what the method saw of the context."""
    starts = np.arange(len(spelling) + 1) * spelling.shape[1]
    ones = np.ones(spelling.size, np.float32)
    spelt = csr_array((ones, spelling.ravel(), starts), (len(spelling), COLUMNS))
    answers = csr_array(batch.chances * (batch.chances > settings.NEGLIGIBLE))
    return hstack([spelt, answers, settings.CONTEXT * csr_array(batch.inputs)], "csr", np.float32)


def _before(batch: Batch, width: int) -> np.ndarray:
    """The method's chances, with room for new cells. Nothing is impossible once a user says so."""
    chances = np.pad(batch.chances, [(0, 0), (0, width - batch.chances.shape[1])])
    return chances + np.float32(settings.NEGLIGIBLE / 10)


def _meant(correction: str, cells: pd.Index, language: str) -> list[str]:
    """The cells that a correction allows. A table and a user may mark different features."""
    agreeing = [cell for cell in cells if agree(correction, cell)]
    return agreeing or match(correction, cells, language) or [correction]


class Corrected(NamedTuple):
    """A method, with what corrections have taught of its mistakes."""

    method: Method
    cells: pd.Index  # the method's, and then those that only the user has
    columns: np.ndarray  # the inputs that have weights
    weights: np.ndarray  # a row for each of them, and a column for each cell

    @classmethod
    def learn(cls, method: Method, corpus: Corpus, answers: pd.Series) -> "Corrected":
        """`answers` are the right cells of some tokens of the corpus, indexed by ascending rows."""
        meant = {
            cell: _meant(cell, method.cells[1:], corpus.language)
            for cell in answers.unique()
            if cell != NO_CELL
        } | {NO_CELL: [NO_CELL]}
        cells = method.cells.append(pd.Index(sorted(set().union(*meant.values())))).unique()
        allowed = np.array([cells.isin(meant[cell]) for cell in answers], np.float32)

        words = corpus.folded()
        spelling = _spelling_clues(words)
        batches = list(method.read(corpus, answers.index.to_numpy()))
        codes = words.cat.codes.to_numpy()
        inputs = vstack([_inputs(batch, spelling[codes[batch.places]]) for batch in batches], "csr")
        columns = np.unique(inputs.indices)
        before = np.concatenate([_before(batch, len(cells)) for batch in batches])
        design = regression.design_of(cells, allowed.sum(axis=0))
        # A method that was mostly right has little to learn, and could only be led astray.
        mistakes = 1 - allowed[range(len(allowed)), before.argmax(axis=1)]
        penalty = settings.CORRECTION_PENALTY * ((len(mistakes) + 2) / (mistakes.sum() + 1)) ** 3
        weights = regression.fit(inputs[:, columns], allowed, design, before, penalty)
        return cls(method, cells, columns, weights @ design)

    @property
    def frequencies(self) -> Frequencies:
        return self.method.frequencies

    def read(self, corpus: Corpus, places: np.ndarray) -> Iterator[Batch]:
        words = corpus.folded()
        spelling = _spelling_clues(words)
        codes = words.cat.codes.to_numpy()
        for batch in self.method.read(corpus, places):
            scores = _inputs(batch, spelling[codes[batch.places]])[:, self.columns] @ self.weights
            chances = regression.reweighed(_before(batch, len(self.cells)), scores)
            yield batch._replace(chances=chances)
