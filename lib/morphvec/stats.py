"""Estimates with 95% intervals. The sampling unit is whatever one value stands for: mostly a verb."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import bootstrap, rankdata

from morphvec.errors import MorphvecError


class Estimate(NamedTuple):
    """A value, its interval, and the number of items behind it. It formats as `38% (34% to 43%)`."""

    value: float
    low: float
    high: float
    n: int

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


@dataclass(frozen=True, eq=False)
class _Term:
    """A statistic of some columns, which have a row for each item."""

    statistic: Callable[..., Any]
    columns: np.ndarray
    items: pd.Index

    @cached_property
    def draws(self) -> np.ndarray:
        return draws(self.statistic, *self.columns, paired=True)

    @cached_property
    def influence(self) -> pd.Series:
        places, items = self.items.factorize(use_na_sentinel=False)
        if len(items) < 3:
            return pd.Series(dtype=float)
        values = [self.statistic(*self.columns[:, places != place]) for place in range(len(items))]
        return pd.Series(values, items, dtype=float) - self.draws[0]

    def without(self, item: Hashable) -> "_Term":
        kept = self.items != item
        return (
            self if kept.all() else _Term(self.statistic, self.columns[:, kept], self.items[kept])
        )


@dataclass(frozen=True, eq=False)
class Score:
    """A named statistic that is no mean of outcomes, such as a correlation. `score` makes one.

    Scores can be subtracted, and `average` takes their mean. The result still knows its items.
    """

    name: str
    draws: np.ndarray
    n: int
    terms: tuple[tuple[float, _Term], ...] = ()  # each with its weight in the sum

    @property
    def estimate(self) -> Estimate:
        return interval(self.draws, self.n)

    def named(self, name: str) -> "Score":
        return replace(self, name=name)

    def __sub__(self, other: "Score") -> "Score":
        return _weighted_sum(f"{self.name} less {other.name}", [self, other], [1, -1])

    def influence(self) -> pd.Series:
        """For each item, how far the value moves when that item is left out."""
        moves = pd.Series(dtype=float)
        for weight, term in self.terms:
            moves = moves.add(weight * term.influence, fill_value=0)
        return moves

    def without(self, item: Hashable) -> "Score":
        """The score as it would be if the data lacked this item."""
        terms = tuple((weight, term.without(item)) for weight, term in self.terms)
        change = _summed_draws(terms) - _summed_draws(self.terms)
        return replace(self, draws=self.draws + change, terms=terms)


def _summed_draws(terms: Iterable[tuple[float, _Term]]) -> np.ndarray | float:
    return sum(weight * term.draws for weight, term in terms)


def _weighted_sum(name: str, scores: Sequence[Score], weights: Sequence[float]) -> Score:
    parts = list(zip(weights, scores, strict=True))
    drawn = np.sum([weight * part.draws for weight, part in parts], axis=0)
    terms = tuple((weight * own, term) for weight, part in parts for own, term in part.terms)
    return Score(name, drawn, scores[0].n, terms)


def score(
    name: str, statistic: Callable[..., Any], *samples: ArrayLike, items: Iterable[object]
) -> Score:
    """A statistic of samples that have a value for each of the named `items`, in one order.

    Its `n` leaves out the items that the first sample has no value for.
    """
    columns = np.array(samples, float)
    term = _Term(statistic, columns, pd.Index([str(item) for item in items]))
    if len(term.items) != columns.shape[1]:
        raise MorphvecError(f"There are {len(term.items)} items and {columns.shape[1]} values.")
    return Score(name, term.draws, int((~np.isnan(columns[0])).sum()), ((1, term),))


def average(name: str, scores: Sequence[Score]) -> Score:
    """The mean of several scores on the same items, such as one model's with several seeds."""
    return _weighted_sum(name, scores, [1 / len(scores)] * len(scores))


