"""A table of paradigms, rearranged by form."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

# Two readings lie outside the table: any other word of that spelling, and a word known as a noun.
OTHER, NOUN, FIRST_CELL = 0, 1, 2


def shares(weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each weight's share of its group's total."""
    return weights / np.bincount(groups, weights)[groups]


class Lexicon(NamedTuple):
    """The readings of every form: first as another word, and then one for each of its cells.

    Forms and cells are numbered. The form after the last stands for all that are not listed.
    """

    forms: pd.Index
    cells: pd.Index
    lexemes: pd.Index
    form: np.ndarray  # of each reading, in rising order
    cell: np.ndarray  # of each reading
    entries: np.ndarray  # the table in numbers: a row of lexemes, and a row of their readings

    @classmethod
    def of(cls, table: pd.DataFrame, nouns: Iterable[str] = ()) -> "Lexicon":
        """From a table that is spelt as the text is folded, and the spellings of known nouns."""
        spellings = pd.concat([table["form"], pd.Series(list(nouns), dtype="str")])
        form, forms = pd.factorize(spellings)
        cell, cells = pd.factorize(table["cell"], sort=True)
        lexeme, lexemes = pd.factorize(table["lexeme"])
        width = FIRST_CELL + len(cells)
        listed = form * width + np.append(cell + FIRST_CELL, np.full(len(form) - len(cell), NOUN))
        readings = np.union1d(listed, np.arange(len(forms) + 1) * width + OTHER)
        entries = np.array([lexeme, readings.searchsorted(listed[: len(table)])])
        names = pd.Index([None] * FIRST_CELL + cells.tolist(), dtype="str")
        return cls(forms, names, lexemes, *np.divmod(readings, width), entries)

    def look_up(self, words: pd.Series) -> np.ndarray:
        """The number of the form of each token, given as `Corpus.folded` gives them."""
        numbers = self.forms.get_indexer(words.cat.categories) % (len(self.forms) + 1)
        return numbers.astype(np.int32)[words.cat.codes.to_numpy()]

    def number(self, cells: Iterable[str]) -> np.ndarray:
        """The number of each of the table's cells."""
        return self.cells[FIRST_CELL:].get_indexer(pd.Index(cells)) + FIRST_CELL

    def cell_counts(self) -> np.ndarray:
        """For each form, the number of the table's cells that it fills."""
        return np.bincount(self.form, self.cell >= FIRST_CELL)

    def readings(self, forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every reading of every one of `forms`: its place among them, and the reading."""
        sizes = np.bincount(self.form)
        firsts = sizes.cumsum() - sizes
        places = np.repeat(np.arange(len(forms)), sizes[forms])
        ranks = np.arange(len(places)) - (sizes[forms].cumsum() - sizes[forms])[places]
        return places, firsts[forms][places] + ranks
