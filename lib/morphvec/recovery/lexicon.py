"""A table of paradigms, rearranged by form."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from morphvec.data.corpus import fold
from morphvec.errors import MorphvecError


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Cells are numbered from 1. Number 0 stands for any word that the table does not describe.

    Every form may be such a word, as the noun *thought* is. The last row of `readings` and
    `patterns` is that of a form that the table lacks.
    """

    cells: pd.Index
    forms: pd.Index
    readings: np.ndarray  # for each form: 0, then its cells, then -1s
    patterns: np.ndarray  # for each form, a number that stands for its set of cells
    features: np.ndarray  # for each cell, which features (PST, 3, SG, and its own name) it has
    entries: np.ndarray  # the table in numbers: lexeme, cell, form

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Lexicon":
        columns = table.filter(["lexeme", "cell", "form"])
        if columns.shape[1] < 3 or table.empty or columns.isna().any(axis=None):
            raise MorphvecError("Paradigms need the columns lexeme, cell and form, all filled.")
        spelt = pd.Series(
            [fold(unicodedata.normalize("NFC", form)) for form in table["form"].tolist()]
        )
        form, forms = pd.factorize(spelt, sort=True)
        cell, cells = pd.factorize(table["cell"], sort=True)
        entries = pd.DataFrame(
            {"lexeme": pd.factorize(table["lexeme"], sort=True)[0], "cell": cell + 1, "form": form}
        )
        form, cell = np.divmod(np.unique(form * len(cells) + cell), len(cells))
        place = np.arange(len(form)) - np.searchsorted(form, form)
        readings = np.full((len(forms) + 1, place.max() + 2), -1, np.int32)
        readings[:, 0], readings[form, place + 1] = 0, cell + 1
        names = pd.Series(["", *cells])
        features = (names + ";=" + names.str.replace(";", ".")).str.get_dummies(";")
        patterns = pd.util.hash_pandas_object(pd.DataFrame(readings), index=False).to_numpy()
        return cls(
            pd.Index(names),
            forms,
            readings,
            patterns,
            features.to_numpy(np.float32),
            entries.drop_duplicates().to_numpy().T,
        )

    def look_up(self, forms: pd.Series) -> np.ndarray:
        """The row of each token's form."""
        rows = self.forms.get_indexer([fold(form) for form in forms.cat.categories.tolist()])
        return (rows % len(self.readings)).astype(np.int32)[forms.cat.codes.to_numpy()]

    @property
    def syncretic(self) -> np.ndarray:
        """For each row, whether the form fills several cells."""
        return (self.readings > 0).sum(axis=1) > 1

    def explain(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From the forms' counts alone: each cell's share, and a weight for each reading of each form.

        A form's count is taken to be its lexeme's frequency times its cells' shares (fitted by
        EM). A reading weighs as much as its lexeme: *étaient* is more likely *être* than *étayer*.
        """
        lexeme, cell, form = self.entries
        sizes, shares = np.ones(lexeme.max() + 1), np.ones(len(self.cells))
        for _ in range(30):
            parts = sizes[lexeme] * shares[cell]
            parts *= (counts[:-1] / np.bincount(form, parts))[form]
            sizes, shares = np.bincount(lexeme, parts) + 0.1, np.bincount(cell, parts) + 1
            shares /= shares.sum()
        weights = np.zeros(self.readings.shape, np.float32)
        np.add.at(
            weights, (form, (self.readings[form] == cell[:, None]).argmax(axis=1)), sizes[lexeme]
        )
        weights[-1, 0] = 1
        return shares, weights / weights.max(axis=1, keepdims=True)
