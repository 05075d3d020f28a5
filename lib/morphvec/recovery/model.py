"""`recover_cells` and `learn_cells`: the learner with its default table, background and encoder."""

import os
import warnings
from functools import partial
from typing import Any

import pandas as pd

from morphvec.cache import cached
from morphvec.data.cells import features
from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import Paradigms, for_text, read_paradigms
from morphvec.data.sources import SOURCES
from morphvec.errors import MorphvecError, check_kind, check_whole
from morphvec.recovery.contexts import Contexts
from morphvec.recovery.labelling import CellModel, Encoder
from morphvec.recovery.learning import State, begin, learn
from morphvec.recovery.lexicon import Lexicon

BACKGROUNDS = {"en": "english-mix", "fr": "eltec-fra"}
type Background = Corpus | str | os.PathLike[str] | None
_SLOW = 200_000  # tokens from which learning is worth caching
_HUGE = 1_000_000  # rows from which a table is cut to the lexemes that occur


def _english_nouns() -> list[str]:
    """WordNet's nouns, but for those that are adjectival participles as well: *the wounded*."""
    nouns, adjectives = (
        {line.partition(" ")[0] for line in file.read_text("utf-8").splitlines()}
        for file in (SOURCES["wordnet"].files(f"index.{part}")[0] for part in ("noun", "adj"))
    )
    return sorted(filter(str.isalpha, nouns - {word for word in adjectives if word[-2:] == "ed"}))


@cached(2, "scikit-learn")
def _quick_learner(
    text: pd.DataFrame | str, language: str, table: pd.DataFrame, english: bool, seed: int
) -> dict[str, Any]:
    """Learn from tokens, or from a named corpus, which is then read only if this is not cached."""
    corpus = read_corpus(text) if isinstance(text, str) else Corpus("", text, pd.Series(), language)
    lists_nouns = any("N" in features(cell) for cell in table["cell"].unique())
    lexicon = Lexicon.of(table, _english_nouns() if english and not lists_nouns else ())
    first = begin(corpus, lexicon, seed)
    state = learn(first, Contexts(corpus, lexicon, first.classes), seed)
    return state._asdict() | {"lexicon": tuple(lexicon)}


def _is_foreign(table: pd.DataFrame, corpus: Corpus) -> bool:
    """Whether a user's table shows that the text is not in the language that it was read as."""
    forms = corpus.folded()
    listed = forms[forms.isin(table["form"])]
    return listed.isin(read_paradigms(corpus.language)["form"]).mean() < 0.5


def _usable(table: pd.DataFrame, texts: list[Corpus]) -> pd.DataFrame:
    """A table that has something to say of these texts. A huge one is cut to their lexemes."""
    forms = pd.concat(text.folded().drop_duplicates().astype("str") for text in texts)
    lexemes = table["lexeme"][table["form"].isin(forms)].unique()
    if not len(lexemes):
        raise MorphvecError(
            f"No form of the paradigms occurs in {texts[-1].name}, so there is nothing to learn "
            "from. Check the language and the table, or give a larger text as background."
        )
    if len(table) > _HUGE:
        return table[table["lexeme"].isin(lexemes)].reset_index(drop=True)
    return table


def _learn_from(
    teacher: Corpus | str, language: str, table: pd.DataFrame, english: bool, seed: int
) -> State:
    text = teacher if isinstance(teacher, str) else teacher.tokens[["sentence", "form"]]
    slow = isinstance(text, str) or len(text) > _SLOW
    step = _quick_learner if slow else _quick_learner.__wrapped__
    parts = step(text, language, table, english, seed)
    return State(**parts)._replace(lexicon=Lexicon(*parts["lexicon"]))


def learn_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
) -> CellModel:
    """Learn the contexts of a language's cells, from a text with no tags.

    Parameters
    ----------
    corpus, paradigms, background, seed, encoder
        As for `recover_cells`.

    Returns
    -------
    CellModel
        `label(text)` gives what `recover_cells` does, for a corpus or a string, and a column
        `homograph`. `readings(text)` gives the probability of every cell of every such token, and
        `twins(corpus)` the pairs of cells that the quick learner has no way to tell apart.

    Examples
    --------
    >>> model = mv.learn_cells(mv.read_corpus("brown[100000]"), background=None)
    >>> model.label("She walked home. She has walked home.")["cell"].tolist()
    ['V;PST', 'V;V.PTCP;PST']
    """
    check_whole("seed", seed, 0)
    check_kind("corpus", corpus, Corpus, "read_corpus")
    language = corpus.language
    if not isinstance(encoder, bool | str | os.PathLike | None):
        raise MorphvecError(f"encoder must be True, None, a name or a folder, not {encoder!r:.60}.")
    if encoder == "default":
        encoder = language not in BACKGROUNDS
    default = isinstance(background, str) and background == "default"
    if not default and background is not None and not isinstance(background, Corpus):
        background = read_corpus(background, language)
    texts = [corpus, background] if isinstance(background, Corpus) else [corpus]
    whole = for_text(paradigms, *texts)
    helped = language == "en" or (default and language in BACKGROUNDS)  # by nouns or a background
    native = helped and (paradigms is None or not _is_foreign(whole, corpus))
    teacher: Corpus | str = BACKGROUNDS[language] if default and native else texts[-1]
    table = whole if isinstance(teacher, str) else _usable(whole, texts)
    before = state = _learn_from(teacher, language, table, native and language == "en", seed)
    if teacher is corpus:
        before = state.without_weights()
    else:
        state = learn(state, Contexts(corpus, state.lexicon, state.classes), seed)
    again = partial(learn_cells, paradigms=paradigms, background=teacher, seed=seed)
    return CellModel(state, before, table, corpus, encoder, seed, None if table is whole else again)


def recover_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
) -> pd.DataFrame:
    """Find the cell of each token whose form fills several. Tags and lemmas are never read.

    Where nothing in the text tells two cells apart, they share the probability, and a warning
    names them.

    Parameters
    ----------
    corpus
        A corpus from `read_corpus`.
    paradigms
        A table of lexeme, cell and form, or what `read_paradigms` takes. By default, the table of
        the corpus's language.
    background
        A large text in the same language, to learn from first: a corpus, a name or a path. By
        default English and French have one. With None, the corpus alone is learnt from.
    seed
        The same seed gives the same answers.
    encoder
        A pretrained encoder to refine the answers, which is a download: True for the language's
        best, or a model's name or folder. None is the quick learner alone, which works offline.
        The default is None for English and French, and True for other languages.

    Returns
    -------
    DataFrame
        `form`, `cell`, `probability` and `lexeme`, indexed like `corpus.tokens`. The probability
        is the cell's among the form's cells. A token that is taken for a word outside the table,
        such as the noun in *a cut*, has no cell or lexeme, and the probability is that of this.

    Examples
    --------
    >>> cells = mv.recover_cells(mv.read_corpus("brown[100000]"), background=None)
    >>> cells.query("form == 'said'")["cell"].mode()[0]
    'V;PST'
    """
    model = learn_cells(corpus, paradigms, background, seed, encoder)
    labels = model.label(corpus).drop(columns="homograph")
    twins = model.twins(corpus).query(f"tokens > {len(labels) / 20}").head(3)
    if len(twins) and not model.encoder:
        pairs = "; nor ".join(twins["cell"] + " from " + twins["twin"])
        warnings.warn(
            f"Nothing in {corpus.name} tells {pairs}. Such cells share their probability, and "
            "the label is a guess. An encoder may tell them apart: try encoder=True.",
            stacklevel=2,
        )
    return labels
