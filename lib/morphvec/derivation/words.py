"""What is known of words apart from the pairs: frequencies, a dictionary and vectors."""

import re
from functools import cache

import numpy as np
import pandas as pd
import wordfreq
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize
from wordfreq.preprocess import preprocess_text

from morphvec.cache import cached, read_once
from morphvec.data.sources import SOURCES
from morphvec.errors import unknown

# After other letters such an accent may tell words apart, as a tone does in Yoruba.
_CYRILLIC_STRESS = re.compile("(?<=[\u0400-\u04ff])[\u0300\u0301]")


def fold(word: str, language: str | None) -> str:
    """A word as wordfreq lists it: *Straße* as *strasse*, and with no Cyrillic stress marks."""
    word = _CYRILLIC_STRESS.sub("", word)
    return preprocess_text(word, language) if language else word.casefold()  # type: ignore[arg-type]


@cache
def frequencies(language: str) -> dict[str, float]:
    """wordfreq's words on the Zipf scale: 3 is once in a million words, and 1 is the rarest."""
    if language not in wordfreq.available_languages():
        raise unknown("language", language, sorted(wordfreq.available_languages()))
    shares = wordfreq.get_frequency_dict(language)
    return dict(zip(shares, (9 + np.log10(list(shares.values()))).tolist(), strict=True))


@read_once
def headwords() -> frozenset[str]:
    """The Unix word list. It has the rare English words that a corpus lacks, and no counts."""
    return frozenset(SOURCES["unix-words"].files()[0].read_text("ascii").split())


@cached("spacy")
def _lower_case_vectors() -> tuple[list[str], dict[str, int], np.ndarray]:
    import spacy

    SOURCES["en_core_web_lg"].require()
    unused = ["tok2vec", "tagger", "parser", "ner"]
    vocab = spacy.load("en_core_web_lg", exclude=unused).vocab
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


def unit_rows(space: KeyedVectors, places: np.ndarray) -> np.ndarray:
    """The unit vectors at some places of a space, and zeros for the place -1."""
    vectors = space.vectors[places]
    lengths = np.linalg.norm(vectors, axis=1).clip(1e-9)
    return vectors * ((places >= 0) / lengths).astype(np.float32)[:, None]


def rows(space: KeyedVectors, words: pd.Series) -> np.ndarray:
    """Each word's unit vector, or zeros if it has none."""
    return unit_rows(space, np.array([space.key_to_index.get(word, -1) for word in words], int))
