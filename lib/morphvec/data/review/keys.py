"""A row's key, which ties it to its text and says how it was drawn, wherever the row is moved."""

import re
from hashlib import sha256
from typing import NamedTuple

from morphvec.data.concordance import concordance
from morphvec.data.corpus import Corpus

_KEY = re.compile(r"([a-z]{6})-([a-z]{3})-([a-z]{3})-(\d+)-(\d+)")


class Key(NamedTuple):
    place: str  # a digest of the token's place in its text
    guess: str  # a digest of the guess that the row showed
    sheet: str  # a digest of the tokens that were drawn with it
    draw: int
    weight: int

    def __str__(self) -> str:
        return "-".join(map(str, self))


def read_key(text: str) -> Key | None:
    """The key that a field holds, if it is whole."""
    found = _KEY.fullmatch(text.lower())
    return Key(found[1], found[2], found[3], int(found[4]), int(found[5])) if found else None


def _letters(text: str, length: int) -> str:
    """A digest in letters alone, which no spreadsheet takes for a number or a date."""
    return "".join(chr(ord("a") + byte % 26) for byte in sha256(text.encode()).digest()[:length])


def place_digests(corpus: Corpus, tokens: list[int]) -> list[str]:
    """For each token, a digest of its number, its neighbours and the length of the text."""
    lines = concordance(corpus, tokens).itertuples()
    return [_letters("\t".join(map(str, [len(corpus.tokens), *line])), 6) for line in lines]


def guess_digest(guess: str) -> str:
    return _letters(guess.upper(), 3)


def sheet_digest(tokens: list[int]) -> str:
    return _letters(str(tokens), 3)
