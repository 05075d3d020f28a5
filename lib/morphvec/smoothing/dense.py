"""Dense spaces of lemmas: skip-gram, FastText as the rival, and a user's own vectors."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize

from morphvec.cache import cached
from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError
from morphvec.smoothing.lemmas import Text
from morphvec.smoothing.rival import train_fasttext
from morphvec.smoothing.spaces import Space
from morphvec.vectors.training import train_vectors

# Relatedness is a matter of topic, so windows are wide, and reach across sentences.
TRAINING: dict[str, Any] = {"window": 10, "min_count": 3, "sample": 1e-4, "negative": 10}
SENTENCES = 10  # in a passage


def _passages(text: Text) -> Corpus:
    """The content words. Each lemma is spelt as its number, so that its capitals survive."""
    kept = text.ids >= 0
    forms = pd.Categorical.from_codes(text.ids[kept], pd.RangeIndex(len(text.words)).astype(str))
    passage = text.corpus.tokens["sentence"].to_numpy()[kept] // SENTENCES
    tokens = pd.DataFrame({"sentence": passage, "form": forms, "cell": np.nan})
    return Corpus(text.corpus.name, tokens, pd.Series())


def _whitening(vectors: np.ndarray) -> np.ndarray:
    """The map that halves, in powers, the lead of the widest directions of the commonest words."""
    common = vectors[:20_000].astype(float)
    spreads, directions = np.linalg.eigh(common.T @ common)
    return directions * spreads.clip(1e-6 * spreads[-1]) ** -0.25 @ directions.T


def centred(counts: pd.Series, vectors: np.ndarray) -> Space:
    """Unit vectors, less what all words of about the same frequency share, and partly whitened."""
    units = pd.DataFrame(normalize(vectors))
    octaves = np.log2(counts.to_numpy().clip(1, 500)).round()
    rest = normalize(units - units.groupby(octaves).transform("mean"))
    return Space(counts, normalize(rest @ _whitening(rest)).astype(np.float32))


@cached(1, "numpy")
def skip_gram(text: Text, seed: int = 0) -> Space:
    """A word's vector is the sum of its two, as a word and as a context."""
    trained = train_vectors(_passages(text), seed=seed, **TRAINING)
    counts = text.counts.iloc[np.array(trained.index_to_key, int)]
    return centred(counts, trained.vectors + trained.context_vectors)


def fasttext(text: Text, words: pd.Index, seed: int = 0) -> dict[str, Space]:
    """FastText's vectors for `words`, seen or not: as they come, and centred and whitened."""
    bounds, spelt = _passages(text).bounds(), text.words[text.ids[text.ids >= 0]].tolist()
    lines = "\n".join(" ".join(spelt[start:end]) for start, end in pairwise(bounds))
    model = train_fasttext(lines, seed, TRAINING["window"], TRAINING["sample"])
    counts, vectors = text.counts.reindex(words, fill_value=0), normalize(model[words.tolist()])
    known = model.get_normed_vectors()
    rest = (vectors - known.mean(axis=0)) @ _whitening(known - known.mean(axis=0))
    return {"FastText": Space(counts, vectors), "FastText, whitened": Space(counts, rest)}


def from_vectors(text: Text, vectors: KeyedVectors) -> Space:
    """A user's vectors for the text's lemmas, whose counts say how far each is trusted."""
    counts = text.counts[text.words.isin(vectors.index_to_key) & (text.counts > 0)]
    if len(counts) < 100:
        raise MorphvecError(f"The vectors have only {len(counts)} of {text.corpus.name}'s lemmas.")
    return centred(counts, vectors[counts.index.tolist()])
