"""What is known of English words apart from the pairs: their frequencies and their vectors."""

from functools import cache

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize

from morphvec.cache import cached
from morphvec.data.sources import SOURCES
from morphvec.errors import unknown


@cache
def frequencies(language: str | None = "en") -> dict[str, float]:
    """wordfreq's words on the Zipf scale: 3 is once in a million words, and 1 is the rarest."""
    import wordfreq

    if language not in wordfreq.available_languages():
        raise unknown("language", language, sorted(wordfreq.available_languages()))
    shares = wordfreq.get_frequency_dict(language)
    return dict(zip(shares, (9 + np.log10(list(shares.values()))).tolist(), strict=True))


@cached(1, "spacy")
def _lower_case_vectors() -> tuple[list[str], dict[str, int], np.ndarray]:
    import spacy

    SOURCES["en_core_web_lg"].require()
    vocab = spacy.load(
        SOURCES["en_core_web_lg"].name, exclude=["tok2vec", "tagger", "parser", "ner"]
    ).vocab
    old = pd.Series({vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()})
    old = old[old.index.str.fullmatch("[a-z][a-z-]*")]
    places, kept = pd.factorize(old.to_numpy())
    index = dict(zip(old.index.tolist(), places.tolist(), strict=True))
    return old.drop_duplicates().index.tolist(), index, normalize(vocab.vectors.data[kept])


@cache
def english_vectors() -> KeyedVectors:
    """The unit vectors of `en_core_web_lg`'s lower-case words, commonest first.

    In that model the rarest words borrow a neighbour's vector. They can be looked up here too, but
    only a vector's first word is listed, and can be an answer.
    """
    space = KeyedVectors(300)
    space.index_to_key, space.key_to_index, space.vectors = _lower_case_vectors()
    return space


def rows(space: KeyedVectors, words: pd.Series) -> np.ndarray:
    """Each word's unit vector, or zeros if it has none."""
    places = np.array([space.key_to_index.get(word, -1) for word in words.tolist()], int)
    found = space.vectors[places]
    return found * ((places >= 0) / np.linalg.norm(found, axis=1).clip(1e-9)).astype("f")[:, None]
