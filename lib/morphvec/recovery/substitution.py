"""The substitution test: would *ate* or *eaten* fit in the place of *walked*?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import unambiguous
from morphvec.vectors.contextual import Encoder

_FEWEST = 3  # references that make a vote


def references(table: pd.DataFrame, cells: Sequence[str], encoder: Encoder) -> pd.DataFrame:
    """The lexemes that have, for each of `cells`, an unambiguous form that is one piece."""
    single = unambiguous(table).drop_duplicates(["lexeme", "cell"])
    forms = single.pivot(index="lexeme", columns="cell", values="form")
    forms = forms.reindex(columns=cells).dropna()
    known = encoder.knows(forms.to_numpy().ravel().tolist())
    return forms[np.reshape(known, forms.shape).all(axis=1)]


def vote(corpus: Corpus, table: pd.DataFrame, options: pd.DataFrame, encoder: Encoder) -> pd.Series:
    """For each token and cell of `options`, the mean log-probability of its references' forms."""
    votes = pd.Series(0.0, options.index)
    patterns = options["token"].map(options.groupby("token")["cell"].agg(frozenset))
    for pattern, asked in options.groupby(patterns, sort=False):
        voters = references(table, sorted(pattern), encoder)
        if len(voters) >= _FEWEST:
            row, tokens = pd.factorize(asked["token"])
            scores = encoder.slot_scores(corpus, tokens.to_numpy(), voters.to_numpy().ravel())
            means = scores.reshape(len(tokens), *voters.shape).mean(axis=1)
            votes[asked.index] = means[row, voters.columns.get_indexer(asked["cell"])]
    return votes
