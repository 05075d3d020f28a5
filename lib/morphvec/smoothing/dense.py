"""Dense spaces of lemmas: our skip-gram, and FastText with the same text, settings and finish."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import FastText
from gensim.models.fasttext import FastTextKeyedVectors
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from morphvec.cache import cached
from morphvec.data.corpus import Corpus
from morphvec.smoothing.lemmas import Text
from morphvec.smoothing.mixing import Ingredients
from morphvec.smoothing.smoother import Smoother
from morphvec.smoothing.spaces import Space
from morphvec.vectors.training import train_vectors

# The best for our own vectors on the development lists. FastText gets the same.
TRAINING: dict[str, Any] = {
    "vector_size": 152,
    "window": 5,
    "min_count": 3,
    "negative": 10,
    "epochs": 10,
}
_THINNED_FROM = 700  # tokens


def settings(text: Text, seed: int) -> dict[str, Any]:
    """gensim thins words by their share of the text, which would leave little of a small one."""
    return TRAINING | {"seed": seed, "sample": min(0.5, _THINNED_FROM / int(text.counts.sum()))}


@threadpool_limits.wrap(1)  # the same sums on any number of cores
def finish(counts: pd.Series, vectors: np.ndarray, trained: int) -> np.ndarray:
    """Unit vectors, less what all words of about the same frequency share, and partly whitened.

    Both are measured on the first `trained` rows, which are the vocabulary, commonest first.
    """
    units = pd.DataFrame(normalize(vectors))
    octaves = np.log2(counts.to_numpy().clip(counts.iloc[trained - 1], 500)).round()
    shared = units[:trained].groupby(octaves[:trained]).mean().reindex(octaves, method="nearest")
    centred = normalize(units.to_numpy() - shared.to_numpy())
    common = centred[: min(trained, 20_000)].astype(float)
    spreads, directions = np.linalg.eigh(common.T @ common)
    whitening = directions * spreads.clip(1e-6 * spreads[-1]) ** -0.25 @ directions.T
    return normalize(centred @ whitening.astype(np.float32))


def skip_gram(text: Text, seed: int = 0) -> Space:
    """A word's vector is the sum of its two, as a word and as a context, finished."""
    passages = text.passages()
    # Each lemma is spelt as its number, so that its capitals survive.
    numbers = passages.tokens["form"].cat.rename_categories(list(map(str, range(len(text.words)))))
    numbered = replace(passages, tokens=passages.tokens.assign(form=numbers))
    trained = train_vectors(numbered, **settings(text, seed))
    counts = text.counts.iloc[np.array(trained.index_to_key, int)]
    return Space(counts, finish(counts, trained.vectors + trained.context_vectors, len(counts)))


@cached("torch")
def smoothing_ingredients(space: Space, words: pd.Index, corpus: Corpus | None) -> dict[str, Any]:
    """The fields of `ingredients`."""
    return vars(Smoother(space.keyed(), words, corpus).ingredients(words))


def ingredients(space: Space, words: pd.Index, corpus: Corpus | None) -> Ingredients:
    """What `smooth` would mix for these words of a `Space`."""
    return Ingredients(**smoothing_ingredients(space, words, corpus))


@cached(1, "gensim")
def train_fasttext(
    words: pd.Index, ids: np.ndarray, bounds: np.ndarray, training: dict[str, Any]
) -> tuple[FastTextKeyedVectors, np.ndarray]:
    """FastText's word and context vectors. The passages are shuffled, as for our skip-gram."""
    spelt = np.array(words.tolist(), object)[ids]
    passages = [spelt[start:end].tolist() for start, end in pairwise(bounds)]
    np.random.default_rng(training["seed"]).shuffle(passages)
    model = FastText(passages, sg=1, workers=1, **training)
    return model.wv, model.syn1neg


def fasttext(text: Text, words: pd.Index, seed: int = 0) -> dict[str, Space]:
    """FastText's vectors for `words`, seen or not, with none, one and both of our further steps."""
    ids = text.ids[text.ids >= 0]
    bounds = text.passages().bounds()
    model, contexts = train_fasttext(text.words, ids, bounds, settings(text, seed))
    unseen = words.difference(model.index_to_key).tolist()
    counts = text.counts.reindex([*model.index_to_key, *unseen], fill_value=0)
    plain = np.vstack([model.vectors, *map(model.get_vector, unseen)])
    summed = plain + np.pad(contexts, ((0, len(unseen)), (0, 0)))
    return {
        "FastText": Space(counts, plain),
        "FastText, whitened": Space(counts, finish(counts, plain, len(model))),
        "FastText, summed and whitened": Space(counts, finish(counts, summed, len(model))),
    }
