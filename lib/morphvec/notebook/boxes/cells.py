"""The box for a sentence."""

import re

from matplotlib.axes import Axes

from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError
from morphvec.notebook import plots
from morphvec.recovery.labelling import CellModel


def _why_nothing(model: CellModel, text: Corpus) -> str:
    words = text.folded()[text.word_mask()].drop_duplicates().astype("str")
    listed = words.isin(model.table["form"])
    groups = {"These fill just one": words[listed], "The paradigms do not list": words[~listed]}
    reasons = [f"{reason}: {', '.join(group)}." for reason, group in groups.items() if len(group)]
    return " ".join(["No word here is known to fill several cells.", *reasons])


def cells(model: CellModel, sentence: str) -> Axes:
    """The recovered cell of each syncretic token of a sentence."""
    text = model.as_corpus(re.sub(r"</?[A-Za-z][^<>]*>", " ", sentence))  # pasted markup is no word
    labels = model.label(text)
    if labels.empty:
        raise MorphvecError(_why_nothing(model, text))
    names = labels["form"] + ": " + labels["cell"].fillna("another word of this spelling")
    colours = [plots.OURS if known else plots.CONTROL for known in labels["cell"].notna()]
    title = sentence if len(sentence) <= 150 else sentence[:149] + "…"
    return plots.bars(title, "probability", labels["probability"].set_axis(names), colours)
