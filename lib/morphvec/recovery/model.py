"""`recover_cells` and `learn_cells`: the learner with its default table and background text."""

import os
from dataclasses import replace

import pandas as pd

from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus, map_types
from morphvec.data.paradigms.tables import read_paradigms
from morphvec.errors import MorphvecError, check_whole
from morphvec.recovery.learning import CellModel, adapt, learn_from
from morphvec.recovery.shape import unambiguous

BACKGROUNDS = {"en": "english-mix", "fr": "eltec-fra"}
type Paradigms = pd.DataFrame | str | os.PathLike[str] | None
type Background = Corpus | str | os.PathLike[str] | None


def _default_background(corpus: Corpus, own_table: pd.DataFrame | None) -> str | None:
    """The language's background, unless a user's table shows that the text is in another."""
    if own_table is not None and corpus.language in BACKGROUNDS:
        forms = corpus.folded()
        listed = forms[forms.isin(own_table.get("form", []))]
        if listed.isin(read_paradigms(corpus.language)["form"]).mean() < 0.5:
            return None
    return BACKGROUNDS.get(corpus.language)


def learn_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: None = None,
) -> CellModel:
    """Learn cells from a background text, and adapt them to `corpus`. `.label(corpus)` applies them.

    `paradigms` is a table or file of lexeme, cell and form; by default, that of the corpus's
    language. `background` is a large text in the same language: by default one of `BACKGROUNDS`,
    where the language has one. With None, the corpus alone is learnt from.
    """
    check_whole("seed", seed, 0)
    if not isinstance(corpus, Corpus):
        raise MorphvecError("Give a corpus that read_corpus has read, as in read_corpus('my.txt').")
    table = (
        paradigms
        if isinstance(paradigms, pd.DataFrame)
        else read_paradigms(paradigms or corpus.language)
    )
    if background == "default":
        background = _default_background(corpus, None if paradigms is None else table)
    if background is None:
        return learn_from(corpus, table, seed)
    if not isinstance(background, Corpus):
        background = read_corpus(background, corpus.language)
    return adapt(learn_from(background, table, seed), corpus, seed)


def recover_cells(
    corpus: Corpus, paradigms: Paradigms = None, background: Background = "default", seed: int = 0
) -> pd.DataFrame:
    """The form, cell and probability of each token whose form fills several cells.

    The index is that of `corpus.tokens`. The corpus's own tags and lemmas are never read. The
    arguments are those of `learn_cells`.
    """
    return learn_cells(corpus, paradigms, background, seed).label(corpus)[
        ["form", "cell", "probability"]
    ]


def retag(corpus: Corpus, labels: pd.DataFrame, table: pd.DataFrame) -> Corpus:
    """The corpus with recovered cells in place of its own, ready for a tagged space.

    An unambiguous form takes its cell from the table. A likely homograph takes none.
    """
    single = unambiguous(table)
    cells = map_types(
        corpus.folded(), dict(zip(single["form"], single["cell"], strict=True)).get
    ).astype("str")
    cells.update(labels["cell"][labels["homograph"] < 0.5])
    cells = cells.astype("category")
    return replace(corpus, tokens=corpus.tokens.assign(cell=cells), tags=cells)
