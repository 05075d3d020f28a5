"""The box for a base."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.derivation.data import KINDS
from morphvec.derivation.model import DerivationModel
from morphvec.derivation.words import frequencies
from morphvec.errors import MorphvecError, unknown_word
from morphvec.notebook import plots


def derivations(model: DerivationModel, base: str) -> Axes:
    """A base's three best candidates under each of the commonest transformations."""

    if not base.replace("-", "").isalpha():
        raise MorphvecError("Type one word, such as 'employ'.")
    best = model.rank(
        pd.DataFrame({"base": base.lower(), "transformation": model.transformations[:4]}), 3
    )
    title = f"What {base} would give, if it could undergo each transformation"
    if base.lower() not in frequencies():
        common = [word for word, zipf in frequencies().items() if zipf > 3]
        title = str(unknown_word(base, common, "is not attested, so spelling alone decides"))
    names = best["transformation"].replace(KINDS) + ": " + best["derived"]
    colours = np.where(best["rank"] == 1, plots.OURS, plots.SKY).tolist()
    return plots.bars(
        title, "share among the transformation's candidates", best["score"].set_axis(names), colours
    )
