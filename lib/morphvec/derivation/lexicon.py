"""`Lexicon`: the frequencies, headwords and vectors of one language, looked up by folded spelling."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.derivation import words

_NEIGHBOURS = 12


class Lexicon:
    """What `DerivationModel`'s arguments let it know of words. `in` says if a word is attested."""

    def __init__(
        self, language: str | None, vectors: KeyedVectors | None, without: Sequence[str]
    ) -> None:
        self._arguments = (language, vectors, without)
        self._language = language
        counted = "frequency" not in without
        self.zipf = words.frequencies(language) if language and counted else {}
        self.headwords = words.headwords() if language == "en" and counted else frozenset()
        self.space: KeyedVectors | None = None
        self._places: dict[str, int] = {}
        if "vectors" not in without and vectors is not None:
            self.space = vectors
            self._places = {
                self.fold(key): at for key, at in reversed(vectors.key_to_index.items())
            }
        elif "vectors" not in without and language == "en":
            self.space = words.english_vectors()
            self._places = self.space.key_to_index

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle names the word lists, and does not hold them."""
        return Lexicon, self._arguments

    def fold(self, word: str) -> str:
        return words.fold(word, self._language)

    def __contains__(self, word: Any) -> bool:
        key = self.fold(word)
        return key in self.zipf or key in self._places or key in self.headwords

    def places(self, spellings: Iterable[str]) -> np.ndarray:
        """Each word's row in the space, or -1."""
        return np.array([self._places.get(self.fold(word), -1) for word in spellings], int)

    def neighbours(self, bases: pd.Series) -> dict[str, list[str]]:
        """The nearest words that start with each base's first two letters: *choice* for *choose*."""
        if self.space is None:
            return {}
        keys = self.space.index_to_key
        by_start = defaultdict(list)
        for place, key in enumerate(keys):
            by_start[key[:2].lower()].append(place)
        bases = bases[self.places(bases) >= 0].drop_duplicates()
        nearest = {}
        for start, group in bases.groupby(bases.str[:2].str.lower()):
            pool = np.array(by_start[start], int)
            asked = words.unit_rows(self.space, self.places(group))
            cosines = asked @ words.unit_rows(self.space, pool).T
            best = np.argpartition(-cosines, min(_NEIGHBOURS, len(pool)) - 1)[:, :_NEIGHBOURS]
            for base, places in zip(group, np.sort(pool[best]).tolist(), strict=True):
                nearest[base] = [keys[place] for place in places]
        return nearest
