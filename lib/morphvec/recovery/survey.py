"""Counts with intervals, from each token's probabilities and from a random sample that was checked.

Readings are a table of `token`, `probability` and the columns that are counted by. Corrections are
what `read_corrections` gives, with the same columns. A missing value in one of them is not counted.
"""

import numpy as np
import pandas as pd
from scipy.stats import cauchy

from morphvec.stats import Estimate

FEWEST = 20  # random tokens from which a sample is used
_DISTRUST = 1.5  # beside a sample, the prior is so much wider, and has heavy tails
_GRID = 2_000
# How far a sum of probabilities may be from the true count, beyond luck, as standard deviations.
# They were chosen on the development parts of treebanks that the tagger had not been taught.
_ODDS_SLACK = 1.5  # all its tokens' log odds may be off together, by so much
_SURE_SLACK = 0.04  # and this share of it may be wrong where the model has no doubt


def _prior(readings: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Each count's `expected` value, and the `spread` of the truth around it."""
    chance = readings.groupby([*keys, "token"])["probability"].sum().clip(upper=1)
    moments = pd.DataFrame({"expected": chance, "doubt": chance * (1 - chance)})
    sums = moments.groupby(keys).sum()
    luck = sums["doubt"]
    bias = (_ODDS_SLACK * sums["doubt"]) ** 2 + (_SURE_SLACK * sums["expected"]) ** 2
    return sums.assign(spread=np.sqrt(luck + bias)).drop(columns="doubt")


def _root_scale(prior: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The prior's centre and scale for the count's root. A count can be too low by more than too high."""
    centre = np.sqrt(prior["expected"] + 1)
    return centre, prior["spread"] / (2 * centre)


def _prior_interval(prior: pd.DataFrame) -> pd.DataFrame:
    centre, scale = _root_scale(prior)
    reach = 1.96 * scale
    low = (centre - reach).clip(1) ** 2 - 1
    high = (centre + reach) ** 2 - 1
    return pd.DataFrame({"tokens": prior["expected"], "low": low, "high": high})


def represented(sample: pd.DataFrame, unchecked: int) -> pd.Series:
    """For how many of the `unchecked` words each token of the sample stands."""
    others = (sample["weight"] / len(sample) - 1).clip(1e-9)  # its inverse chance, less itself
    return others * unchecked / others.sum()


def _residuals(readings: pd.DataFrame, sample: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """For each sampled token and each count: 1 if it belongs there, less the stated probability."""
    stated = readings[readings["token"].isin(sample.index)]
    found = sample[keys].reset_index(names="token")
    parts = [found.assign(residual=1.0), stated.assign(residual=-stated["probability"])]
    table = pd.concat(parts).groupby(["token", *keys])["residual"].sum()
    return table.unstack("token").reindex(columns=sample.index).fillna(0)


def _posterior(
    prior: pd.DataFrame, residuals: pd.DataFrame, stands_for: pd.Series, unchecked: int
) -> pd.DataFrame:
    """The prior, times the likelihood of the difference estimator's value."""
    errors = residuals.reindex(prior.index, fill_value=0) * stands_for
    estimate = prior["expected"] + errors.sum(axis=1)
    # Half an error more is allowed for than was seen, since a rare one may well be missed.
    usual = np.average(stands_for, weights=stands_for)  # the weight of a typical unchecked word
    scatter = errors.var(axis=1) * len(stands_for)
    variance = (scatter + usual**2 / 2) * (1 + 1 / usual)  # the unchecked words have their own luck
    centre, scale = _root_scale(prior)
    roots = np.linspace(1, np.sqrt(unchecked + 1), _GRID)
    counts = roots**2 - 1
    rows = []
    for at in range(len(prior)):
        belief = cauchy.logpdf(roots, centre.iat[at], _DISTRUST * (scale.iat[at] + 1))
        # A small count cannot have many errors, so one that the sample has met is not small.
        possible = (usual + 1) * (counts + prior["expected"].iat[at] + 1)
        fit = (counts - estimate.iat[at]) ** 2 / np.minimum(variance.iat[at], possible)
        score = belief - fit / 2
        mass = np.exp(score - score.max()).cumsum()
        rows.append(np.interp([0.5, 0.025, 0.975], mass / mass[-1], counts))
    return pd.DataFrame(rows, prior.index, ["tokens", "low", "high"])


def count(readings: pd.DataFrame, corrections: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """`tokens`, `low` and `high` for each value of the `keys`. Corrected tokens are certain.

    The readings of the corrections that are marked `random` must come from a model that did not
    learn from them.
    """
    unchecked = readings[~readings["token"].isin(corrections.index)]
    words = unchecked["token"].nunique()
    certain = corrections.groupby(keys).size()
    prior = _prior(unchecked, keys)
    prior = prior.reindex(prior.index.union(certain.index), fill_value=0)
    sample = corrections[corrections["random"]]
    if len(sample) >= FEWEST and words and len(prior):
        residuals = _residuals(readings, sample, keys)
        rest = _posterior(prior, residuals, represented(sample, words), words)
    else:
        rest = _prior_interval(prior)
    low = np.minimum(rest["low"].round(), np.floor(rest["tokens"] + 0.01))
    high = np.maximum(rest["high"].round(), np.ceil(rest["tokens"] - 0.01)).clip(upper=words)
    rest = rest.assign(low=low.astype(int), high=high.astype(int))
    return rest.add(certain.reindex(rest.index, fill_value=0), axis=0)


def weighted_share(right: pd.Series, weights: pd.Series) -> Estimate:
    """A share in a sample with unequal chances, with Wilson's interval for its effective size."""
    from statsmodels.stats.proportion import proportion_confint

    if not len(right):
        return Estimate(np.nan, np.nan, np.nan, 0)
    share = np.average(right, weights=weights)
    effective = weights.sum() ** 2 / (weights**2).sum()
    low, high = proportion_confint(share * effective, effective, method="wilson")
    return Estimate(float(share), float(low), float(high), len(right))
