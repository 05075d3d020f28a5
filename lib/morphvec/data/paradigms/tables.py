"""Tables of paradigms: a language's own, a user's file, or what a treebank attests."""

import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus, fold, map_types
from morphvec.data.languages import is_language, language_code
from morphvec.data.paradigms import english, french, russian
from morphvec.data.paradigms.marks import respell, with_apostrophes
from morphvec.data.readers.paradigms import read_table, without_gaps
from morphvec.data.readers.paralex import is_package, read_package
from morphvec.data.readers.streams import as_file
from morphvec.data.sources import SOURCES
from morphvec.errors import MorphvecError, check_kind

COLUMNS = ["lexeme", "cell", "form"]
type Paradigms = pd.DataFrame | str | os.PathLike[str] | None


def _download(source: str) -> pd.DataFrame:
    tables = [read_table(file, None) for file in SOURCES[source].files()]
    return pd.concat(tables, ignore_index=True)


_LANGUAGES: dict[str, Callable[[], pd.DataFrame]] = {
    "en": english.paradigms,
    "fr": french.paradigms,
    "ru": russian.russian_paradigms,
    "de": partial(_download, "sigmorphon-deu"),
    "is": partial(_download, "unimorph-isl"),
    "nl": partial(_download, "unimorph-nld"),
    "sl": partial(_download, "unimorph-slv"),
    "fi": partial(_download, "sigmorphon-fin"),
    "sv": partial(_download, "sigmorphon-swe"),
    "se": partial(_download, "unimorph-sme"),
}
_AS_WRITTEN = ("en", "fr")  # these tables are spelt as texts are


def has_table(language: object) -> bool:
    """Whether a table of paradigms comes for the language with this code."""
    return is_language(language) and language_code(language) in _LANGUAGES


def attested(corpus: Corpus, least: int = 1) -> pd.DataFrame:
    """The paradigms that a corpus's lemmas and cells show in `least` tokens, commonest first."""
    rows = corpus.tokens.assign(form=corpus.folded()).rename(columns={"lemma": "lexeme"})[COLUMNS]
    sound = map_types(corpus.tags, lambda tag: None if "Typo=Yes" in tag else "").notna()
    counts = rows[sound].groupby(COLUMNS, observed=True).size()
    frequent = counts[counts >= least].sort_values(ascending=False, kind="stable")
    table = frequent.index.to_frame(index=False).astype("str")
    table = table.loc[[any(map(str.isalpha, form)) for form in table["form"]]]
    if table.empty:
        raise MorphvecError(
            f"{corpus.name} attests no paradigms: that takes words with both a lemma and features."
        )
    return table.reset_index(drop=True)


def _is_ours(source: Paradigms) -> bool:
    """UniMorph names a file by its language's three letters, and such a file goes before ours."""
    return has_table(source) and (source in _LANGUAGES or not Path(str(source)).is_file())


def _read(source: Paradigms, encoding: str | None, language: str) -> pd.DataFrame:
    """A table with its forms as they were published."""
    if isinstance(source, pd.DataFrame):
        table = source.reindex(columns=COLUMNS)
        if table.empty or table.isna().any(axis=None):
            raise MorphvecError("Paradigms need the columns lexeme, cell and form, all filled.")
        table = table.astype("str").apply(lambda column: column.str.normalize("NFC").str.strip())
        return without_gaps(table, "The table")
    if _is_ours(source):
        return _LANGUAGES[language_code(source)]().copy()
    if is_language(source) and not Path(str(source)).exists():
        raise MorphvecError(
            f"There are no paradigms for {source!r}. Tables come for {', '.join(_LANGUAGES)}. "
            "For another language, give the path of a UniMorph or Paralex table, or of a treebank."
        )
    if isinstance(source, str | os.PathLike) and is_package(Path(source).expanduser()):
        return read_package(Path(source).expanduser(), encoding)
    file = as_file(source)
    if {".conllu", ".conllup"} & set(file.suffixes):
        return attested(read_corpus(file, language, format="conllu", encoding=encoding))
    return read_table(file, encoding)


