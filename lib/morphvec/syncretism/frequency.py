"""Accuracy against frequency: in bins, as the paper has it, and verb by verb.

The tables here have a row for each verb of each corpus: corpus, lexeme, frequency, correct.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import pearsonr

from morphvec import stats
from morphvec.errors import MorphvecError

BANDS = {"under 100": 100, "100 to 299": 300, "300 to 999": 1_000, "1,000 or more": np.inf}


def band(frequency: pd.Series) -> pd.Series:
    """The band of each frequency."""
    return pd.cut(frequency, [0, *BANDS.values()], right=False, labels=list(BANDS))


def _bins(verbs: pd.DataFrame, bins: int) -> pd.Series:
    """A number for each verb's bin. A corpus's bins hold equally many verbs."""
    corpora = verbs.groupby("corpus", sort=False)["frequency"]
    if bins > (fewest := corpora.size().min()):
        raise MorphvecError(
            f"bins is {bins}, but one corpus has only {fewest} verbs. Use fewer bins."
        )
    place = corpora.rank(method="first").astype(int) - 1
    return corpora.ngroup() * bins + place * bins // corpora.transform("size")


def binned(verbs: pd.DataFrame, bins: int) -> pd.DataFrame:
    """The accuracy in each bin, indexed by corpus and the bin's (geometric) mean frequency."""
    middles = np.exp(np.log(verbs["frequency"]).groupby(_bins(verbs, bins)).transform("mean"))
    return stats.summarize(
        verbs.assign(frequency=middles).sort_values("frequency"), ["corpus", "frequency"]
    )


def binned_fit(verbs: pd.DataFrame, bins: int) -> dict[str, stats.Estimate]:
    """The paper's line through the bins, on the natural log: r, slope and intercept.

    The intervals come from resampling the verbs, each of which stays in its bin.
    """

    def fit(number: np.ndarray, x: np.ndarray, y: np.ndarray) -> dict[str, float]:
        _, number, sizes = np.unique(number, return_inverse=True, return_counts=True)
        x, y = np.bincount(number, x) / sizes, np.bincount(number, y) / sizes
        (variance, covariance), (_, spread) = np.cov(x, y)
        slope = covariance / variance
        r = covariance / np.sqrt(variance * spread) if spread else 0.0
        return {"r": r, "slope": slope, "intercept": y.mean() - slope * x.mean()}

    def estimate(name: str) -> stats.Estimate:
        return stats.resample(lambda *drawn: fit(*drawn)[name], *columns, paired=True)

    columns = _bins(verbs, bins), np.log(verbs["frequency"]), verbs["correct"]
    return {name: estimate(name) for name in ("r", "slope", "intercept")}


def _verb_fit(verbs: pd.DataFrame) -> dict[str, stats.Estimate]:
    """Without bins: r, and by what factor the odds of a right answer grow as frequency doubles."""
    x, y = np.log2(verbs["frequency"].to_numpy(float)), verbs["correct"].to_numpy(float)
    if y.min() == y.max():
        return dict.fromkeys(
            ("r by verb", "odds ratio"), stats.Estimate(np.nan, np.nan, np.nan, len(y))
        )
    r = pearsonr(x, y)
    model = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(cov_type="HC1")
    odds, low, high = np.exp([model.params[1], *model.conf_int()[1]])
    return {
        "r by verb": stats.Estimate(
            r.statistic, r.confidence_interval().low, r.confidence_interval().high, len(y)
        ),
        "odds ratio": stats.Estimate(odds, low, high, len(y)),
    }


def fits(verbs: pd.DataFrame, bins: int) -> pd.DataFrame:
    """The binned fit and the two unbinned ones, a row for each measure."""
    line = binned_fit(verbs, bins)
    found = {"r in bins": line["r"], "slope in bins": line["slope"]} | _verb_fit(verbs)
    return pd.DataFrame(list(found.values()), pd.Index(found, name="measure"))


def shuffled(verbs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The control: frequencies dealt at random within each corpus. Of 25 deals, the median by r."""
    rng, frequencies = np.random.default_rng(seed), verbs.groupby("corpus")["frequency"]
    deals = [verbs.assign(frequency=frequencies.transform(rng.permutation)) for _ in range(25)]
    return sorted(deals, key=lambda deal: np.log(deal["frequency"]).cov(deal["correct"]))[12]
