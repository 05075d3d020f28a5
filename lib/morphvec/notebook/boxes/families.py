"""The box for a pair of words."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.errors import unknown_word
from morphvec.notebook import plots
from morphvec.smoothing import schemes
from morphvec.smoothing.spaces import Space


def families(space: Space, table: pd.DataFrame, first: str, second: str) -> Axes:
    """The cosine of each member of one word's family with each member of the other's."""

    sides = []
    for word in (first.lower(), second.lower()):
        members = schemes.members(space, pd.Index([word]), table).indices
        if not len(members):
            raise unknown_word(word, space.words[:20_000], "has no vector here, nor has its family")
        sides.append(list(dict.fromkeys([word, *space.words[np.sort(members)]]))[:8])
    across = pd.MultiIndex.from_product(sides, names=["word1", "word2"]).to_frame(index=False)
    scores = schemes.grid(space, table, across[:1]).iloc[0].fillna(0)
    found = ", ".join(f"{name} {scores[f'{name}, always']:.3f}" for name in schemes.SCHEMES)
    axes = plots.canvas(f"{first} and {second}: unsmoothed {scores['unsmoothed']:.3f}, {found}")
    cosines = np.nan_to_num(space.similarity(across)).reshape(len(sides[0]), -1)
    names = [[f"{word} ({space.counts.get(word, 0):,})" for word in side] for side in sides]
    plots.shaded(axes, pd.DataFrame(cosines, *names), "cosine")
    axes.set(ylabel=f"the family of {first} (tokens)", xlabel=f"the family of {second} (tokens)")
    return axes
