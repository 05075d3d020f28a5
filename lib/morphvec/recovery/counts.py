"""`count_cells`: how often each lexeme occurs in each cell."""

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import Paradigms
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.model import Background, Encoder, learn_cells

_DOUBT = 7  # the odds of all a count's tokens may be off together, by this factor


def _bound(parts: pd.DataFrame, side: int) -> pd.Series:
    """The lowest (-1) or highest (1) likely count: with all the odds moved that way, and by luck."""
    stated = parts["probability"].clip(upper=0.999)
    odds = stated / (1 - stated) * _DOUBT ** float(side)
    chance = odds / (odds + 1)
    moments = parts.assign(mean=chance, variance=chance * (1 - chance), most=1)
    sums = moments.groupby(["lexeme", "cell"])[["mean", "variance", "most"]].sum()
    bound = sums["mean"] + side * 1.96 * np.sqrt(sums["variance"])
    return bound.round().clip(0, sums["most"]).astype(int)


def expected_counts(model: CellModel, corpus: Corpus, readings: pd.DataFrame) -> pd.DataFrame:
    """What `count_cells` gives, from a model and its `readings` of the syncretic tokens."""
    parts = model.all_readings(corpus).dropna(subset=["cell", "lexeme"])
    parts = parts.assign(
        single=~parts["token"].isin(readings["token"]) & (parts["probability"] > 0.5)
    )
    sums = parts.groupby(["lexeme", "cell"])[["probability", "single"]].sum()
    tokens = sums["probability"]
    columns = {"tokens": tokens, "low": _bound(parts, -1), "high": _bound(parts, 1)}
    return pd.DataFrame(columns | {"unambiguous": sums["single"]}).reset_index()


def count_cells(
    corpus: Corpus,
    paradigms: Paradigms = None,
    background: Background = "default",
    seed: int = 0,
    encoder: Encoder = "default",
) -> pd.DataFrame:
    """Count each lexeme's tokens in each cell. A syncretic token is divided by its probabilities.

    Parameters
    ----------
    corpus, paradigms, background, seed, encoder
        As for `recover_cells`.

    Returns
    -------
    DataFrame
        A row for each `lexeme` and `cell` whose form occurs. `tokens` is the expected count, and
        `low` to `high` an interval in whole tokens, which is meant to hold the true count in this
        text 95% of the time. It fails where a frequent homograph goes unnoticed. `unambiguous` counts the
        tokens whose form fills no other cell. The part of a token that may be another word of the
        same spelling is left out.

    Examples
    --------
    >>> counts = mv.count_cells(mv.read_corpus("brown[100000]"), background=None)
    >>> counts.query("lexeme == 'say'").set_index("cell")["tokens"].idxmax()
    'V;PST'
    """
    model = learn_cells(corpus, paradigms, background, seed, encoder)
    return expected_counts(model, corpus, model.readings(corpus))