def _folded(table: pd.DataFrame, language: str) -> pd.DataFrame:
    forms = table["form"]
    others = ~forms.str.fullmatch("[a-zа-яё]+")  # folding leaves plain lower case as it is
    if others.any():
        forms = forms.mask(others, forms[others].map(partial(fold, language=language)))
        table = table.assign(form=forms).drop_duplicates(ignore_index=True)
    return table


def read_paradigms(
    source: Paradigms = "en", encoding: str | None = None, language: str = ""
) -> pd.DataFrame:
    """Read a table of paradigms.

    Parameters
    ----------
    source
        A language: "en" and "ru" need no network, and "fr", "de", "is", "nl", "sl", "fi", "sv"
        and "sme" are downloads. Or the path of a UniMorph table, or of a Paralex package or its
        folder. Or that of a treebank (`.conllu`), for the paradigms that it attests.
    encoding
        The file's, if it is not UTF-8.
    language
        The file's, where that matters: for Turkish capitals, and for an English or French
        treebank to get the labels that `read_corpus` gives its verbs.

    Returns
    -------
    DataFrame
        `lexeme`, `cell` and `form`, with forms in lower case. Of variants, the usual one is first.

    Examples
    --------
    >>> mv.read_paradigms("en").query("form == 'eaten'").to_numpy().tolist()
    [['eat', 'V;V.PTCP;PST', 'eaten']]
    """
    language = language_code(language)
    return _folded(_read(source, encoding, language), language)


def _single_words(table: pd.DataFrame, written: pd.Index, quietly: bool) -> pd.DataFrame:
    """A table without its forms of several words, unless the text has one as a single token."""
    spaced = table["form"][table["form"].str.contains(" ", regex=False)]
    unmatched = spaced[~spaced.isin(written)]
    if len(unmatched) == len(table):
        raise MorphvecError(
            f"Every form of the table has a space in it, as {unmatched.iloc[0]!r} has, and only "
            "single words are matched. List the word that inflects."
        )
    if len(unmatched) and not quietly:
        warnings.warn(
            f"{len(unmatched):,} of the table's {len(table):,} rows have a form of several words, "
            f"with a space, such as {unmatched.iloc[0]!r}. These are not matched or counted, and "
            "each of their words gets the cell that it would have alone.",
            stacklevel=4,
        )
    return table.drop(unmatched.index).reset_index(drop=True)


def for_text(source: Paradigms, corpus: Corpus, *others: Corpus) -> pd.DataFrame:
    """Paradigms spelt as these corpora's `folded` forms are. None takes the language's table."""
    check_kind("corpus", corpus, Corpus, "read_corpus")
    source = corpus.language if source is None else source
    table = read_paradigms(source, language=corpus.language)
    if _is_ours(source) and language_code(source) in _AS_WRITTEN:
        return table
    forms = pd.concat(text.folded().drop_duplicates().astype("str") for text in (corpus, *others))
    written = pd.Index(forms.unique())
    table = with_apostrophes(respell(table, written, corpus.language), written)
    return _single_words(table, written, quietly=_is_ours(source))


def unambiguous(table: pd.DataFrame) -> pd.DataFrame:
    """The rows whose form fills just one cell, be that in one lexeme or in several."""
    forms = table.drop_duplicates(["form", "cell"])["form"]
    return table[table["form"].isin(forms.drop_duplicates(keep=False))]


def coverage(table: pd.DataFrame, corpus: Corpus) -> float:
    """The share of a corpus's words whose form is in a table from `for_text`."""
    forms = corpus.folded()[corpus.word_mask()]
    listed = table["form"][table["form"].isin(forms.cat.categories)]
    return float(forms.isin(listed).mean())
