"""Marks that a table writes and a text does not, such as Slovene's stress and Latin's length."""

import re
from collections import Counter
from functools import cache
from unicodedata import normalize

import pandas as pd

_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\u0670"
_LETTER = re.compile(f"([^{_MARKS}])([{_MARKS}]+)")
# Stress, tone and length, and the vowel points of Hebrew and Arabic. The breve of й is none.
_ACCENT = re.compile("(?!и\u0306).[\u0300-\u0304\u0306\u030f\u0311\u0323\u0335\u0591-\u0670]")
_STROKED = {"ə": "e\u0335", "ł": "l\u0335"}  # dictionaries' letters, taken as marked ones
_ALWAYS_OPTIONAL = {"е\u0308"}  # one Russian text writes both ё and е for it
_POINT = re.compile(".[\u0591-\u0670]")
_UNMARKED_ALPHABETS = ("la", "ang")  # Latin and Old English, whose editors add the marks
_PART_OF_SPELLING = 1e-4  # the share of a language's running words that must have a letter
_NO_ACCIDENT = 20  # distinct words that lack a mark, beyond what chance explains
_APOSTROPHES = "['`ʼʻꞌ]"


def _apart(forms: pd.Series) -> pd.Series:
    forms = forms.str.normalize("NFD")
    for letter, marked in _STROKED.items():
        forms = forms.str.replace(letter, marked)
    return forms


def _together(forms: pd.Series) -> pd.Series:
    for letter, marked in _STROKED.items():
        forms = forms.str.replace(marked, letter)
    return forms.str.normalize("NFC")


def _marked_letters(form: str) -> set[tuple[int, str]]:
    """Each mark with its letter, and that letter's place among the letters."""
    letters: set[tuple[int, str]] = set()
    skipped = 0
    for letter in _LETTER.finditer(form):
        letters |= {(letter.start() - skipped, letter[1] + mark) for mark in letter[2]}
        skipped += len(letter[2])
    return letters


def _omissions(listed: pd.Series, written: pd.Series) -> pd.DataFrame:
    """Each written form with each listed one that has all its marks, and the letters that have more."""
    sides = [
        pd.DataFrame({name: forms, "bare": forms.str.replace(f"[{_MARKS}]", "", regex=True)})
        for name, forms in (("written", written), ("listed", listed))
    ]
    rows = []
    for text, table in sides[0].merge(sides[1])[["written", "listed"]].to_numpy().tolist():
        own = _marked_letters(text)
        full = _marked_letters(table)
        if own <= full:
            rows.append((text, table, frozenset(letter for _, letter in full - own)))
    return pd.DataFrame(rows, columns=["written", "listed", "omitted"])


@cache
def _alphabet(language: str) -> set[str] | None:
    """The marked letters that a language's ordinary spelling has. None if we cannot know."""
    import wordfreq

    if language in _UNMARKED_ALPHABETS:
        return set()
    listed_as = "sh" if language in ("bs", "hr", "sr") else language
    if listed_as not in wordfreq.available_languages("small"):
        return None
    shares: Counter[str] = Counter()
    for word, share in wordfreq.get_frequency_dict(listed_as, "small").items():
        shares.update({letter: share for _, letter in _marked_letters(normalize("NFD", word))})
    alphabet = {letter for letter, share in shares.items() if share > _PART_OF_SPELLING}
    return alphabet | {_STROKED["ł"]} if language == "pl" else alphabet


def _optional(listed: pd.Series, written: pd.Series, omitted: pd.Series, language: str) -> set[str]:
    """The table's marked letters that this text writes bare.

    `omitted` has a letter for each word of the text that is a listed form but for that mark.
    """
    uses = Counter(letter for form in written.tolist() for _, letter in _marked_letters(form))
    misses = Counter(omitted)
    alphabet = _alphabet(language)

    def editors_own(letter: str) -> bool:
        """Whether the mark is no part of the language's spelling. Failing that, the text shows."""
        if alphabet is not None:
            return letter not in alphabet
        mark_uses = sum(n for other, n in uses.items() if other[1] == letter[1])
        mark_misses = sum(n for other, n in misses.items() if other[1] == letter[1])
        return mark_misses > 2 * mark_uses or bool(_POINT.fullmatch(letter))

    def left_out(letter: str) -> bool:
        excess = misses[letter] - 2 * uses[letter]
        if excess > _NO_ACCIDENT or letter in _ALWAYS_OPTIONAL:
            return True
        unused_accent = not uses[letter] and bool(_ACCENT.fullmatch(letter))
        return (excess > 0 or unused_accent) and editors_own(letter)

    clusters = set(_LETTER.findall(" ".join(listed.tolist())))
    return set(filter(left_out, {base + mark for base, marks in clusters for mark in marks}))


def with_apostrophes(table: pd.DataFrame, forms: pd.Index) -> pd.DataFrame:
    """A table with a row also for each word that the text writes with another kind of apostrophe."""
    written = pd.Series(forms[forms.str.contains(_APOSTROPHES)], name="written")
    listed = table[table["form"].str.contains(_APOSTROPHES)]
    unlisted = written[~written.isin(listed["form"])]
    if listed.empty or unlisted.empty:
        return table
    variants = listed.merge(
        unlisted,
        left_on=listed["form"].str.replace(_APOSTROPHES, "'", regex=True),
        right_on=unlisted.str.replace(_APOSTROPHES, "'", regex=True),
    )
    variants["form"] = variants["written"]
    return pd.concat([table, variants[list(table)]]).drop_duplicates(ignore_index=True)


def respell(table: pd.DataFrame, forms: pd.Index, language: str) -> pd.DataFrame:
    """A table without the marks that a text with these `forms` leaves out.

    Where the text does write such a mark now and then, that spelling gets a row as well.
    """
    spelt = _apart(table["form"])
    marked = spelt.str.contains(f"[{_MARKS}]")
    if not marked.any():
        return table
    listed = spelt[marked].drop_duplicates()
    written = _apart(pd.Series(forms, dtype="str"))
    omissions = _omissions(listed, written)
    unlisted = omissions[~omissions["written"].isin(spelt[spelt.isin(written)])]
    omitted = unlisted.explode("omitted").drop_duplicates(["written", "omitted"])["omitted"]
    optional = _optional(listed, written, omitted.dropna(), language)
    bare = spelt[marked]
    for letter in sorted(optional):
        bare = bare.str.replace(
            f"({re.escape(letter[0])}[{_MARKS}]*){letter[1]}", r"\1", regex=True
        )
    usual = table.assign(form=table["form"].mask(marked, _together(bare)))
    variants = omissions.loc[[letters <= optional for letters in omissions["omitted"]]]
    variants = table[marked].assign(listed=spelt).merge(variants.astype({"listed": "str"}))
    variants["form"] = _together(variants["written"].astype("str"))
    return pd.concat([usual, variants[list(table)]]).drop_duplicates(ignore_index=True)
