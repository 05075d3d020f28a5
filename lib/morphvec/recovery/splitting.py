"""From recovered cells to vectors: one for each cell of a syncretic form."""

from dataclasses import replace

import pandas as pd
from gensim.models import KeyedVectors

from morphvec.data.corpus import Corpus, fold, map_types
from morphvec.data.paradigms.tables import unambiguous
from morphvec.vectors.training import train_vectors


def retag(corpus: Corpus, labels: pd.DataFrame, table: pd.DataFrame) -> Corpus:
    """The corpus with recovered cells in place of its own. An unambiguous form takes the table's."""
    single = unambiguous(table).set_index("form")["cell"].to_dict()
    cells = map_types(corpus.folded(), single.get).astype("str")
    cells = cells.fillna(labels["cell"]).astype("category")
    return replace(corpus, tokens=corpus.tokens.assign(cell=cells), tags=cells)


def split_vectors(
    corpus: Corpus, labels: pd.DataFrame, seed: int = 0, min_count: int = 5
) -> KeyedVectors:
    """Vectors in which a syncretic form has one for each of its cells, such as `walked/V;PST`."""
    forms, cells = corpus.folded(), labels["cell"].dropna()
    keys = forms[cells.index].astype("str") + "/" + cells
    forms = forms.cat.add_categories(sorted({*keys} - {*forms.cat.categories}))
    forms[keys.index] = keys
    marked = replace(corpus, tokens=corpus.tokens.assign(form=forms))
    space = train_vectors(marked, seed=seed, min_count=min_count)
    capitals = {fold(key, corpus.language): key for key in keys.unique()}
    # word2vec's format cannot hold a space, as in the French number *10 000*.
    space.index_to_key = ["_".join(capitals.get(key, key).split()) for key in space.index_to_key]
    space.key_to_index = {key: row for row, key in enumerate(space.index_to_key)}
    return space
