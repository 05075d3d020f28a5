"""`smooth`: better vectors for rare words, and new ones for unseen words."""

import warnings
from collections.abc import Iterable
from itertools import batched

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
from morphvec.smoothing.spaces import Space, mix
from morphvec.vectors.repeatable import repeatable

_RAREST = 100  # the tokens that the last word is taken to have, where vectors come without counts
_LEANT_ON = 300_000  # only so many of the commonest words can be relatives or contexts
_LISTED = 0.02  # the least weight of a relative that is reported


def _counts(vectors: KeyedVectors) -> pd.Series:
    """The tokens behind each vector that is not zero, commonest first.

    gensim makes up counts for a file that has none: n, n - 1 and so on. Without real ones, the words
    are taken to be in order of frequency, and to follow Zipf's law.
    """
    words, size = pd.Index(vectors.index_to_key), len(vectors)
    if words.inferred_type != "string" or not words.is_unique:
        raise MorphvecError("vectors must hold some words, each of them a string, and none twice.")
    if not np.isfinite(vectors.vectors).all() or not vectors.vectors.any():
        raise MorphvecError(
            "The vectors are all 0, or hold values that are not numbers. Mend them."
        )
    counts, ranks = vectors.expandos.get("count", np.zeros(0)), np.arange(1, size + 1)
    if len(counts) != size or not counts.any() or (np.diff(counts[counts > 0]) == -1).all():
        counts = _RAREST * size / ranks
    counts = pd.Series(np.maximum(counts, 1), words)
    return counts[vectors.vectors.any(axis=1)].sort_values(ascending=False, kind="stable")


def _asked(words: Iterable[str]) -> pd.Index:
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [None]
    if not all(isinstance(word, str) for word in listed):
        raise MorphvecError(f"words must be a list of strings, such as ['dog'], not {words!r:.60}.")
    return pd.Index(listed, dtype="str").unique()


def _forms(corpus: Corpus, held: pd.Index, asked: pd.Index) -> pd.Series:
    """The corpus's words, spelt as they are among the vectors' words or those asked for."""
    known, cased = {*held.tolist(), *asked.tolist()}, (held != held.str.lower()).mean() > 0.01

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


def smooth(
    vectors: KeyedVectors, words: Iterable[str] | None = None, corpus: Corpus | None = None
) -> KeyedVectors:
    """Give rare words better vectors, and unseen words new ones, from their relatives.

    What affixes and compounds do is learnt from `vectors` themselves, in any language. That takes
    about a minute for a large space, so ask for all your words in one call.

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
    counts = _counts(vectors)
    asked = counts.index if words is None else _asked(words)

    common = _rows(vectors, counts.index[:_LEANT_ON])
    centre = common.mean(axis=0)
    usual_length = np.median(np.linalg.norm(common - centre, axis=1))
    space, contexts = Space(counts[:_LEANT_ON], normalize(common - centre)), None
    if corpus is not None:
        forms = _forms(corpus, counts.index, asked)
        contexts = Contexts(space, forms, corpus.tokens["sentence"][forms.index].to_numpy())
        asked = asked.append(contexts.forms).unique() if words is None else asked

    tokens = counts.reindex(asked, fill_value=0)
    seen, smoothed = tokens.to_numpy() > 0, np.zeros((len(asked), len(centre)), np.float32)
    smoothed[seen] = _rows(vectors, asked[seen]) - centre
    lengths = np.where(seen, np.linalg.norm(smoothed, axis=1), usual_length)
    tables = [pd.DataFrame({"word": asked[:0], "relative": asked[:0], "weight": 0.0})]
    with repeatable(), threadpool_limits(1):
        estimator = Estimator(space, contexts)
        for rows in progress(list(map(list, batched(range(len(asked)), 20_000))), "Smoothing"):
            estimates, relatives = estimator.estimate(asked[rows])
            mixed = mix(normalize(smoothed[rows]), tokens.to_numpy()[rows], estimates)
            smoothed[rows] = normalize(mixed) * lengths[rows, None]
            tables.append(relatives[relatives["weight"] >= _LISTED])

    kept = seen | smoothed.any(axis=1)
    result = Space(tokens[kept].astype(int), smoothed[kept] + centre).keyed()
    result.relatives, result.left_out = pd.concat(tables, ignore_index=True), asked[~kept].tolist()
    if result.left_out:
        warnings.warn(
            f"{len(result.left_out):,} of {len(asked):,} words, such as {result.left_out[0]!r}, have "
            "no vector, relative or context. They are listed in the result's left_out.",
            stacklevel=2,
        )
    return result
