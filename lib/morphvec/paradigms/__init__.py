"""Paradigms: which form fills which cell of which lexeme. They never come from a corpus's tags."""

import pandas as pd

from morphvec.errors import unknown
from morphvec.paradigms import english

_LANGUAGES = {"en": english.paradigms}


def read_paradigms(source: str = "en") -> pd.DataFrame:
    """A language's verb paradigms: lexeme, cell, form. Of several forms, the usual one is first."""
    if source not in _LANGUAGES:
        raise unknown("language", source, _LANGUAGES)
    return _LANGUAGES[source]().copy()
