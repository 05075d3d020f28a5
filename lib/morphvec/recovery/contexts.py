"""What the learner sees of a token: its neighbours, and never the token itself."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.sparse import csr_array

from morphvec.data.corpus import Corpus
from morphvec.recovery.lexicon import Lexicon

COLUMNS = 2**21  # clues are hashed to so many
_FAR = 12  # how far the learner looks for a landmark
_LANDMARKS = ("last but one", "last", "next")
# A clue is one or more views, each of the word at a distance or of a landmark.
_CLUES: list[Sequence[tuple[str, int | str]]] = [
    *([seen] for seen in product(("word", "coarse", "fine", "pattern"), (-3, -2, -1, 1, 2))),
    *([seen] for seen in product(("ending", "shape"), (-2, -1, 1))),
    *([seen] for seen in product(("word", "pattern"), _LANDMARKS)),
    [("word", -2), ("word", -1)],
    [("word", -1), ("word", 1)],
    [("coarse", -1), ("word", 1)],
    [("coarse", -2), ("coarse", -1)],
    [("coarse", -1), ("coarse", 1)],
    [("coarse", 1), ("coarse", 2)],
    [("coarse", -3), ("coarse", -2), ("coarse", -1)],
    [("word", "last"), ("coarse", -1)],
    [("pattern", "last"), ("word", -1)],
    [("pattern", "last"), ("pattern", "next")],
]


def _shape(form: str) -> str:
    """Whether a word is a name, another word, a number or a mark. Capitals throughout say nothing."""
    if form[:1].isalpha():
        return "Name" if form.istitle() and len(form) > 1 else "word"
    return "0" if form[:1].isdigit() else "."


class Contexts:
    """A text as the learner sees it: each word by its spelling, ending, shape, cells and classes."""

    def __init__(self, corpus: Corpus, lexicon: Lexicon, classes: pd.DataFrame) -> None:
        folded, written = corpus.folded(), corpus.tokens["form"].cat
        self.forms = lexicon.look_up(folded)
        self.sentences = corpus.tokens["sentence"].to_numpy()
        self.types = written.codes.to_numpy()
        examples = np.zeros(len(written.categories), int)  # a token of each type
        examples[self.types] = np.arange(len(self.types))
        words = folded.iloc[examples].astype("str")
        patterns = np.bincount(lexicon.form, hash_array(lexicon.cell) % COLUMNS)
        views = dict(classes.reindex(words, fill_value=-1).items()) | {
            "word": words,
            "ending": words.str[-2:],
            "shape": written.categories.map(_shape),
            "pattern": patterns[self.forms[examples]],
        }
        self.views = {  # the last entry of each stands for no word at all
            name: np.append(hash_array(np.asarray(view)) % COLUMNS, 0).astype(np.int32)
            for name, view in views.items()
        }

    def _types_at(self, others: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The types of the tokens at `others`, or -1 where they are out of sight from `places`."""
        inside = others.clip(0, len(self.types) - 1)
        visible = (others == inside) & (self.sentences[inside] == self.sentences[places])
        return np.where(visible & (np.abs(others - places) < _FAR), self.types[inside], -1)

    def clues(self, places: np.ndarray, landmarks: np.ndarray) -> csr_array:
        """A row for the token at each of `places`, with a 1 in the column of each of its clues.

        `landmarks` are the places of the table's forms: in a table of verbs, the other verbs.
        """
        before, after = landmarks.searchsorted([places, places + 1])
        padded = np.concatenate([[-1, -1], landmarks, [-1]])
        others: dict[int | str, np.ndarray] = {step: places + step for step in (-3, -2, -1, 1, 2)}
        others |= dict(zip(_LANDMARKS, padded[[before, before + 1, after + 2]], strict=True))
        types = {position: self._types_at(other, places) for position, other in others.items()}
        columns = np.empty((len(_CLUES), len(places)), np.int32)
        for number, clue in enumerate(_CLUES):
            columns[number] = number  # so that the same word in another position is another clue
            for view, position in clue:
                columns[number] = 3 * columns[number] + self.views[view][types[position]]
        starts = np.arange(len(places) + 1, dtype=np.int32) * len(_CLUES)
        ones = np.ones(columns.size, np.float32)
        return csr_array((ones, columns.T.ravel() % COLUMNS, starts), (len(places), COLUMNS))
