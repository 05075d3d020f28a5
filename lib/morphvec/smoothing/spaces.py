"""`Space`, and the two kinds of counts that the paper's spaces are made from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from numba import njit
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.cache import cached
from morphvec.errors import MorphvecError, unknown
from morphvec.smoothing.lemmas import Text

type Matrix = sparse.csr_array | np.ndarray

WEIGHTINGS = ["ppmi", "lmi"]


@dataclass(frozen=True, eq=False)
class Space:
    """A row of `vectors` for each word of `counts`."""

    counts: pd.Series
    vectors: Matrix

    @classmethod
    def of(cls, keyed: KeyedVectors) -> "Space":
        """gensim's vectors as a space. Where they have no counts, those are 0."""
        return cls(pd.Series(keyed.expandos.get("count", 0), keyed.index_to_key), keyed.vectors)

    @property
    def words(self) -> pd.Index:
        return self.counts.index

    def pick(self, words: Iterable[str]) -> sparse.csr_array:
        """The matrix that picks these words' rows. An unknown word gets a row of zeros."""
        places = self.words.get_indexer(list(words))
        rows = np.flatnonzero(places >= 0)
        ones = np.ones(len(rows), np.float32)
        return sparse.csr_array((ones, (rows, places[rows])), (len(places), len(self.words)))

    def keyed(self) -> KeyedVectors:
        """A dense space as gensim's vectors, with their counts."""
        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.add_vectors(self.words.tolist(), self.vectors)
        keyed.expandos["count"] = self.counts.to_numpy(copy=True)
        return keyed

    def similarity(self, pairs: pd.DataFrame) -> np.ndarray:
        """The cosine of word1 and word2 in each row. It is missing if 0 or undefined."""
        words, left, right = number(pairs)
        if words.empty:
            return np.zeros(0)
        return covered(dots(normalize(self.pick(words) @ self.vectors), left, right))


def number(pairs: pd.DataFrame) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """The distinct words of some pairs, and the places of each pair's two words among them."""
    places, words = pd.factorize(pd.concat([pairs["word1"], pairs["word2"]]).fillna(""))
    return words, places[: len(pairs)], places[len(pairs) :]


def covered(similarities: np.ndarray | pd.Series) -> np.ndarray:
    """The paper's rule: a similarity of 0 is no answer."""
    return np.where(similarities == 0, np.nan, similarities)


@njit(cache=True)
def _sparse_dots(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    width: int,
    left: np.ndarray,
    right: np.ndarray,
) -> np.ndarray:
    products = np.zeros(len(left))
    spread = np.zeros(width, values.dtype)  # the row `held`, with its zeros written out
    held = 0
    for turn, pair in enumerate(np.argsort(left)):
        if turn == 0 or left[pair] != held:
            for at in range(starts[held], starts[held + 1]):
                spread[columns[at]] = 0
            held = left[pair]
            for at in range(starts[held], starts[held + 1]):
                spread[columns[at]] = values[at]
        total = 0.0
        for at in range(starts[right[pair]], starts[right[pair] + 1]):
            total += values[at] * spread[columns[at]]
        products[pair] = total
    return products


def dots(vectors: Matrix, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of row `left[i]` and row `right[i]`, for each i."""
    if isinstance(vectors, np.ndarray):
        parts = np.array_split(np.arange(len(left)), 1 + len(left) // 10_000)
        return np.concatenate([np.vecdot(vectors[left[at]], vectors[right[at]]) for at in parts])
    sizes = np.diff(vectors.indptr)
    longer = sizes[left] >= sizes[right]  # spread the longer row out, and walk along the shorter
    spread = np.where(longer, left, right)
    walked = np.where(longer, right, left)
    return _sparse_dots(
        vectors.indptr, vectors.indices, vectors.data, vectors.shape[1], spread, walked
    )


def weigh(counts: sparse.csr_array, weighting: str) -> sparse.csr_array:
    """Positive pointwise mutual information ("ppmi"), or that times the count ("lmi")."""
    if weighting not in WEIGHTINGS:
        raise unknown("weighting", weighting, WEIGHTINGS)
    seen = counts.tocoo().astype(float)
    expected = seen.sum(axis=1)[seen.row] * seen.sum(axis=0)[seen.col] / seen.sum()
    information = np.log(seen.data / expected) * (seen.data if weighting == "lmi" else 1)
    seen.data = information.clip(0)
    seen.eliminate_zeros()
    return seen.tocsr().astype(np.float32)


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row meets each column."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def links(text: Text) -> pd.DataFrame:
    """Each dependency between two content words: dependent, relation, head.

    A preposition or a conjunction between them becomes the relation. What hangs from an auxiliary
    or a copula hangs from its main verb or predicate instead.
    """
    tokens = text.corpus.tokens
    if "relation" not in tokens:
        raise MorphvecError(
            f"{text.corpus.name} has no dependencies. Add them with morphvec.parse."
        )
    places = np.arange(len(tokens))
    heads = places + tokens["head"].to_numpy()

    # A main verb or a predicate stands in for its auxiliary.
    main = tokens["relation"].isin(["oc", "pd", "acomp", "attr"]).to_numpy() & (text.ids >= 0)
    main &= (tokens["pos"] == "AUX").to_numpy()[heads]
    standing = places.copy()
    standing[heads[main]] = places[main]

    # A link through a preposition or a conjunction is named after it, and goes on to its head.
    through = tokens["pos"].isin(["ADP", "CCONJ"]).to_numpy()[heads]
    kinds = tokens["relation"].cat
    markers = tokens["lemma"].cat
    marker_codes = len(kinds.categories) + markers.codes.to_numpy(np.int32)[heads]
    relations = np.where(through, marker_codes, kinds.codes)
    heads = standing[np.where(through, heads[heads], heads)]

    kept = (text.ids >= 0) & (text.ids[heads] >= 0) & (heads != places)
    codes, used = pd.factorize(relations[kept])
    named, names = pd.factorize(kinds.categories.append(markers.categories)[used].str.lower())
    return pd.DataFrame(
        {
            "dependent": pd.Categorical.from_codes(text.ids[kept], text.words),
            "relation": pd.Categorical.from_codes(named[codes], names),
            "head": pd.Categorical.from_codes(text.ids[heads[kept]], text.words),
        }
    )


@cached("scipy")
def syntactic_counts(text: Text) -> sparse.csr_array:
    """Contexts are (relation, word). Each link counts for both its ends, in opposite directions."""
    below, relation, above = (part.cat.codes.to_numpy(np.int64) for _, part in links(text).items())
    size = len(text.words)
    contexts = np.concatenate([2 * relation * size + above, (2 * relation + 1) * size + below])
    columns, distinct = pd.factorize(contexts)
    return tally(np.concatenate([below, above]), columns, (size, max(1, len(distinct))))


@cached("scipy")
def window_counts(text: Text, window: int = 5) -> sparse.csr_array:
    """Contexts are the 10,000 commonest lemmas, within `window` content words in the sentence."""
    kept = text.ids >= 0
    ids = text.ids[kept]
    sentence = text.corpus.tokens["sentence"].to_numpy()[kept]
    counts = sparse.csr_array((len(text.words),) * 2, dtype=np.float32)
    for step in range(1, window + 1):
        near = sentence[step:] == sentence[:-step]
        counts += tally(ids[step:][near], ids[:-step][near], counts.shape)
    return (counts + counts.T)[:, :10_000]
