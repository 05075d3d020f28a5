"""Undoing what printers and editors did to the words of a running text."""

import re
import unicodedata

import regex

from morphvec.data.corpus import PRINTERS_MARKS, fold

_PLAIN = PRINTERS_MARKS | dict.fromkeys("“”„", '"') | {"`": "'", "…": "..."}
_PLAIN |= {"፡፡": "።", "፡": " "}  # the Ethiopic stop as it is often typed, and the word space
_CHARACTERS = "".join(map(chr, range(0x80, 0x20000)))
STOPS = "".join(regex.findall(r"\p{Sentence_Terminal}", _CHARACTERS))  # those beyond ASCII's
_STOP = re.compile(f"[{STOPS}][」』）》]*")
# Thai, Khmer and their neighbours may part their words with a space that has no width.
_THIN_SPACE = regex.compile(r"(?<=\p{Line_Break=SA})\u200b")
_BREAK = r"{0}(?<=[^\W\d_]{0})[^\S\n]*\n[^\S\n]*(?=[^\W\d_])"  # a mark that ends a line mid-word
_SOFT_BREAKS = [re.compile(_BREAK.format(mark)) for mark in "\xad¬"]
_HYPHEN_BREAK = re.compile(_BREAK.format("-"))
_HALVES = re.compile(r"([^\W\d_]+)\ufeff(?=([^\W\d_]+))")
BROKEN = "\ufeff"  # stands for a hyphen that ended a line; no file's text holds it


def tidy(text: str) -> str:
    """One spelling for quotes, ligatures and the like. A word that a line broke is one run again."""
    for pattern in _SOFT_BREAKS:
        text = pattern.sub("", text)
    if "\u200b" in text:
        text = _THIN_SPACE.sub(" ", text)
    for mark, plain in _PLAIN.items():
        text = text.replace(mark, plain)
    text = _STOP.sub(r" \g<0> ", text)
    return _HYPHEN_BREAK.sub(BROKEN, unicodedata.normalize("NFC", text))


def mend(run: str, language: str) -> str:
    """Settle each hyphen that ended a line: *dis-covered* loses it, and *well-known* keeps it.

    It stays before a capital, in a word with another hyphen, and where the halves would meet by
    chance more often than the language has the whole word.
    """
    import wordfreq

    if re.search(r"\w-\w", run):
        return run.replace(BROKEN, "-")
    listed = language in wordfreq.available_languages()
    frequencies = wordfreq.get_frequency_dict(language) if listed else {}

    def frequency(word: str) -> float:
        return frequencies.get(fold(word, language).casefold(), 0)

    def settle(halves: re.Match[str]) -> str:
        first, second = halves.groups()
        apart = frequency(first) * frequency(second) > frequency(first + second)
        return first + "-" * (apart or (first[-1].islower() and second[0].isupper()))

    return _HALVES.sub(settle, run).replace(BROKEN, "")
