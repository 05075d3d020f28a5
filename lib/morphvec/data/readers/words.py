"""Splitting what stands between two spaces into tokens, by spaCy's rules for the language."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from morphvec.cache import cached
from morphvec.errors import MorphvecError

_LONGEST_WORD = 200  # characters. spaCy's time grows with the square of a longer run.
# spaCy splits at dashes only between letters, which would leave `said,—"No` in one piece.
_DASH = re.compile(r"(—+|-{2,})")
_PIECE = re.compile(r"\w+|\W")
_CONTRACTION = re.compile(r"[^.]*[^\W\d]('|-[^\W\d])[^\W\d][^.]*\.*\W*")
# A word, and the usual punctuation around it. A full stop after a capital may mark an initial.
_USUAL = re.compile(r"""([("«]?)([^\W\d_]+(?:'[a-z]+)?)(["»)]?[,;!?]?|:|["»)]?\.|[,.!?]")""")
_PROBES = ['"quz",', "(quz).", "«quz»;", "quz:", 'quz."', 'quz,"', "Quz.", "quz!", 'quz?"', "QUZ"]


@cache
def _tokenizer(language: str) -> Any:
    import spacy

    try:
        return spacy.blank(language).tokenizer
    except ImportError as error:
        raise MorphvecError(
            f"spaCy cannot split the words of language {language!r}. Give a code such as 'en' or "
            "'fr', or 'xx' for rules that suit most languages written with spaces."
        ) from error


def by_spacy(run: str, language: str) -> list[str]:
    """The tokens of any run. A contraction in capitals is split as it is in lower case."""
    forms = []
    for part in _DASH.split(run):
        shouted = part.isupper() and _CONTRACTION.fullmatch(part) and len(part.lower()) == len(part)
        if len(part) > _LONGEST_WORD:
            forms += _PIECE.findall(part)
        elif part:
            sizes = map(len, _tokenizer(language)(part.lower() if shouted else part))
            forms += [part[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
    return forms


@cached(1, "spacy")
def _exceptions(language: str) -> dict[str, list[str]] | None:
    """The tokens of spaCy's listed exceptions. None if the language has rules for plain words too."""
    for probe in _PROBES:
        if by_spacy(probe, language) != _PIECE.findall(probe):
            return None
    return {run: by_spacy(run, language) for run in _tokenizer(language).rules}


def splitter(language: str) -> Callable[[str], list[str]]:
    """A function that gives what `by_spacy` gives, and needs no spaCy for the usual run."""
    exceptions = _exceptions(language)
    if exceptions is None:
        return lambda run: by_spacy(run, language)
    # Words that make an exception together with punctuation, as in `Mr.` or `(o:`.
    edged = {
        usual[2] for usual in map(_USUAL.fullmatch, exceptions) if usual and usual[1] + usual[3]
    }

    def split(run: str) -> list[str]:
        if run in exceptions:
            return exceptions[run]
        if run.isalpha():
            return [run]
        if usual := _USUAL.fullmatch(run):
            before, word, after = usual.groups()
            doubtful = word in edged or (after[:1] == "." and not word[-1].islower())
            if not doubtful and (word.isalpha() or word in exceptions):
                return [*before, *split(word), *after]
        return by_spacy(run, language)

    return split
