"""The box for a sentence."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.data.corpus import Corpus, fold
from morphvec.data.readers.text import tokenize
from morphvec.errors import unknown_word
from morphvec.notebook import plots
from morphvec.recovery.learning import CellModel


def cells(model: CellModel, sentence: str) -> Axes:
    """The recovered cell of each syncretic token of an English sentence."""

    text = Corpus.from_tokens("", tokenize([sentence], "en"))
    labels = model.label(text)[:15] if len(text.tokens) else pd.DataFrame()
    if not len(labels):
        words = [fold(form) for form in text.tokens["form"].tolist()] or [sentence]
        word = max(words, key=lambda form: (form.endswith("ed"), len(form)))
        known = model.lexicon.forms[model.lexicon.syncretic[:-1]]
        raise unknown_word(word, known, "is no syncretic form, nor is any other word here")
    names = labels["form"] + ": " + labels["cell"]
    names += np.where(labels["homograph"] > 0.5, " (if it is a verb)", "")
    return plots.bars(
        sentence[:150], "probability of the cell", labels["probability"].set_axis(names), plots.OURS
    )
