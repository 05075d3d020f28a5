"""Accuracy against frequency: in bins, as the paper has it, and lexeme by lexeme.

The tables here have a row for each lexeme of each corpus, with `lexeme`, `frequency` and `correct`.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from morphvec import stats

BANDS = (100, 300, 1_000)  # the edges, in tokens


def _bin_means(bins: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The mean of the values in each bin, along the last axis. An empty bin's is missing."""
    count = int(bins.max()) + 1
    samples = bins.reshape(-1, bins.shape[-1]).astype(int)
    places = (samples + count * np.arange(len(samples))[:, None]).ravel()
    sizes = np.bincount(places, minlength=count * len(samples))
    sums = np.bincount(places, values.ravel(), count * len(samples))
    return (sums / np.where(sizes, sizes, np.nan)).reshape(*bins.shape[:-1], count)


def _line(part: str, bins: np.ndarray, x: np.ndarray, y: np.ndarray, axis: int = -1) -> np.ndarray:
    """The r, slope or intercept of the least-squares line through the bins' means."""
    x = _bin_means(bins, x)
    y = _bin_means(bins, y)
    r = stats.pearson(x, y)
    if part == "r":
        return r
    spread = np.nanstd(x, axis)
    slope = r * np.nanstd(y, axis) / np.where(spread > 0, spread, np.inf)
    return slope if part == "slope" else np.nanmean(y, axis) - slope * np.nanmean(x, axis)


def binned_fit(lexemes: pd.DataFrame, bins: pd.Series, name: str = "") -> dict[str, stats.Score]:
    """The paper's line, on the natural log of frequency: its r, slope and intercept.

    When the lexemes are resampled, or one is left out, each of the others stays in its bin.
    """
    columns = pd.factorize(bins)[0], np.log(lexemes["frequency"]), lexemes["correct"]
    return {
        part: stats.score(name, partial(_line, part), *columns, items=lexemes["lexeme"])
        for part in ("r", "slope", "intercept")
    }


def without_one(score: stats.Score) -> str:
    """A score's value without the item that moves it furthest, as in "0.52 without say"."""
    moves = score.influence()
    item = moves.abs().idxmax()
    return f"{score.draws[0] + moves[item]:z.2f} without {item}"


def partial_spearman(x: np.ndarray, y: np.ndarray, held: np.ndarray, axis: int = -1) -> np.ndarray:
    """The rank correlation of `x` and `y`, less what each of them shares with `held`."""
    x, y, held = (rankdata(column, axis=axis) for column in np.broadcast_arrays(x, y, held))
    x_held = stats.pearson(x, held, axis)
    y_held = stats.pearson(y, held, axis)
    unshared = np.sqrt(np.abs((1 - x_held**2) * (1 - y_held**2)))
    excess = stats.pearson(x, y, axis) - x_held * y_held
    return excess / np.where(unshared > 1e-6, unshared, np.inf)


def odds_ratio(lexemes: pd.DataFrame) -> stats.Estimate:
    """Without bins: by what factor the odds of a right answer grow as frequency doubles."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    x = np.log2(lexemes["frequency"].to_numpy(float))
    y = lexemes["correct"].to_numpy(float)
    if y.min() == y.max():
        return stats.Estimate(np.nan, np.nan, np.nan, len(y))
    model = GLM(y, np.column_stack([np.ones(len(x)), x]), Binomial()).fit(cov_type="HC1")
    odds, low, high = np.exp([model.params[1], *model.conf_int()[1]])
    return stats.Estimate(odds, low, high, len(y))


def shuffled(lexemes: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The control: outcomes dealt at random within each corpus. Of 25 deals, the median by r."""
    rng = np.random.default_rng(seed)
    outcomes = lexemes.groupby("corpus")["correct"]
    deals = [lexemes.assign(correct=outcomes.transform(rng.permutation)) for _ in range(25)]
    deals.sort(key=lambda deal: np.log(deal["frequency"]).cov(deal["correct"]))
    return deals[len(deals) // 2]
