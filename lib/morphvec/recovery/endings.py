"""What a form's ending says of it, going by the known forms that end in the same way."""

from itertools import batched
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from morphvec.recovery import settings

_MOST_ROWS = 200_000  # of a table. More would only take longer


def endings_of(forms: pd.Series) -> list[pd.Series]:
    """The forms' endings of each length, from none. A form that is too short has none."""
    forms = forms.astype("str")
    sizes = forms.str.len()
    lengths = range(1, settings.LONGEST_ENDING + 1)
    return [forms.str[:0], *(forms.str[-length:].where(sizes >= length) for length in lengths)]


class Endings(NamedTuple):
    """How many known forms with each ending are of each kind."""

    names: pd.Index
    counts: csr_array  # its last row is empty, and stands for every other ending

    @classmethod
    def of_forms(cls, forms: pd.Index, kinds: np.ndarray, width: int) -> "Endings":
        """From some forms and the number of each one's kind, which is under `width`."""
        endings = pd.concat(endings_of(pd.Series(forms))).dropna()
        rows, names = pd.factorize(endings)
        places = rows, kinds[endings.index]
        return cls(names, csr_array((np.ones(len(rows)), places), (len(names) + 1, width)))

    @classmethod
    def of_table(cls, table: pd.DataFrame, cells: pd.Index) -> "Endings":
        """The kinds are the `cells`."""
        rows = table.sample(_MOST_ROWS, random_state=0) if len(table) > _MOST_ROWS else table
        return cls.of_forms(pd.Index(rows["form"]), cells.get_indexer(rows["cell"]), len(cells))

    def shares(self, forms: pd.Index, backoff: float) -> csr_array:
        """For each form, each kind's share among the known forms that end like it.

        The longest ending decides, as far as it is attested: the next shorter one counts as
        `backoff` more forms.
        """
        width = self.counts.shape[1]
        place, distinct = pd.factorize(forms.str[-settings.LONGEST_ENDING :])
        rows = np.array([self.names.get_indexer(each) for each in endings_of(pd.Series(distinct))])
        parts = [csr_array((0, width))]
        for batch in batched(range(len(distinct)), 2_000):
            shares = np.full((len(batch), width), 1 / width)
            for of_one_length in rows[:, batch]:
                shares = self.counts[of_one_length].toarray() + backoff * shares
                shares /= shares.sum(axis=1, keepdims=True)
            kept = shares > settings.NEGLIGIBLE * shares.max(axis=1, keepdims=True)
            parts.append(csr_array(shares * kept))
        return vstack(parts, "csr")[place]
