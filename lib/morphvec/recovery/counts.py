"""`count_cells`: how often each lexeme occurs in each cell."""

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import Paradigms
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.model import Background, Encoder, learn_cells

_SHARED = 0.1  # the correlation between the errors on two tokens of a lexeme


def expected_counts(model: CellModel, corpus: Corpus, readings: pd.DataFrame) -> pd.DataFrame:
    """What `count_cells` gives, from a model and its `readings` of the syncretic tokens."""
    certain = model.quick_readings(corpus, syncretic=False)
    parts = pd.concat([readings, certain], ignore_index=True).dropna(subset="cell")
    parts = parts.assign(
        lexeme=model.lexemes(corpus, parts),
        variance=(parts["probability"] * (1 - parts["probability"])).clip(lower=0),
        unambiguous=parts.index >= len(readings),
        most=1,
    )
    parts["deviation"] = np.sqrt(parts["variance"])
    sums = parts.drop(columns="token").groupby(["lexeme", "cell"], as_index=False).sum()
    margin = 1.96 * np.sqrt((1 - _SHARED) * sums["variance"] + _SHARED * sums["deviation"] ** 2)
    return sums[["lexeme", "cell"]].assign(
        tokens=sums["probability"],
        low=(sums["probability"] - margin).round().clip(0, sums["probability"].round()).astype(int),
        high=np.minimum(np.ceil(sums["probability"] + margin - 0.5), sums["most"]).astype(int),
        unambiguous=sums["unambiguous"],
    )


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
        `low` to `high` a 95% interval for the true count in this text. `unambiguous` counts the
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
