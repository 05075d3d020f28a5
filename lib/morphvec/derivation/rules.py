"""Rewrite rules: how a base changes at its two ends, and in its accents."""

from collections import Counter
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from os.path import commonprefix
from typing import NamedTuple
from unicodedata import combining, normalize


class Rule(NamedTuple):
    """*able* to *inability* is ("", "in", "le", "ility")."""

    old_start: str
    new_start: str
    old_end: str
    new_end: str
    doubles: bool = False  # the stem's last letter, so that *plodder* and *runner* share a rule
    lost: str = ""  # an accent that the base loses, as γράφω does in γραφέας
    gained: str = ""  # a letter that gains one, as the ä of *Häuschen*

    def apply(self, base: str) -> str | None:
        """The derived word, or None if the rule does not fit the base."""
        if self.lost or self.gained:
            base = move_accents(base, self.lost, self.gained)
        if not base.endswith(self.old_end) or not base.startswith(self.old_start):
            return None
        stem = base[len(self.old_start) : len(base) - len(self.old_end)]
        return self.new_start + stem + stem[-1] * self.doubles + self.new_end if stem else None


@lru_cache(2**12)
def move_accents(word: str, lost: str, gained: str) -> str:
    """A word without the accent `lost`, and with `gained` in the last place that it can take."""
    word = normalize("NFC", normalize("NFD", word).replace(lost, ""))
    if gained:
        word = gained.join(word.rsplit(normalize("NFD", gained)[0], 1))
    return word


def _keep_longest_stretch(base: str, derived: str) -> Rule:
    """The rule that keeps `size` letters, from `start` in the base and `place` in the derived word."""
    start = place = 0
    size = len(commonprefix([base, derived]))
    if base in derived:
        place = derived.index(base)
        size = len(base)
    elif 2 * size < len(base):
        start, place, size = SequenceMatcher(None, base, derived, False).find_longest_match()
    return Rule(base[:start], derived[:place], base[start + size :], derived[place + size :])


def _letters_cut(rule: Rule) -> float:
    return len(rule.old_start + rule.old_end) + 0.4 * len(rule.lost + rule.gained)


def align(base: str, derived: str, suffixes: Counter[str] | None = None) -> Rule:
    """The rule that keeps most of the base.

    `suffixes` are counts of new ends. They tell *run-n-er* from *formal-ly*: *-er* is commoner
    than *-ner*, but *-y* is not commoner than *-ly*.
    """
    rule = _keep_longest_stretch(base, derived)
    if _letters_cut(rule) and not (base + derived).isascii():
        accents = [mark for mark in normalize("NFD", base) if combining(mark)]
        accented = [letter for letter in derived if combining(normalize("NFD", letter)[-1])]
        for lost, gained in product(["", *accents], ["", *accented]):
            other = _keep_longest_stretch(move_accents(base, lost, gained), derived)
            rule = min(rule, other._replace(lost=lost, gained=gained), key=_letters_cut)
    stem = derived.removesuffix(rule.new_end)
    repeats = rule.new_end and not rule.old_end and stem.endswith(rule.new_end[0])
    if suffixes and repeats and suffixes[rule.new_end[1:]] > suffixes[rule.new_end]:
        return rule._replace(new_end=rule.new_end[1:], doubles=True)
    return rule
