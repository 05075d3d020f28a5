"""`count_cells`: how often each cell occurs, by lexeme or in total."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import Paradigms, unambiguous
from morphvec.data.review.corrections import Corrections
from morphvec.errors import MorphvecError
from morphvec.recovery import survey
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.model import Background, Encoder, learn_cells
from morphvec.recovery.totals import accuracy, totals


def by_lexeme(model: CellModel, readings: pd.DataFrame) -> pd.DataFrame:
    """The counts of each lexeme's cells, from the `all_readings` of a model's own corpus."""
    keys = ["lexeme", "cell"]
    readings = readings.astype(dict.fromkeys(keys, "str"))
    corrected = readings["token"].isin(model.corrections.index)
    certain = readings[corrected].set_index("token").assign(random=False)
    counts = survey.count(readings, certain, keys)
    listed = readings.dropna(subset=keys)
    listed = listed.assign(form=model.corpus.folded().astype("str").to_numpy()[listed["token"]])
    only_cells = unambiguous(model.table)[["form", "cell"]].drop_duplicates()
    single = listed.merge(only_cells).groupby(keys).size()
    return counts.assign(unambiguous=single.reindex(counts.index, fill_value=0)).reset_index()


def count_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
    corrections: Corrections = None,
    by: str | Sequence[str] = "lexeme",
) -> pd.DataFrame:
    """Count the tokens in each cell. A doubtful token is divided by its probabilities.

    Parameters
    ----------
    corpus, paradigms, background, seed, encoder
        As for `annotate`.
    corrections
        As for `annotate`. A corrected token is counted as you say. The random part of a sheet from
        `write_review` also corrects the bias of totals, and gives their intervals.
    by
        "lexeme" counts each listed lexeme's cells. "cell", or a dimension such as "Case" or "POS",
        gives totals over all words, listed or not. A list such as ["POS", "Case"] crosses them.

    Returns
    -------
    DataFrame
        `tokens` is the estimated count, and `low` to `high` an interval in whole tokens, which is
        meant to hold the true count in this text 95% of the time. By lexeme, there is a row for each
        `lexeme` and `cell` that may occur, and `unambiguous` counts the tokens whose form fills no
        other cell. Totals have a column for each name in `by`. With a random sample, their
        `attrs["accuracy"]` says how many of the labels are right.

    Examples
    --------
    >>> text = mv.read_corpus("brown[100000]")
    >>> counts = mv.count_cells(text, background=None)
    >>> counts.query("lexeme == 'say'").set_index("cell")["tokens"].idxmax()
    'V;PST'
    >>> mv.count_cells(text, background=None, by="Tense")["Tense"].tolist()
    ['PRS', 'PST']
    """
    names: list[Any] = list(by) if isinstance(by, list | tuple) else [by]
    if not names or not all(isinstance(name, str) for name in names) or len({*names}) < len(names):
        raise MorphvecError(
            f"by must be 'lexeme', 'cell', or dimensions such as 'Case', not {by!r}."
        )
    if "lexeme" in names and names != ["lexeme"]:
        raise MorphvecError("by='lexeme' stands alone. It counts each lexeme's cells.")
    learn = partial(learn_cells, corpus, paradigms, background, seed, encoder)
    model = learn(corrections=corrections)
    if names == ["lexeme"]:
        return by_lexeme(model, model.all_readings(corpus))
    checked = model.corrections
    sampled = checked["random"].sum() >= survey.FEWEST
    if sampled:  # a sample cannot judge a model that has learnt from it
        model = learn(corrections=checked[~checked["random"]])
    readings = model.all_readings(corpus)
    counts = totals(readings, checked, names)
    if sampled:
        counts.attrs["accuracy"] = accuracy(readings, checked, corpus.language).to_dict("index")
    return counts
