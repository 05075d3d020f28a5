"""The box for a base."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.derivation.data import KINDS
from morphvec.derivation.model import LONGEST, DerivationModel
from morphvec.errors import MorphvecError
from morphvec.notebook import plots


def derivations(model: DerivationModel, base: str) -> Axes:
    """A base's three best candidates under each of the four commonest transformations."""
    if len(base.split()) != 1 or len(base) > LONGEST:
        raise MorphvecError(f"Type one word of up to {LONGEST} letters.")
    taught = model.pairs["base"]
    if set(base.lower()).isdisjoint("".join(taught).lower()):
        raise MorphvecError(
            f"The model has never seen these letters. Try a word like {taught[0]!r}."
        )
    names = model.transformations[:4]
    best = model.rank(pd.DataFrame({"base": base, "transformation": names}), 3)
    if best.empty:
        raise MorphvecError(f"No rule that the model has learnt fits {base!r}. Try {taught[0]!r}.")
    title = f"What {base} would give, if it could undergo each transformation"
    if base not in model.lexicon:
        title += ". No word list has this base"
    answered = set(best["transformation"])
    if unfit := [KINDS.get(name, name) for name in names if name not in answered]:
        title += f". No rule fits it for: {', '.join(unfit)}"
    labels = best["transformation"].replace(KINDS) + ": " + best["derived"]
    shares = best["score"].set_axis(labels + np.where(best["taught"], " (taught)", ""))
    colours = np.where(best["rank"] == 1, plots.OURS, plots.SKY).tolist()
    return plots.bars(title, "share among the transformation's candidates", shares, colours)
