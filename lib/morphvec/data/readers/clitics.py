"""spaCy's rules, for languages that write two words as one: *did|n't*, *l'|homme*, *geht|'s*."""

import re
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from morphvec.cache import cached

LANGUAGES = {"en", "fr", "de", "it", "ca", "ro"}
_LONGEST_WORD = 200  # characters. spaCy's time grows with the square of a longer run.
# spaCy splits at dashes only between letters, which would leave `said,—"No` in one piece.
_DASH = re.compile(r"(—+|-{2,})")
_PIECE = re.compile(r"\w+|\W")
_CONTRACTION = re.compile(r"[^.]*[^\W\d]('|-[^\W\d])[^\W\d][^.]*\.*\W*")
# A word, and the usual punctuation around it. A full stop after a capital may mark an initial.
_USUAL = re.compile(
    r"""([("«]?)([^\W\d_]+(?:'[a-z]+|(?:-[^\W\d_]+)+)?|[0-9]+)(["»)]?[,;!?]?|:|["»)]?\.|[,.!?]")"""
)
_PROBES = """(quz). "quz", «quz»; quz: quz." quz," Quz. quz! quz?" QUZ (90),""".split()


@cache
def _tokenizer(language: str) -> Any:
    import spacy

    pipeline: Any = spacy.blank(language)
    pipeline.vocab.lex_attr_getters.clear()  # each new word's shape and the like, which cost most
    return pipeline.tokenizer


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
    if any(by_spacy(probe, language) != _PIECE.findall(probe) for probe in _PROBES):
        return None
    return {run: by_spacy(run, language) for run in _tokenizer(language).rules}


class CliticSplitter:
    """Gives what `by_spacy` gives, and needs no spaCy for the usual run."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.exceptions = _exceptions(language) or {}
        usual = filter(None, map(_USUAL.fullmatch, self.exceptions))
        # Words that make an exception together with punctuation, as in `Mr.` or `(o:`.
        self.edged = {run[2] for run in usual if run[1] or run[3]}
        # Any other run of letters is one word. None if spaCy has rules for plain words too.
        self.listed = self.edged | set(self.exceptions) or None

    def __call__(self, run: str) -> list[str]:
        if run in self.exceptions:
            return self.exceptions[run]
        if self.exceptions and (usual := _USUAL.fullmatch(run)):
            before, word, after = usual.groups()
            initial = after[:1] == "." and not word[-1].islower()
            doubtful = initial or (word in self.edged and word != run)
            whole = word.isalnum() or ("-" in word and self.language == "de")
            if not doubtful and (whole or word in self.exceptions):
                return [*before, *self.exceptions.get(word, [word]), *after]
        return by_spacy(run, self.language)
