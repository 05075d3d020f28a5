"""`smooth`: better vectors for rare words, and new ones for unseen words."""

import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from morphvec.cache import progress
from morphvec.data.corpus import Corpus, fold, is_word, map_types
from morphvec.errors import MorphvecError, check_kind
from morphvec.smoothing.contexts import Contexts
from morphvec.smoothing.estimates import Estimator
from morphvec.smoothing.mixing import Ingredients
from morphvec.smoothing.spaces import Space

_RAREST = 100  # the tokens that the last word is taken to have, where vectors come without counts
_LEANT_ON = 300_000  # only so many of the commonest words can be relatives or contexts
_LISTED = 0.02  # the least weight of a relative that is reported
_BATCH = 20_000  # words that are smoothed at once


def _counts(vectors: KeyedVectors) -> pd.Series:
    """The tokens behind each vector that is not zero, commonest first.

    gensim makes up counts for a file that has none: n, n - 1 and so on. Without real ones, the words
    are taken to be in order of frequency, and to follow Zipf's law.
    """
    words = pd.Index(vectors.index_to_key)
    if words.inferred_type != "string" or not words.is_unique:
        raise MorphvecError("vectors must hold some words, each of them a string, and none twice.")
    if not np.isfinite(vectors.vectors).all() or not vectors.vectors.any():
        raise MorphvecError(
            "The vectors are all 0, or hold values that are not numbers. Mend them."
        )
    counts = vectors.expandos.get("count", np.zeros(0))
    missing = len(counts) != len(words) or not counts.any()
    if missing or (np.diff(counts[counts > 0]) == -1).all():
        ranks = np.arange(1, len(words) + 1)
        counts = _RAREST * len(words) / ranks
    counts = pd.Series(np.maximum(counts, 1), words)
    return counts[vectors.vectors.any(axis=1)].sort_values(ascending=False, kind="stable")


def _asked(words: Iterable[str]) -> pd.Index:
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [None]
    if not all(isinstance(word, str) for word in listed):
        raise MorphvecError(f"words must be a list of strings, such as ['dog'], not {words!r:.60}.")
    return pd.Index(listed, dtype="str").unique()


def _forms(corpus: Corpus, held: pd.Index, asked: pd.Index) -> pd.Series:
    """The corpus's words, spelt as they are among the vectors' words or those asked for."""
    known = {*held.tolist(), *asked.tolist()}
    cased = (held != held.str.lower()).mean() > 0.01

    def spell(form: str) -> str | None:
        folded = fold(form, corpus.language)
        as_written = form in known or (cased and folded not in known)
        return (form if as_written else folded) if is_word(form) else None

    forms = map_types(corpus.tokens["form"], spell).dropna()
    if not forms.cat.categories.isin(held).any():
        raise MorphvecError(f"No word of {corpus.name} has a vector. Are the languages the same?")
    return forms


def _rows(vectors: KeyedVectors, words: pd.Index) -> np.ndarray:
    places = [vectors.key_to_index[word] for word in words.tolist()]
    return vectors.vectors[places].astype(np.float32, copy=False)


class Smoother:
    """Some vectors and a corpus, ready to be asked about `words`, which are as for `smooth`."""

    def __init__(
        self, vectors: KeyedVectors, words: Iterable[str] | None, corpus: Corpus | None
    ) -> None:
        self.vectors = vectors
        self.counts = _counts(vectors)
        self.words = self.counts.index if words is None else _asked(words)

        common = _rows(vectors, self.counts.index[:_LEANT_ON])
        self.centre = common.mean(axis=0)
        centred = common - self.centre
        self.usual_length = np.median(np.linalg.norm(centred, axis=1))
        space = Space(self.counts[:_LEANT_ON], normalize(centred))

        contexts = None
        if corpus is not None:
            forms = _forms(corpus, self.counts.index, self.words)
            sentences = corpus.tokens["sentence"][forms.index].to_numpy()
            with threadpool_limits(1):
                contexts = Contexts(space, forms, sentences)
            if words is None:
                self.words = self.words.append(contexts.forms).unique()
        self.estimator = Estimator(space, contexts)

    def ingredients(self, words: pd.Index) -> Ingredients:
        """These words' own vectors and their estimates."""
        tokens = self.counts.reindex(words, fill_value=0)
        seen = tokens.to_numpy() > 0
        own = np.zeros((len(words), len(self.centre)), np.float32)
        own[seen] = _rows(self.vectors, words[seen]) - self.centre
        lengths = np.where(seen, np.linalg.norm(own, axis=1), self.usual_length)
        estimates, relatives = self.estimator.estimate(words)
        relatives = relatives[relatives["weight"] >= _LISTED]
        return Ingredients(tokens, normalize(own), estimates, relatives, self.centre, lengths)


def smooth(
    vectors: KeyedVectors, words: Iterable[str] | None = None, corpus: Corpus | None = None
) -> KeyedVectors:
    """Give rare words better vectors, and unseen words new ones, from their relatives.

    What affixes and compounds do is learnt from `vectors` themselves, in any language. That takes
    about a minute for a large space. It is cached, so later calls with those vectors are quick.

    Parameters
    ----------
    vectors
        Any of gensim's `KeyedVectors`. They are not changed. If they have no counts, their words
        should be in order of frequency, as in most published files.
    words
        The words to return, seen or not. The default is all those of `vectors` and of `corpus`.
    corpus
        Text from `read_corpus`, in which a word's contexts are further evidence.

    Returns
    -------
    KeyedVectors
        Vectors for `words`, in the same space as `vectors`. The attribute `relatives` is a table
        of what each word leant on: word, relative and weight. A word with no vector, relative or
        context is left out with a warning, and listed in the attribute `left_out`.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> stems = [a + b + c + "k" for a in "bdfglm" for b in "aeiou" for c in "lnrs"]
    >>> meanings = np.random.default_rng(0).normal(size=(len(stems), 30))
    >>> vectors = KeyedVectors(30)
    >>> vectors.add_vectors(stems, meanings)
    >>> vectors.add_vectors([stem + "ing" for stem in stems[1:]], meanings[1:] + 0.3)
    >>> smoothed = mv.smooth(vectors, ["balking"])
    >>> smoothed.relatives["relative"][0], vectors.most_similar([smoothed["balking"]])[0][0]
    ('balk', 'balk')
    """
    check_kind("vectors", vectors, KeyedVectors, "read_vectors or train_vectors")
    if corpus is not None:
        check_kind("corpus", corpus, Corpus, "read_corpus")
    smoother = Smoother(vectors, words, corpus)
    asked = smoother.words

    counts = [pd.Series(0, asked[:0])]
    rows = [np.zeros((0, vectors.vector_size), np.float32)]
    relatives = [pd.DataFrame({"word": asked[:0], "relative": asked[:0], "weight": 0.0})]
    for start in progress(range(0, len(asked), _BATCH), "Smoothing"):
        ingredients = smoother.ingredients(asked[start : start + _BATCH])
        smoothed = ingredients.mixed()
        counts.append(smoothed.counts)
        rows.append(smoothed.vectors)
        relatives.append(ingredients.relatives)

    space = Space(pd.concat(counts), np.vstack(rows))
    result = space.keyed()
    result.relatives = pd.concat(relatives, ignore_index=True)
    result.left_out = asked[~asked.isin(space.words)].tolist()
    if result.left_out:
        warnings.warn(
            f"{len(result.left_out):,} of {len(asked):,} words, such as {result.left_out[0]!r}, have "
            "no vector, relative or context. They are listed in the result's left_out.",
            stacklevel=2,
        )
    return result
