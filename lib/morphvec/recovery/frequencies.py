"""How often each lexeme and each cell occur, going by the counts of forms alone."""

from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from morphvec.data.cells import features, part_of_speech
from morphvec.recovery import settings
from morphvec.recovery.forms import among, rows_of

_UNSEEN = 0.1  # tokens, for a lexeme or a form that has none


def shares(weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each weight's share of its group's total."""
    return weights / np.bincount(groups, weights)[groups]


def _totals(weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each weight, its group's total."""
    return np.bincount(groups, weights)[groups]


def _lexeme_names(rows: pd.DataFrame) -> pd.Series:
    """Each row's lexeme with its part of speech, since the noun *state* is not the verb."""
    parts = {cell: f" {part_of_speech(cell)}" for cell in rows["cell"].unique()}
    return rows["lexeme"] + rows["cell"].map(parts).astype("str")


def markedness(cells: pd.Index) -> np.ndarray:
    """Each cell's frequency, as guessed from its features."""
    named = (sorted(features(cell)) for cell in cells)
    return np.array([prod(settings.MARKED.get(name, 1.0) for name in own) for own in named])


class Frequencies(NamedTuple):
    """A row of the table is expected as often as its lexeme occurs, times its cell's share."""

    lexemes: pd.Series  # the tokens of each lexeme that occurs
    cells: pd.Series  # each cell's usual share of a lexeme's tokens
    excess: pd.Series  # each form's tokens, over those that its lexemes' other forms lead to expect

    @classmethod
    def estimate(cls, table: pd.DataFrame, cells: pd.Index, counts: pd.Series) -> "Frequencies":
        """From the `counts` of a text's forms (compare Cotterell et al. 2018).

        A form's tokens are divided among its rows as those are expected, and the lexemes'
        frequencies are added up anew from the parts. So *saw* goes to *see*, since *sawed* is rare.
        """
        rows = table[among(table["lexeme"], rows_of(table, counts.index)["lexeme"])]
        lexeme, lexemes = pd.factorize(_lexeme_names(rows))
        form, forms = pd.factorize(rows["form"])
        cell = cells.get_indexer(rows["cell"])
        tokens = counts.reindex(forms, fill_value=0).to_numpy()

        slot = pd.factorize(lexeme * len(cells) + cell)[0]
        variant = shares(tokens[form] + _UNSEEN, slot)  # *burned* against *burnt*
        guess = markedness(cells)
        due = shares(guess[cell] * variant, lexeme)
        sizes = np.ones(len(lexemes))
        for _ in range(10):
            parts = shares(sizes[lexeme] * due, form) * tokens[form]
            sizes = np.bincount(lexeme, parts, len(lexemes)) + _UNSEEN

        same_form = pd.factorize(lexeme * len(forms) + form)[0]
        other_tokens = sizes[lexeme] - _totals(parts, same_form) + 1
        other_due = (1 - _totals(due, same_form)).clip(settings.NEGLIGIBLE)
        vouched = np.bincount(form, other_tokens * due / other_due, len(forms))

        # One more lexeme, which has all the cells, speaks for those that no lexeme here has.
        usual = np.bincount(cell, due, len(cells)) + guess / guess.sum()
        usual /= np.bincount(cell, variant, len(cells)) + 1
        excess = pd.Series(tokens / (vouched + 1), forms)
        return cls(pd.Series(sizes, lexemes), pd.Series(usual, cells), excess)

    def expected(self, rows: pd.DataFrame) -> np.ndarray:
        """The tokens that are expected of each of some rows of the table."""
        sizes = self.lexemes.reindex(_lexeme_names(rows), fill_value=_UNSEEN)
        return sizes.to_numpy() * self.cells.reindex(rows["cell"]).to_numpy()
