"""Estimates with 95% intervals. The sampling unit is whatever one value stands for: mostly a verb."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import bootstrap
from statsmodels.stats.proportion import proportion_confint


class Estimate(NamedTuple):
    """A value, its interval, and the number of items behind it. It formats as `38% (34% to 43%)`."""

    value: float
    low: float
    high: float
    n: int

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def share(outcomes: ArrayLike) -> Estimate:
    """The share of successes, with Wilson's interval. An outcome may be a mean over seeds."""
    values = np.asarray(outcomes, float)
    if not len(values):
        return Estimate(np.nan, np.nan, np.nan, 0)
    low, high = proportion_confint(values.sum(), len(values), method="wilson")
    return Estimate(float(values.mean()), float(low), float(high), len(values))


def resample(statistic: Callable[..., Any], *samples: ArrayLike, paired: bool = False) -> Estimate:
    """A statistic with its percentile bootstrap interval, from a fixed seed."""
    arrays = [np.asarray(sample, float) for sample in samples]
    n = len(arrays[0]) if paired else sum(map(len, arrays))
    if (shortest := min(map(len, arrays))) < 2:
        return Estimate(float(statistic(*arrays)) if shortest else np.nan, np.nan, np.nan, n)
    result = bootstrap(
        arrays, statistic, n_resamples=2_000, batch=200, paired=paired, method="percentile", rng=0
    )
    low, high = result.confidence_interval
    return Estimate(float(statistic(*arrays)), float(low), float(high), n)


def mean(values: ArrayLike) -> Estimate:
    """The mean. Of differences item by item, it is the paired difference."""
    return resample(np.mean, values)


def gap(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The difference between the means of two separate groups."""

    def difference(a: np.ndarray, b: np.ndarray, axis: int = -1) -> np.ndarray:
        return a.mean(axis) - b.mean(axis)

    return resample(difference, first, second)


def by_item(
    table: pd.DataFrame, by: str, value: str = "correct", item: str = "lexeme"
) -> pd.DataFrame:
    """A row for each item and a column for each level of `by`, averaged over seeds."""
    return table.pivot_table(value, item, by, sort=False, observed=True).astype(float)


def summarize(
    table: pd.DataFrame,
    by: str | list[str],
    value: str = "correct",
    estimate: Callable[[ArrayLike], Estimate] = share,
    item: str = "lexeme",
) -> pd.DataFrame:
    """An estimate for each group. An item counts once, however many seeds it was run with."""
    keys = [by] if isinstance(by, str) else by
    groups = table.groupby(keys, sort=False, observed=True)
    rows = [(*key, *estimate(group.groupby(item)[value].mean())) for key, group in groups]
    return pd.DataFrame(rows, columns=[*keys, *Estimate._fields]).set_index(keys)
