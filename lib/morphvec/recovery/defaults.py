"""Which table, background and method a text gets, from a user's arguments."""

import os
from dataclasses import replace

import pandas as pd

from morphvec.cache import cached
from morphvec.data.cells import part_of_speech
from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms import english_words
from morphvec.data.paradigms.tables import COLUMNS, Paradigms, for_text, has_table, read_paradigms
from morphvec.errors import MorphvecError
from morphvec.recovery import references, settings
from morphvec.recovery.forms import among, count_forms, is_spelt, rows_of
from morphvec.recovery.learning import Learnt, QuickLearner, learn
from morphvec.recovery.method import Method
from morphvec.recovery.tagger import Tagger
from morphvec.recovery.tagging import Tagging
from morphvec.vectors.contextual import ENGLISH, MULTILINGUAL, Encoder

BACKGROUNDS = {"en": "english-mix", "fr": "eltec-fra"}
type Background = Corpus | str | os.PathLike[str] | None
type EncoderChoice = bool | str | os.PathLike[str] | None
_SLOW = 200_000  # tokens from which learning is worth caching
_FEW_WORDS = 8  # cannot show that a text is not English


def _check_english(corpus: Corpus) -> None:
    """Refuse a text that was read as English, and has neither its words nor its grammar."""
    counts = count_forms(corpus.folded())
    counts = counts[is_spelt(counts.index)]
    grammar = counts[counts.index.isin(english_words.FUNCTION_WORDS)].sum()
    if counts.sum() < _FEW_WORDS or grammar > counts.sum() / 4:
        return
    known = pd.concat([read_paradigms("en")["form"], english_words.other_words()["form"]])
    share = counts[among(counts.index, known)].sum() / counts.sum()
    if share < 0.6:
        raise MorphvecError(
            f"{corpus.name} was read as English, but only {share:.0%} of its words are English. Give "
            "its language, as in read_corpus(..., language='nl'). If it is English, give paradigms='en'."
        )


def choose_table(paradigms: Paradigms, corpus: Corpus, background: Background) -> pd.DataFrame:
    """The table as the text spells it. A language that has none gets an empty one."""
    if paradigms is None and not has_table(corpus.language):
        return pd.DataFrame(columns=COLUMNS, dtype="str")
    if paradigms is None and corpus.language == "en":
        _check_english(corpus)
    others = [background] if isinstance(background, Corpus) else []
    table = for_text(paradigms, corpus, *others)
    if corpus.language == "en" and table.equals(read_paradigms("en")):
        return pd.concat([table, english_words.CONTRACTIONS], ignore_index=True)
    return table


def _is_native(table: pd.DataFrame, corpus: Corpus) -> bool:
    """Whether the text is in the language that it was read as, going by the forms of its table."""
    counts = count_forms(corpus.folded())
    counts = counts[among(counts.index, table["form"])]
    ours = counts[among(counts.index, read_paradigms(corpus.language)["form"])]
    return bool(2 * ours.sum() >= counts.sum())


@cached("scikit-learn", "scipy")
def _learnt(
    text: pd.DataFrame | str, language: str, table: pd.DataFrame, english: bool, seed: int
) -> Learnt:
    """Learn from tokens, or from a named corpus, which is then read only if this is not cached."""
    corpus = read_corpus(text) if isinstance(text, str) else Corpus("", text, pd.Series(), language)
    if rows_of(table, corpus.folded().cat.categories).empty:
        raise MorphvecError(
            "No form of the paradigms occurs in the text, so there is nothing to learn from. Check "
            "the language and the table, or give a larger text as background."
        )
    return learn(corpus, with_other_words(table, english), table["form"], seed)


def with_other_words(table: pd.DataFrame, english: bool) -> pd.DataFrame:
    """A table of English verbs gains the nouns, and the words that have no cell."""
    if english and "N" not in map(part_of_speech, table["cell"].unique()):
        return pd.concat([table, english_words.other_words()], ignore_index=True)
    return table


def quick_learner(
    corpus: Corpus, table: pd.DataFrame, background: Background, english: bool, seed: int
) -> QuickLearner:
    """It learns from the background if there is one, and otherwise from the corpus."""
    if table.empty:
        raise MorphvecError(
            f"There are no paradigms for {corpus.language!r}, and only the default encoder can do "
            "without. Give the path of a UniMorph or Paralex table, or of a treebank."
        )
    text: pd.DataFrame | str
    if isinstance(background, str) and corpus.language in BACKGROUNDS and _is_native(table, corpus):
        text = BACKGROUNDS[corpus.language]
    else:
        source = background if isinstance(background, Corpus) else corpus
        text = source.tokens[["sentence", "form"]]
    step = _learnt if isinstance(text, str) or len(text) > _SLOW else _learnt.__wrapped__
    learnt = step(text, corpus.language, table, english, seed)
    return QuickLearner(with_other_words(table, english), learnt)


def choose_method(
    corpus: Corpus,
    table: pd.DataFrame,
    background: Background,
    seed: int,
    choice: EncoderChoice,
) -> Method:
    """The quick learner, the tagger, or references through an encoder."""
    english = corpus.language == "en" and _is_native(table, corpus)
    if not choice or (choice == "default" and english):
        return quick_learner(corpus, table, background, english, seed)

    best = ENGLISH if english else MULTILINGUAL
    encoder = Encoder(best if isinstance(choice, bool) or choice == "default" else choice)
    tagger = Tagger.load()
    if encoder.fingerprint == tagger.encoder:
        if corpus.language == "en" and not english:  # it was read as English for want of a language
            corpus = replace(corpus, language="und")
        tagging = Tagging.prepare(tagger, encoder, table, corpus)
        if corpus.language in tagger.cells or tagging.agreement(corpus) >= settings.AGREEMENT:
            return tagging
        return quick_learner(corpus, table, background, english, seed)

    learner = quick_learner(corpus, table, background, english, seed)
    if english and encoder.fills_slots:
        return references.Voting(learner, table, encoder)
    return references.ByVectors.prepare(learner, encoder, corpus)
