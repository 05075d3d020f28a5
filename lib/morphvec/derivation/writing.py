"""How a language is written: its capitals, stress marks and vowels, as some pairs show them."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from os.path import commonprefix

import numpy as np
import pandas as pd

# An acute or grave accent that is part of no letter, as in a Russian dictionary's *кида́ть*.
STRESS = re.compile("[\u0300\u0301]")
_DOTLESS_I = {"az", "tr"}  # the languages in which I is the capital of ı


def find_vowels(words: list[str]) -> set[str]:
    """Divide the letters into the two classes that alternate most, and give the smaller one."""
    steps = Counter(step for word in words for step in pairwise(word) if len(set(step)) == 2)
    letters = sorted({letter for step in steps for letter in step})
    if not 0 < len(letters) < 200:  # a script of syllables or words has no vowel letters
        return set()
    meetings = np.array([[steps[a, b] + steps[b, a] for a in letters] for b in letters])
    totals = meetings.sum(axis=0)
    weights = np.sqrt(totals + totals.mean())  # the mean keeps a few foreign words from deciding
    sides = np.linalg.eigh(meetings / np.outer(weights, weights)).eigenvectors[:, 0] > 0
    common = set(np.array(letters)[totals > totals.mean() / 20].tolist())
    classes = [set(np.array(letters)[sides == side].tolist()) for side in (True, False)]
    return min(classes, key=lambda members: (len(members & common), sorted(members)))


def _has_inner_capital(word: str) -> bool:
    return any(before.isalpha() and letter.isupper() for before, letter in pairwise(word))


class Writing:
    """Takes capitals and stress marks off words, so that rules see letters, and puts capitals back."""

    def __init__(self, pairs: pd.DataFrame, language: str | None) -> None:
        stressed = pairs[["base", "derived"]].map(STRESS.search).count()
        self._keeps_stress = stressed["derived"] > stressed["base"] / 2
        # In a transliteration such as Buckwalter's, a capital is a letter of its own.
        self._keeps_capitals = pairs["derived"].map(_has_inner_capital).mean() > 0.2
        self._small = str.maketrans("İI", "iı" if language in _DOTLESS_I else "ii")
        self._capitals: dict[tuple[object, ...], Counter[bool]] = defaultdict(Counter)

    def unstressed(self, word: str) -> str:
        """A word without stress marks, unless derived words are written with them."""
        return word if self._keeps_stress else STRESS.sub("", word) or word

    def plain(self, word: str) -> str:
        """A word as the rules see it."""
        word = self.unstressed(word)
        return word if self._keeps_capitals else word.translate(self._small).lower()

    @staticmethod
    def _contexts(base: str, transformation: str, suffix: str) -> list[tuple[object, ...]]:
        details = [(suffix, base[0].isupper()), (suffix,), (base[0].isupper(),), ()]
        return [(transformation, *detail) for detail in details]

    def learn_capital(self, base: str, transformation: str, suffix: str, derived: str) -> None:
        for context in self._contexts(base, transformation, suffix):
            self._capitals[context][derived[0].isupper()] += 1

    def written(self, base: str, transformation: str, suffix: str, word: str) -> str:
        """A plain word, with a capital if the most similar training pairs have one."""
        contexts = self._contexts(base, transformation, suffix)
        votes = next(self._capitals[context] for context in contexts if context in self._capitals)
        if self._keeps_capitals or votes[True] <= votes[False]:
            return word
        shared = len(commonprefix([self.plain(base), word]))
        word = self.unstressed(base)[:shared] + word[shared:]  # McCarthyism keeps its second C
        return word[0].title() + word[1:]
