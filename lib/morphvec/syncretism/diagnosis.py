"""Why an analogy fails: what a wrong answer is, and how varied a reference's contexts are."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from morphvec.syncretism.setting import Setting
from morphvec.vectors.training import check_options, encode, marks

OWN_LEXEME = "another cell of the lexeme"
RIGHT_CELL = "the right cell of another lexeme"
NEITHER = "neither"
_SAMPLE = 100  # context words; a form with 20 tokens has about twice as many


def wrong_answers(setting: Setting, answers: pd.DataFrame) -> pd.DataFrame:
    """The wrong ones among `setting.solve`'s answers, each with its `kind`.

    Any form of the query's own lexeme is `OWN_LEXEME`, whatever its mark. So is the expected
    spelling with no mark, which stands for the tokens that are tagged as neither cell.
    """
    wrong = answers[~answers["correct"]]
    source_mark, target_mark = marks(setting.cells)
    forms = wrong["answer"].str.removesuffix(source_mark).str.removesuffix(target_mark)
    table = setting.paradigms[setting.paradigms["lexeme"].isin(wrong["lexeme"].unique())]
    listed = pd.MultiIndex.from_frame(table[["lexeme", "form"]])
    own = pd.MultiIndex.from_arrays([wrong["lexeme"], forms]).isin(listed)
    in_target = wrong["answer"].str.endswith(target_mark)
    return wrong.assign(kind=np.select([own, in_target], [OWN_LEXEME, RIGHT_CELL], NEITHER))


def expected_types(counts: np.ndarray, size: int) -> float:
    """How many distinct words a random sample of `size` tokens holds, on average (rarefaction)."""
    distinct, repeats = np.unique(counts, return_counts=True)
    missed = hypergeom.pmf(0, counts.sum(), distinct, size)
    return float(repeats @ (1 - missed))


def _context_counts(ids: np.ndarray, spans: np.ndarray, word: int, window: int) -> np.ndarray:
    """How often each word that stands within `window` places of `word`, in its sentence, does so."""
    places = np.flatnonzero(ids == word)
    starts, stops = spans[np.searchsorted(spans[:, 1], places, side="right")].T
    offsets = np.delete(np.arange(-window, window + 1), window)
    around = places[:, None] + offsets
    inside = (around >= starts[:, None]) & (around < stops[:, None])
    return np.unique(ids[around[inside]], return_counts=True)[1]


def variety(setting: Setting, lexemes: pd.DataFrame) -> pd.Series:
    """For each lexeme, the share of distinct words in a sample of its forms' context words.

    Every form's sample has the same size, or the frequent forms would seem the more varied just
    for being frequent. The figure is the mean over the two cells.
    """
    training = check_options(setting.training)[1]
    ids, spans, vocabulary = encode(setting.corpus, setting.cells, training.min_count)
    keys = (lexemes[["source", "target"]] + marks(setting.cells)).stack()
    contexts = [
        _context_counts(ids, spans, word, training.window)
        for word in vocabulary.index.get_indexer(keys)
    ]
    size = max(1, min(_SAMPLE, *(counts.sum() for counts in contexts)))
    shares = pd.Series([expected_types(counts, size) / size for counts in contexts], keys.index)
    return shares.groupby(level=0, sort=False).mean()
