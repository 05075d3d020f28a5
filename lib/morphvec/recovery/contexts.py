"""A token's clues: what the quick learner sees of its context. It never sees the word itself."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.sparse import csr_array

from morphvec.data.cells import part_of_speech
from morphvec.data.corpus import Corpus

COLUMNS = 2**21  # clues are hashed to so many
_REACH = 12  # tokens, within which the learner looks for a verb
_VERBS = ("last verb but one", "last verb", "next verb")
# A clue is one or more views, each of the word at some distance, or of a nearby verb.
type Clue = Sequence[tuple[str, int | str]]
CONTEXT: list[Clue] = [
    *([seen] for seen in product(("word", "coarse", "fine", "cells"), (-3, -2, -1, 1, 2))),
    *([seen] for seen in product(("ending", "shape"), (-2, -1, 1))),
    *([seen] for seen in product(("word", "cells"), _VERBS)),
    [("shape", 0), ("shape", -1)],
    [("word", -2), ("word", -1)],
    [("word", -1), ("word", 1)],
    [("coarse", -1), ("word", 1)],
    [("coarse", -2), ("coarse", -1)],
    [("coarse", -1), ("coarse", 1)],
    [("coarse", 1), ("coarse", 2)],
    [("coarse", -3), ("coarse", -2), ("coarse", -1)],
    [("word", "last verb"), ("coarse", -1)],
    [("cells", "last verb"), ("word", -1)],
    [("cells", "last verb"), ("cells", "next verb")],
    [("word", "last verb but one"), ("cells", "last verb"), ("word", -1)],
]
# What a listener has when the word comes.
BEFORE = [clue for clue in CONTEXT if not any(at in (1, 2, "next verb") for _, at in clue)]


def _shape(form: str) -> str:
    """Whether a word is a name, another word, a number or a mark. Capitals throughout say nothing."""
    if form[:1].isalpha():
        return "Name" if form.istitle() and len(form) > 1 else "word"
    return "0" if form[:1].isdigit() else "."


def _hashed(values: object) -> np.ndarray:
    """A number for each value, and a last one for no word at all."""
    return np.append(hash_array(np.asarray(values)) % COLUMNS, 0).astype(np.int32)


class Contexts:
    """A text as the learner sees it: each word by its spelling, ending, shape, cells and classes.

    `priors` has a row for each of the categories of `words`, which is `corpus.folded()`.
    """

    def __init__(
        self,
        corpus: Corpus,
        words: pd.Series,
        priors: csr_array,
        cells: pd.Index,
        classes: pd.DataFrame,
    ) -> None:
        self.forms = words.cat.categories
        self.words = words.cat.codes.to_numpy()  # each token's place among the forms
        self.priors = priors
        written = corpus.tokens["form"].cat
        self.sentences = corpus.tokens["sentence"].to_numpy()
        self.types = written.codes.to_numpy()
        word = np.zeros(len(written.categories), int)  # of each type as it is written
        word[self.types] = self.words
        spellings = self.forms[word]
        likely = priors > 0.1
        views = dict(classes.reindex(spellings, fill_value=-1).items()) | {
            "word": spellings,
            "ending": spellings.str[-2:],
            "shape": written.categories.map(_shape),
            "cells": (likely @ _hashed(cells)[:-1].astype(np.int64))[word],
        }
        self.views = {name: _hashed(view) for name, view in views.items()}
        self.is_question_mark = np.asarray(spellings == "?")
        verbal = priors @ np.array([part_of_speech(cell) == "V" for cell in cells], float)
        self.verbs = np.flatnonzero((verbal > 0.5)[word][self.types])

    def _types_at(self, others: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The types of the tokens at `others`, or -1 where they are out of sight from `places`."""
        inside = others.clip(0, len(self.types) - 1)
        visible = (others == inside) & (self.sentences[inside] == self.sentences[places])
        visible &= np.abs(others - places) < _REACH
        return np.where(visible, self.types[inside], -1)

    def _opens_a_question(self, verbs: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Whether each of `verbs` is first or second in a question that goes on to `places`."""
        first = self.sentences.searchsorted(self.sentences[places])
        last = self.sentences.searchsorted(self.sentences[places], "right") - 1
        asks = self.is_question_mark[self.types[np.array([last, last - 1])]].any(
            axis=0
        )  # or before a quote
        return asks & (first <= verbs) & (verbs <= first + 1) & (verbs < places - 1)

    def clues(self, places: np.ndarray, kinds: Sequence[Clue] = CONTEXT) -> csr_array:
        """A row for the token at each of `places`, with a 1 in the column of each of its clues."""
        before, after = self.verbs.searchsorted([places, places + 1])
        padded = np.concatenate([[-1, -1], self.verbs, [-1]])
        others: dict[int | str, np.ndarray] = {step: places + step for step in range(-3, 3)}
        others |= dict(zip(_VERBS, padded[[before, before + 1, after + 2]], strict=True))
        # *Has she walked?* is read as *She has walked*, since a text has few questions to learn from.
        inverted = (after > before) & self._opens_a_question(others["last verb"], places)
        for step in (-3, -2):
            others[step] = np.where(inverted, others[step + 1], others[step])
        others[-1] = np.where(inverted, others["last verb"], others[-1])
        types = {position: self._types_at(other, places) for position, other in others.items()}
        columns = np.empty((len(kinds), len(places)), np.int32)
        for number, clue in enumerate(kinds):
            columns[number] = number  # so that the same word in another position is another clue
            for view, position in clue:
                columns[number] = 3 * columns[number] + self.views[view][types[position]]
        starts = np.arange(len(places) + 1, dtype=np.int32) * len(kinds)
        ones = np.ones(columns.size, np.float32)
        return csr_array((ones, columns.T.ravel() % COLUMNS, starts), (len(places), COLUMNS))
