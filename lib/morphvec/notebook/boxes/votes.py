"""The box for a verb."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.data.corpus import fold
from morphvec.errors import MorphvecError, unknown_word
from morphvec.notebook import plots
from morphvec.syncretism import analogies, solvers
from morphvec.syncretism.setting import Setting
from morphvec.vectors.training import check_options

_COLUMNS = 4  # the most words of a ballot that are shown
_WIDTH = 780  # the letters that fit in a line of the figure, times their size in points


def _find(setting: Setting, typed: str) -> pd.DataFrame:
    """The row of the lexeme that a lemma or any of its forms names, or why there is none."""
    word = fold(typed.strip(), setting.corpus.language)
    table = setting.paradigms
    lexemes = setting.lexemes
    owners = [*table["lexeme"][table["lexeme"].str.lower() == word]]
    owners = owners or [*table["lexeme"][table["form"] == word]]
    if usable := [owner for owner in owners if owner in lexemes.index]:
        return lexemes.loc[usable[:1]]
    if not owners:
        raise unknown_word(typed, lexemes.index, "is not in the table of paradigms")
    counted = setting.counted[setting.counted["lexeme"].isin(owners)]
    if setting.as_published and "be" in owners:
        reason = "has two preterits, and so is left out"
    elif counted.empty:
        reason = f"has no tokens as {' or '.join(setting.names)} in {setting.corpus.name}"
    else:
        first, second = counted.iloc[0][["source tokens", "target tokens"]]
        least = check_options(setting.training)[1].min_count
        reason = f"has {first:,} tokens as {setting.names[0]} and {second:,} as {setting.names[1]}"
        if min(first, second) < least:
            reason += f", and a vector needs {least}"
        else:
            reason += ", but shares them with another lexeme"
    raise MorphvecError(f"{typed!r} {reason}. Try {setting.syncretic.index[0]!r}.")


def votes(setting: Setting, k: int, verb: str) -> Axes:
    """A lexeme's own neighbours, and the words that each reference's shift votes for."""
    verbs = _find(setting, verb)
    space = setting.tagged[0]
    references = setting.references.drop(verbs.index, errors="ignore")
    problem = analogies.pose(space, references)
    query, target = analogies.rows(space, verbs)
    listed, cosines = (part[0] for part in solvers.ballots(problem, query, k))
    plain = solvers.no_shift(problem, query)[0]
    nearest = np.argsort(-plain)[:k]
    listed = np.vstack([nearest, listed])
    cosines = np.vstack([plain[nearest], cosines])
    keys = np.array(space.index_to_key)
    winner = solvers.voting(problem, query, k=k).argmax()
    axes = plots.canvas(
        f"For {keys[query[0]]}, the vote goes to {keys[winner]}, which {np.sum(listed[1:] == winner)} "
        f"of {len(references)} shifts list ({setting.caption})",
        "nearest words, with their cosines; the target is in bold blue",
        height=5.5,
    )
    shown = listed[:, :_COLUMNS]
    letters = max(map(len, keys[shown].flat)) + len(" 0.00")
    size = min(12, _WIDTH / (letters * max(3, shown.shape[1])))
    for (row, place), word in np.ndenumerate(shown):
        style: dict[str, Any] = (
            {"color": plots.METHOD, "weight": "bold"} if word == target[0] else {}
        )
        axes.annotate(
            f"{keys[word]} {cosines[row, place]:.2f}", (place, row), va="center", size=size, **style
        )
    shifts = ["no shift", *(references["source"] + " → " + references["target"])]
    axes.set_yticks(range(len(shifts)), shifts)
    axes.set(xlim=(-0.1, shown.shape[1]), ylim=(len(shifts) - 0.5, -0.5), xticks=[])
    axes.grid(False)
    return axes
