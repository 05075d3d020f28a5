"""Accuracy against frequency: in bins, as the paper has it, and lexeme by lexeme.

The tables here have a row for each lexeme of each corpus, with its `frequency` and `correct`.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm

from morphvec import stats

BANDS = (100, 300, 1_000)  # the edges, in tokens


def _line(bins: np.ndarray, x: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """The least-squares line through the bins' means."""
    sizes = np.bincount(bins := bins.astype(int))
    x, y = (np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0] for values in (x, y))
    dx, dy = x - x.mean(), y - y.mean()
    slope = dx @ dy / (dx @ dx or np.inf)
    r = dx @ dy / (np.sqrt((dx @ dx) * (dy @ dy)) or np.inf)
    return {"r": r, "slope": slope, "intercept": y.mean() - slope * x.mean()}


def binned_fit(
    lexemes: pd.DataFrame, bins: pd.Series, part: str = "r", name: str = ""
) -> stats.Score:
    """The "r", "slope" or "intercept" of the paper's line, on the natural log of frequency.

    The draws come from resampling the lexemes, each of which stays in its bin.
    """
    columns = pd.factorize(bins)[0], np.log(lexemes["frequency"]), lexemes["correct"]
    draws = stats.draws(lambda *drawn: _line(*drawn)[part], *columns, paired=True)
    return stats.Score(name, draws, len(lexemes))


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
