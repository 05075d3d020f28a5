"""The box for a verb."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from morphvec.errors import unknown_word
from morphvec.notebook import plots
from morphvec.syncretism import analogies, solvers
from morphvec.syncretism.setting import Setting


def votes(setting: Setting, k: int, verb: str) -> Axes:
    """A verb's own neighbours, and the words that each reference's shift votes for."""

    verbs, space, verb = setting.verbs, setting.tagged[0], verb.lower()
    verbs = verbs[
        (verbs.index == verb) | (verbs["preterit"] == verb) | (verbs["participle"] == verb)
    ][:1]
    if verbs.empty:
        raise unknown_word(verb, setting.verbs.index, "is not a verb with both vectors here")
    references = setting.references.drop(verbs.index, errors="ignore")
    problem, (query, target) = analogies.pose(space, references), analogies.rows(space, verbs)
    listed, cosines = (found[0] for found in solvers.ballots(problem, query, k))
    plain = solvers.no_shift(problem, query)[0]
    nearest = np.argsort(-plain)[:k]
    listed, cosines = np.vstack([nearest, listed]), np.vstack([plain[nearest], cosines])
    keys, winner = np.array(space.index_to_key), solvers.voting(problem, query, k=k).argmax()
    axes = plots.canvas(
        f"For {keys[query[0]]}, the vote goes to {keys[winner]}, which {np.sum(listed[1:] == winner)} "
        f"of {len(references)} shifts list",
        "nearest words, with their cosines; the target is in bold blue",
        height=5.5,
    )
    for (row, place), word in np.ndenumerate(listed[:, :4]):
        style: dict[str, Any] = (
            {"color": plots.METHOD, "weight": "bold"} if word == target[0] else {}
        )
        axes.annotate(
            f"{keys[word]} {cosines[row, place]:.2f}", (place, row), va="center", size=12, **style
        )
    shifts = ["no shift", *(references["preterit"] + " → " + references["participle"])]
    axes.set_yticks(range(len(shifts)), shifts)
    axes.set(xlim=(-0.1, min(k, 4)), ylim=(len(shifts) - 0.5, -0.5), xticks=[])
    axes.grid(False)
    return axes
