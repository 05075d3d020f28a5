"""Twins: cells that nothing in a text tells apart, as Dutch's infinitive and present plural."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from morphvec.data.cells import features
from morphvec.data.corpus import Corpus
from morphvec.recovery.forms import count_forms, rows_of
from morphvec.recovery.frequencies import Frequencies, shares

_STRAY = 2  # so many tokens show nothing
_LEAST = 0.005  # the share of its tokens in which a cell must be shown apart from another


def find_twins(corpus: Corpus, table: pd.DataFrame, frequencies: Frequencies) -> pd.DataFrame:
    """Each `cell` and its rarer `twin`, with the `tokens` of the forms that fill both.

    Two cells are no twins if a part of their difference shows in another pair: French *mangerai*
    and *mangeras* show 1 against 2, which serves for the two cells of *mangerais*.
    """
    counts = count_forms(corpus.folded())
    rows = rows_of(table, counts.index)
    form = counts.index.get_indexer(rows["form"])
    cell, cells = pd.factorize(rows["cell"], sort=True)
    tokens = counts.to_numpy()[form]
    shape = len(counts), len(cells)
    expected = csr_array((shares(frequencies.expected(rows), form) * tokens, (form, cell)), shape)
    fills = csr_array((np.ones(len(form)), (form, cell)), shape).sign()
    totals = expected.sum(axis=0)
    together = (expected.T @ fills).toarray()  # a cell's tokens whose form also fills another
    apart = totals[:, None] - together - _STRAY > _LEAST * totals[:, None]

    numbers = {features(label): number for number, label in enumerate(cells)}

    def shows(one: str, other: str) -> bool:
        """Whether some two cells that differ in just these features are shown apart."""
        pairs = (
            (n, numbers.get(own - {one} | {other})) for own, n in numbers.items() if one in own
        )
        return any(
            second is not None and apart[first, second] & apart[second, first]
            for first, second in pairs
        )

    shared = (fills.T @ (fills * counts.to_numpy()[:, None])).toarray()
    found = []
    for first, second in np.argwhere(np.triu((shared > 0) & ~apart & ~apart.T, 1)):
        if totals[second] > totals[first]:
            first, second = second, first
        ours = features(cells[first])
        theirs = features(cells[second])
        if not any(shows(*pair) for pair in product(ours - theirs, theirs - ours)):
            found.append((cells[first], cells[second], int(shared[first, second])))
    twins = pd.DataFrame(found, columns=["cell", "twin", "tokens"])
    return twins.sort_values("tokens", ascending=False, kind="stable", ignore_index=True)
