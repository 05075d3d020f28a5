"""A rival: a hidden Markov model that EM learns from a dictionary and raw text (Merialdo 1994)."""

import numpy as np
import pandas as pd
from numba import njit

from morphvec.data.corpus import Corpus, join

_OWN_STATES = 200  # the commonest words outside the table each have one; the others share one


@njit(cache=True)
def _forward_backward(
    starts: np.ndarray, states: np.ndarray, emitted: np.ndarray, moves: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each option's posterior, and the expected moves. Token t has the options from `starts[t]`."""
    forward, backward = np.zeros(len(states)), np.zeros(len(states))
    forward[0] = backward[-1] = 1  # a text starts and ends with a boundary
    totals, counts = np.ones(len(starts) - 1), np.zeros_like(moves)
    for token in range(1, len(totals)):
        for now in range(starts[token], starts[token + 1]):
            for before in range(starts[token - 1], starts[token]):
                forward[now] += forward[before] * moves[states[before], states[now]] * emitted[now]
        totals[token] = forward[starts[token] : starts[token + 1]].sum()
        forward[starts[token] : starts[token + 1]] /= totals[token]
    for token in range(len(totals) - 1, 0, -1):
        for now in range(starts[token], starts[token + 1]):
            ahead = emitted[now] * backward[now] / totals[token]
            for before in range(starts[token - 1], starts[token]):
                step = moves[states[before], states[now]] * ahead
                backward[before] += step
                counts[states[before], states[now]] += forward[before] * step
    return forward * backward, counts


def readings(
    corpus: Corpus, table: pd.DataFrame, background: Corpus | None = None, rounds: int = 5
) -> pd.DataFrame:
    """The token, cell and probability of each reading of each syncretic token of `corpus`."""
    text = corpus if background is None else join("", [corpus, background])
    forms = text.folded().cat.add_categories("")  # the empty form stands between sentences
    words = np.insert(forms.cat.codes.to_numpy(), text.bounds(), len(forms.cat.categories) - 1)
    rows = np.insert(np.arange(len(forms)), text.bounds(), -1)

    types = pd.DataFrame({"form": forms.cat.categories, "count": np.bincount(words)})
    entries = types.reset_index(names="word").merge(table[["form", "cell"]], how="left")
    entries = entries.drop_duplicates(ignore_index=True)
    common = entries["count"][entries["cell"].isna()].nlargest(_OWN_STATES).index
    state = pd.factorize(entries["cell"].fillna(" " + entries["form"][common]).fillna(" "))[0]
    lattice = pd.DataFrame({"token": rows, "word": words})
    lattice = lattice.reset_index(names="place").merge(entries[["word"]].reset_index(names="entry"))
    entry, sizes = lattice["entry"].to_numpy(), np.bincount(lattice["place"])
    starts = np.append(0, sizes.cumsum())

    # At first a form is shared among its cells as their unambiguous tokens are.
    alone = entries["count"] * ~entries["word"].duplicated(keep=False)
    emitted, moves = (np.bincount(state, alone) + 1)[state], np.ones((state.max() + 1,) * 2)
    for _ in range(rounds + 1):
        posterior, counts = _forward_backward(starts, state[entry], emitted[entry], moves)
        moves = (counts + 0.01) / (counts + 0.01).sum(axis=1, keepdims=True)
        uses = np.bincount(entry, posterior, len(entries)) + 0.1
        emitted = uses / np.bincount(state, uses)[state]

    asked = (sizes[lattice["place"]] > 1) & (lattice["token"] < len(corpus.tokens))
    options = lattice.assign(cell=entries["cell"].array[entry], probability=posterior)
    return options.loc[asked, ["token", "cell", "probability"]].reset_index(drop=True)
