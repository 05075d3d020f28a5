"""Splitting what stands between two spaces into tokens, by Unicode's classes of characters.

The rules are those of Unicode's annex 29, with three changes. A hyphen inside a word stays there.
An abbreviation keeps its stop. And Chinese, Thai and the like are split only where the text is.
"""

import warnings

import pandas as pd
import regex

from morphvec.cache import cached
from morphvec.errors import MorphvecError

_INSIDE = r"[\w\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{WB=Katakana}\p{WB=Extend}\p{WB=Format}་]"
_JOINTS = [
    r"(?<=[\p{L}\p{M}])[\p{WB=MidLetter}\p{WB=MidNumLet}](?=\p{L})",  # EU:n, t.ex
    r"(?<=\d)[\p{WB=MidNum}\p{WB=MidNumLet}](?=\d)",  # 3,5
    r"(?<=\p{WB=Hebrew_Letter})\"(?=\p{WB=Hebrew_Letter})",  # an acronym
    r"['-]",
]
_WORD = rf"[\w\p{{L}}]{_INSIDE}*(?:(?:{'|'.join(_JOINTS)}){_INSIDE}+)*"
_TOKEN = regex.compile(rf"(?:\p{{Lu}}\.)+|{_WORD}|\.+|-+|\X")  # initials come first
# The scripts that are written without spaces, and a mean length that their words stay under.
_UNSPACED = {
    r"[\p{Han}\p{Hiragana}\p{Katakana}]": 3.5,
    r"[\p{Line_Break=SA}\p{Tibetan}]": 9,
}


@cached(1, "spacy")
def _abbreviations(language: str) -> list[str]:
    """Those that spaCy lists for the language, if it knows it, each without its last stop."""
    from spacy.lang.tokenizer_exceptions import BASE_EXCEPTIONS
    from spacy.util import get_lang_class

    try:
        listed = get_lang_class(language).Defaults.tokenizer_exceptions
    except ImportError:
        return []
    return [run[:-1] for run in listed if run.endswith(".") and run not in BASE_EXCEPTIONS]


class WordSplitter:
    """Gives the tokens of a run. Any run of letters that is not `listed` is one word."""

    def __init__(self, language: str) -> None:
        self.listed = set(_abbreviations(language))

    def __call__(self, run: str) -> list[str]:
        forms: list[str] = []
        for form in _TOKEN.findall(run):
            if form == "." and forms and forms[-1] in self.listed:
                forms[-1] += form
            else:
                forms.append(form)
        return forms


def check_english(forms: pd.Series, name: object) -> None:
    """Warn if a text is in another script than English, which is the default language."""
    counts = forms.value_counts()
    letters = [regex.search(r"(\p{Latin})|\p{L}", form) for form in counts.index.tolist()]
    latin = counts[[bool(letter and letter[1]) for letter in letters]].sum()
    if latin < counts[[bool(letter) for letter in letters]].sum() / 2:
        warnings.warn(
            f"{name} is read by the rules of English, but is in another script. Give its code, as "
            "in language='ar'.",
            stacklevel=4,
        )


def check_spaced(forms: pd.Series, name: object) -> None:
    """Refuse a text whose "words" are whole clauses, as its script puts no spaces between them."""
    counts = forms.value_counts()
    lengths = counts.index.astype("str").str.len().to_numpy()
    spellings = counts.index.tolist()
    for script, longest in _UNSPACED.items():
        starts_in_script = regex.compile(script).match
        inside = [bool(starts_in_script(form)) for form in spellings]
        characters = lengths[inside] @ counts[inside]
        common = characters > lengths @ counts / 3
        if common and characters > longest * counts[inside].sum():
            raise MorphvecError(
                f"{name} is written without spaces, as in {counts.index[inside][0][:20]!r}. Put "
                "spaces between its words with a segmenter for the language, and read the result."
            )