def share(outcomes: ArrayLike, lexemes: ArrayLike | None = None) -> Estimate:
    """The share of successes, with Wilson's interval. An outcome may be a mean over seeds.

    Tokens of one lexeme are not independent. Given each one's lexeme, lexemes are resampled.
    """
    from statsmodels.stats.proportion import proportion_confint

    values = np.asarray(outcomes, float)
    if not len(values):
        return Estimate(np.nan, np.nan, np.nan, 0)
    if lexemes is not None:
        return mean(values, lexemes)
    low, high = proportion_confint(values.sum(), len(values), method="wilson")
    return Estimate(float(values.mean()), float(low), float(high), len(values))


def draws(statistic: Callable[..., Any], *samples: ArrayLike, paired: bool = False) -> np.ndarray:
    """A statistic, and then its value in each of 2,000 resamples.

    The seed is fixed, so two statistics of the same items are resampled alike, and can be subtracted.
    """
    arrays = [np.asarray(sample, float) for sample in samples]
    if (shortest := min(map(len, arrays))) < 2:
        return np.append(statistic(*arrays) if shortest else np.nan, np.full(2_000, np.nan))
    result = bootstrap(
        arrays, statistic, n_resamples=2_000, batch=200, paired=paired, method="percentile", rng=0
    )
    return np.append(statistic(*arrays), result.bootstrap_distribution)


def interval(drawn: np.ndarray, n: int) -> Estimate:
    """The percentile interval of `draws`, or of any sum or difference of them."""
    low, high = np.percentile(drawn[1:], [2.5, 97.5])
    return Estimate(float(drawn[0]), float(low), float(high), int(n))


def resample(statistic: Callable[..., Any], *samples: ArrayLike, paired: bool = False) -> Estimate:
    """A statistic with its percentile bootstrap interval."""
    sizes = [np.size(sample) for sample in samples]
    return interval(draws(statistic, *samples, paired=paired), sizes[0] if paired else sum(sizes))


def pearson(x: np.ndarray, y: np.ndarray, axis: int = -1) -> np.ndarray:
    """Pearson's r over the places where `x` is not missing. With no spread it is 0."""
    known = ~np.isnan(x)
    count = known.sum(axis, keepdims=True).clip(1)
    x, y = (np.where(known, v - v.sum(axis, keepdims=True, where=known) / count, 0) for v in (x, y))
    spread = np.sqrt(np.vecdot(x, x, axis=axis) * np.vecdot(y, y, axis=axis))  # type: ignore
    return np.vecdot(x, y, axis=axis) / np.where(spread > 1e-12, spread, np.inf)  # type: ignore


def spearman(x: np.ndarray, y: np.ndarray, axis: int = -1) -> np.ndarray:
    """Spearman's correlation of complete data."""
    if np.isnan(x).any() or np.isnan(y).any():
        raise MorphvecError("Spearman's correlation cannot rank a missing value. Drop or fill it.")
    return pearson(rankdata(x, axis=axis), rankdata(y, axis=axis), axis)


def _ratio(sums: np.ndarray, sizes: np.ndarray, axis: int = -1) -> np.ndarray:
    return sums.sum(axis) / sizes.sum(axis)


def mean_draws(values: ArrayLike, lexemes: ArrayLike | None = None) -> np.ndarray:
    """The `draws` of a mean. Given each value's lexeme, whole lexemes are resampled."""
    if lexemes is None:
        return draws(np.mean, values)
    groups = pd.factorize(np.asarray(lexemes), use_na_sentinel=False)[0]
    sums = np.bincount(groups, np.asarray(values, float))
    return draws(_ratio, sums, np.bincount(groups), paired=True)


def mean(values: ArrayLike, lexemes: ArrayLike | None = None) -> Estimate:
    """The mean. Of differences item by item, it is the paired difference."""
    return interval(mean_draws(values, lexemes), np.size(values))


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


def band(counts: pd.Series, edges: Sequence[int]) -> pd.Series:
    """Each count's band. The edges 10 and 100 give "under 10", "10 to 99" and "100 or more"."""
    inner = [f"{low:,} to {high - 1:,}" for low, high in pairwise(edges)]
    names = [f"under {edges[0]:,}", *inner, f"{edges[-1]:,} or more"]
    return pd.cut(counts, [0, *edges, np.inf], right=False, labels=names)
