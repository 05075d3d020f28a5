"""`annotate`, `recover_cells` and `learn_cells`."""

import os
import warnings

import pandas as pd

from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import Paradigms, for_text, has_table
from morphvec.data.review import read_corrections
from morphvec.data.review.corrections import Corrections
from morphvec.errors import MorphvecError, check_kind, check_whole
from morphvec.recovery import defaults
from morphvec.recovery.corrected import Corrected
from morphvec.recovery.defaults import Background
from morphvec.recovery.defaults import EncoderChoice as Encoder
from morphvec.recovery.forms import NO_CELL
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.learning import QuickLearner
from morphvec.recovery.method import Method

__all__ = ["Background", "Encoder", "annotate", "learn_cells", "recover_cells", "with_method"]


def with_method(
    method: Method,
    table: pd.DataFrame,
    corpus: Corpus,
    corrections: Corrections = None,
    seed: int = 0,
) -> CellModel:
    """The model that labels by a method, once that has learnt from the corrections."""
    answers = read_corrections(corpus, corrections, method.cells[1:].tolist())
    if len(answers):
        method = Corrected.learn(method, corpus, answers["cell"].fillna(NO_CELL).sort_index())
    return CellModel(method, table, corpus, answers, seed)


def learn_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
    corrections: Corrections = None,
) -> CellModel:
    """Make the model that `annotate` and `recover_cells` use, to look inside it or to use it again.

    Parameters
    ----------
    corpus, paradigms, background, seed, encoder, corrections
        As for `annotate`.

    Returns
    -------
    CellModel
        For a corpus or a string, `label_all(text)` gives what `annotate` does, and `label(text)`
        what `recover_cells` does, with a column `homograph`. `all_readings(text)` and
        `readings(text)` give the probability of each cell of those tokens. `twins(corpus)` lists the
        pairs of cells that no form of the text tells apart.

    Examples
    --------
    >>> model = mv.learn_cells(mv.read_corpus("brown[100000]"), background=None)
    >>> model.label("She walked home. She has walked home.")["cell"].tolist()
    ['V;PST', 'V;V.PTCP;PST']
    """
    check_whole("seed", seed, 0)
    check_kind("corpus", corpus, Corpus, "read_corpus")
    if not isinstance(encoder, bool | str | os.PathLike | None):
        raise MorphvecError(f"encoder must be True, None, a name or a folder, not {encoder!r:.60}.")
    if not isinstance(background, Corpus | None) and background != "default":
        background = read_corpus(background, corpus.language)
    table = defaults.choose_table(paradigms, corpus, background)
    method = defaults.choose_method(corpus, table, background, seed, encoder)
    return with_method(method, table, corpus, corrections, seed)


def annotate(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
    corrections: Corrections = None,
) -> pd.DataFrame:
    """Give every noun, adjective and verb a cell, listed or not. Its own tags are never read.

    Parameters
    ----------
    corpus
        A corpus from `read_corpus`.
    paradigms
        A table of lexeme, cell and form, or what `read_paradigms` takes. By default, the table of
        the corpus's language. If it has none, the tagger goes without.
    background
        A large text in the same language, for the quick learner to learn from in place of the
        corpus: a corpus, a name or a path. By default English and French have one.
    seed
        The same seed gives the same answers.
    encoder
        A pretrained encoder, which is a download: True for the language's best, or a model's name
        or folder. None is the quick learner alone, which works offline. The default is None for
        English, and True for other languages.
    corrections
        Cells that you have checked, which stand and also teach: a sheet from `write_review`, an
        edited export, a list of such files, or a DataFrame with a column `cell`, indexed by token.

    Returns
    -------
    DataFrame
        A row for each word, indexed like `corpus.tokens`. `cell` is missing for a word that has
        none, and `probability` is that of the answer. `lexeme` is missing for an unlisted form.
        `source` is "table" if the table has this form in this cell, "correction" if you gave the
        cell, and otherwise "guess". `alternatives` has the next likeliest answers.

    Examples
    --------
    >>> labels = mv.annotate(mv.read_corpus("brown[100000]"), background=None)
    >>> labels.query("form == 'years'")["cell"].mode()[0]
    'N;PL'
    """
    return learn_cells(corpus, paradigms, background, seed, encoder, corrections).label_all(corpus)


def recover_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
    corrections: Corrections = None,
) -> pd.DataFrame:
    """Find the cell of each token whose form fills several. Its own tags are never read.

    Where the quick learner has nothing to tell two cells apart by, they share the probability, and
    a warning names them.

    Parameters
    ----------
    corpus, paradigms, background, seed, encoder, corrections
        As for `annotate`, but that there must be a table.

    Returns
    -------
    DataFrame
        `form`, `cell`, `probability` and `lexeme`, indexed like `corpus.tokens`. The probability
        is the cell's among the cells of the table's parts of speech. A token that is taken for
        another word, such as the noun in *a cut*, has no cell or lexeme, and the probability is
        that of this. With corrections there is also a `source`, as from `annotate`.

    Examples
    --------
    >>> cells = mv.recover_cells(mv.read_corpus("brown[100000]"), background=None)
    >>> cells.query("form == 'said'")["cell"].mode()[0]
    'V;PST'
    """
    check_kind("corpus", corpus, Corpus, "read_corpus")
    if paradigms is None and not has_table(corpus.language):
        for_text(None, corpus)  # which explains that there is none
    model = learn_cells(corpus, paradigms, background, seed, encoder, corrections)
    labels = model.label(corpus).drop(columns="homograph")
    pretrained = background is not None and corpus.language in defaults.BACKGROUNDS
    if isinstance(model.method, QuickLearner) and not pretrained:
        twins = model.twins(corpus)
        twins = twins[twins["tokens"] > len(labels) / 20].head(3)
        if len(twins):
            pairs = "; nor ".join(twins["cell"] + " from " + twins["twin"])
            warnings.warn(
                f"Nothing in {corpus.name} tells {pairs}. Such cells share their probability, and "
                "the label is a guess. An encoder may tell them apart: try encoder=True.",
                stacklevel=2,
            )
    return labels
