"""Marks that a table writes and a text does not, such as Slovene's stress and Latin's length."""

import re
from collections import Counter

import pandas as pd

_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\u0670"
_LETTER = re.compile(f"([^{_MARKS}])([{_MARKS}]+)")
# Stress, tone and length, and the vowel points of Hebrew and Arabic. The breve of й is none.
_ACCENT = re.compile("(?!и\u0306).[\u0300-\u0304\u0306\u030f\u0311\u0323\u0335\u0591-\u0670]")
_STROKED = {"ə": "e\u0335", "ł": "l\u0335"}  # dictionaries' letters, taken as marked ones
_ALWAYS_OPTIONAL = {"е\u0308"}  # one Russian text writes both ё and е for it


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
    letters, skipped = set(), 0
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
        own, full = _marked_letters(text), _marked_letters(table)
        if own <= full:
            rows.append((text, table, frozenset(letter for _, letter in full - own)))
    return pd.DataFrame(rows, columns=["written", "listed", "omitted"])


def _optional(listed: pd.Series, written: pd.Series, omissions: pd.DataFrame) -> set[str]:
    """The marked letters that the text mostly leaves bare, and the accents that it never writes."""
    uses = Counter(letter for form in written.tolist() for _, letter in _marked_letters(form))
    misses = Counter(
        omissions.explode("omitted").drop_duplicates(["written", "omitted"])["omitted"]
    )
    clusters = set(_LETTER.findall(" ".join(listed.tolist())))
    letters = {letter + mark for letter, marks in clusters for mark in marks}
    return {
        letter
        for letter in letters
        if misses[letter] > 2 * uses[letter]
        or (not uses[letter] and _ACCENT.fullmatch(letter))
        or letter in _ALWAYS_OPTIONAL
    }


def respell(table: pd.DataFrame, forms: pd.Index) -> pd.DataFrame:
    """A table without the marks that a text with these `forms` leaves out.

    Where the text does write such a mark now and then, that spelling gets a row as well.
    """
    spelt = _apart(table["form"])
    marked = spelt.str.contains(f"[{_MARKS}]")
    if not marked.any():
        return table
    listed, written = spelt[marked].drop_duplicates(), _apart(pd.Series(forms, dtype="str"))
    omissions = _omissions(listed, written)
    unlisted = ~omissions["written"].isin(spelt[spelt.isin(written)])
    optional = _optional(listed, written, omissions[unlisted])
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
