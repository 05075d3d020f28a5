"""The box for a pair of words."""

from os.path import commonprefix

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.errors import MorphvecError, unknown_word
from morphvec.notebook import plots
from morphvec.smoothing import schemes
from morphvec.smoothing.lemmas import Text
from morphvec.smoothing.spaces import Space
from morphvec.smoothing.tasks import as_lemmas

_SHOWN = 8  # members of a family
_ENDING = 3  # letters at which a word may part from the one whose family it joins


def _adopted(word: str, lexicon: pd.DataFrame) -> pd.DataFrame:
    """The lexicon, where a word that it lacks has joined the family of one that only ends otherwise."""
    alike = lexicon[lexicon["word"].str.startswith(word[: max(5, len(word) - _ENDING)])]
    shared = alike["word"].map(lambda other: len(commonprefix([word, other]))).astype(int)
    shared = shared[alike["word"].str.len() <= shared + _ENDING]
    if len(word) < 5 or shared.empty or (alike["word"] == word).any():
        return lexicon
    return pd.concat([lexicon, alike.loc[[shared.idxmax()]].assign(word=word)], ignore_index=True)


def _why_not(word: str, space: Space, lexicon: pd.DataFrame) -> MorphvecError:
    """Why neither a word nor its family has a vector."""
    if tokens := space.counts.get(word, 0):
        own = (
            f"has {tokens:,} token{'s' * (tokens > 1)} in the corpus, but no link to a content word"
        )
    else:
        own = "is not in the corpus"
    if (lexicon["word"] == word).any():
        return MorphvecError(
            f"{word!r} {own}, and no word of its family has a vector. Try another."
        )
    problem = f"{own}, and the lexicon has no family for it"
    return unknown_word(word, space.words[:20_000].drop(word, errors="ignore"), problem)


def families(text: Text, space: Space, lexicon: pd.DataFrame, first: str, second: str) -> Axes:
    """The cosine of each member of one word's family with each member of the other's."""
    pair = as_lemmas(pd.DataFrame({"word1": [first], "word2": [second]}), text)
    sides = []
    labels = []
    for typed, word in zip((first, second), pair.iloc[0], strict=True):
        if len(typed.split()) != 1:
            raise MorphvecError(f"Type one word in each box, not {typed!r}.")
        if pd.isna(word):
            raise MorphvecError(
                f"The space has only nouns, verbs, adjectives and adverbs, and in this corpus "
                f"{typed!r} is mostly none of them. Try another word."
            )
        before = len(lexicon)
        lexicon = _adopted(word, lexicon)
        members = schemes.members(space, pd.Index([word]), lexicon)["member"]
        if members.empty:
            raise _why_not(word, space, lexicon)
        commonest = space.counts[members].nlargest(_SHOWN).index
        sides.append(list(dict.fromkeys([word, *commonest]))[:_SHOWN])
        guessed = ", guessed from its spelling" * (len(lexicon) > before)
        labels.append(f"the family of {word}{guessed}\n(tokens in brackets)")

    scores = schemes.grid(space, lexicon, pair).iloc[0].fillna(0)
    smoothed = ", ".join(f"{name} {scores[f'{name}, always']:.3f}" for name in schemes.SCHEMES)
    title = f"{first} and {second}: unsmoothed {scores['unsmoothed']:.3f}, {smoothed}"
    axes = plots.canvas(title, height=6)
    across = pd.MultiIndex.from_product(sides, names=["word1", "word2"]).to_frame(index=False)
    cosines = np.nan_to_num(space.similarity(across)).reshape(len(sides[0]), -1)
    names = [[f"{word} ({space.counts.get(word, 0):,})" for word in side] for side in sides]
    plots.shaded(axes, pd.DataFrame(cosines, *names), "cosine")
    axes.set(ylabel=labels[0], xlabel=labels[1])
    return axes
