"""Accuracy against frequency: in bins, as the paper has it, and lexeme by lexeme.

The tables here have a row for each lexeme of each corpus, with its `frequency` and `correct`.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm

from morphvec import stats

BANDS = (100, 300, 1_000)  # the edges, in tokens


def _line(bins: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The r, slope and intercept of the least-squares line through the bins' means."""
    sizes = np.bincount(bins)
    x, y = (np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0] for values in (x, y))
    dx, dy = x - x.mean(), y - y.mean()
    slope = dx @ dy / (dx @ dx or np.inf)
    r = dx @ dy / (np.sqrt((dx @ dx) * (dy @ dy)) or np.inf)
    return np.array([r, slope, y.mean() - slope * x.mean()])


def binned_fit(lexemes: pd.DataFrame, bins: pd.Series, name: str = "") -> dict[str, stats.Score]:
    """The paper's line, on the natural log of frequency: its r, slope and intercept.

    The draws come from resampling the lexemes, each of which stays in its bin.
    """
    numbers, size = pd.factorize(bins)[0], len(lexemes)
    x, y = np.log(lexemes["frequency"].to_numpy(float)), lexemes["correct"].to_numpy(float)
    samples = [np.arange(size), *np.random.default_rng(0).integers(size, size=(2_000, size))]
    draws = np.transpose([_line(numbers[rows], x[rows], y[rows]) for rows in samples])
    parts = zip(("r", "slope", "intercept"), draws, strict=True)
    return {part: stats.Score(name, drawn, size) for part, drawn in parts}


def odds_ratio(lexemes: pd.DataFrame) -> stats.Estimate:
    """Without bins: by what factor the odds of a right answer grow as frequency doubles."""
    x, y = np.log2(lexemes["frequency"].to_numpy(float)), lexemes["correct"].to_numpy(float)
    if y.min() == y.max():
        return stats.Estimate(np.nan, np.nan, np.nan, len(y))
    model = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(cov_type="HC1")
    odds, low, high = np.exp([model.params[1], *model.conf_int()[1]])
    return stats.Estimate(odds, low, high, len(y))


def shuffled(lexemes: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The control: outcomes dealt at random within each corpus. Of 25 deals, the median by r."""
    rng, outcomes = np.random.default_rng(seed), lexemes.groupby("corpus")["correct"]
    deals = [lexemes.assign(correct=outcomes.transform(rng.permutation)) for _ in range(25)]
    return sorted(deals, key=lambda deal: np.log(deal["frequency"]).cov(deal["correct"]))[12]
