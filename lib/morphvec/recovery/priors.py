"""A form's prior: how its tokens divide among the cells, before any context is read."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from morphvec.recovery import settings
from morphvec.recovery.endings import Endings
from morphvec.recovery.forms import NO_CELL, among, cells_of, is_spelt, rows_of
from morphvec.recovery.frequencies import Frequencies
from morphvec.recovery.regression import normalised


def _listed_share(listing: Endings, words: pd.Index) -> np.ndarray:
    """For each word, the share that the table lists of the text's words that end like it."""

    shares = listing.shares(words, settings.LISTING_BACKOFF).toarray()[:, 1]
    return shares.clip(settings.NEGLIGIBLE, 1 - settings.NEGLIGIBLE)


class Priors(NamedTuple):
    """What a table and the counts of one text say of any form.

    A listed form goes by its rows of the table, and any other by its ending. Either may be a word
    with no cell.
    """

    cells: pd.Index
    frequencies: Frequencies
    homographs: pd.Series  # for listed forms, the odds of no cell
    endings: Endings  # of the table's forms, by cell
    listing: Endings  # of the text's words, by whether the table lists them
    complete: float  # the share that it lists, of the words that it could list
    rates: pd.Series  # each word's share of the text

    @classmethod
    def estimate(cls, table: pd.DataFrame, counts: pd.Series) -> "Priors":
        """From a table, and the `counts` of a text's forms."""
        labels = table["cell"].unique()
        cells = cells_of(labels)
        frequencies = Frequencies.estimate(table, cells, counts)
        # Dutch *niet* ("not") is frequent, while no other form of *nieten* ("to staple") occurs.
        # A table that lists the words with no cell needs no such guess.
        homographs = settings.HOMOGRAPH * frequencies.excess.clip(1) * (NO_CELL not in labels)

        words = counts.index[is_spelt(counts.index)]
        listed = among(words, rows_of(table, words)["form"])
        listing = Endings.of_forms(words, listed.astype(int), 2)
        # The words that end as listed ones do show how complete it is (Elkan and Noto 2008).
        complete = _listed_share(listing, words[listed]).mean()
        endings = Endings.of_table(table, cells)
        return cls(
            cells, frequencies, homographs, endings, listing, complete, counts / counts.sum()
        )

    def of(self, forms: pd.Index, table: pd.DataFrame) -> csr_array:
        """The prior of each of some distinct forms, with a column for each cell."""
        shape = len(forms), len(self.cells)
        rows = rows_of(table, forms)
        places = forms.get_indexer(rows["form"]), self.cells.get_indexer(rows["cell"])
        from_table = csr_array((self.frequencies.expected(rows), places), shape)

        unlisted = np.flatnonzero(~among(forms, rows["form"]) & is_spelt(forms))
        guesses = self.endings.shares(forms[unlisted], settings.BACKOFF)
        guesses = (guesses * self.frequencies.cells.to_numpy()).tocoo()
        from_ending = csr_array((guesses.data, (unlisted[guesses.row], guesses.col)), shape)

        odds = self.homographs.reindex(forms, fill_value=settings.HOMOGRAPH).to_numpy(copy=True)
        odds[unlisted] = self._odds_of_no_cell(forms[unlisted])
        no_cell = csr_array(odds[:, None])
        no_cell.resize(shape)
        return normalised(normalised(from_table + from_ending) + no_cell)

    def _odds_of_no_cell(self, unlisted: pd.Index) -> np.ndarray:
        """High for a word that ends as few listed words do, and for a short and frequent one."""
        listed = _listed_share(self.listing, unlisted)
        could_be_listed = listed / (1 - listed) * (1 - self.complete) / self.complete
        by_ending = (1 / could_be_listed - 1).clip(5 * settings.HOMOGRAPH)
        shortness = 2.0 ** (5 - unlisted.str.len().to_numpy())
        rates = self.rates.reindex(unlisted, fill_value=0).to_numpy()
        return by_ending + settings.FUNCTION_WORD * rates * shortness
