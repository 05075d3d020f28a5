"""The papers' claims, and the rules that turn a measurement into a verdict."""

from typing import Any

import numpy as np

from morphvec.stats import Estimate

CLAIMS = {
    "L1": "Frequent verbs are more often discriminating",
    "L2": "No single shift brings all verbs close to their targets",
    "L3": "The single shift gets worse as more verbs are averaged",
    "L4": "Among many shifts, one almost always lands near the target",
    "L5": "Voting over shifts does better than the single shift",
    "L6": "Voting scores 25% on Brown, and 81% on 13M words",
    "L7": "Accuracy is log-linear in frequency, r = 0.94",
    "L8": "Most syncretic forms are nearest to a sum",
    "L9": "The nearest reference gives a better shift than another would",
    "L10": "The expected form comes first in 50% of cases, and within 20 in 90%",
    "L11": "The split formula recovers the two cells' vectors",
    "P1": "Smoothing raises coverage, on both tasks",
    "P2": "It raises correlation a little, and costs synonym choice a little accuracy",
    "P3": "Smoothing only at 0 beats smoothing always",
    "P4": "Similarity gains more than synonym choice",
    "P5": "Bag of words wins synonym choice, and loses on similarity",
    "D1": "Aggregating beats either model alone",
    "D2": "The dictionary and frequency rescoring each help; all together score about 82%",
    "D3": "The four-letter filter relieves hubness",
    "D4": "Shortest path is as accurate as a beam, and explores fewer states",
    "D5": "Nominals gain most over the baseline",
    "O1": "Matching the two cells beats voting",
    "O2": "Untagged text is enough to recover the cell of a syncretic token",
    "O3": "Retraining on recovered cells splits a vector better than the formula",
    "O4": "The same method recovers French cells",
    "O5": "Graded smoothing improves a space, with no lexicon",
    "O6": "The smoothed space beats FastText",
    "O7": "Ranking candidates on all the evidence beats the paper's system",
}
COLUMNS = [
    *("claim", "paper_value", "value", "low", "high", "n", "control", "verdict"),
    *("measure", "control_is", "difference", "difference_low", "difference_high"),
    *("coverage", "corpus", "differs"),
]
NEGLIGIBLE = 0.02
NEAR_ENOUGH = 0.05


def judge_direction(difference: Estimate, sign: int = 1) -> str:
    """The verdict on a claim that a difference has this sign."""
    low, high = (
        (difference.low, difference.high) if sign > 0 else (-difference.high, -difference.low)
    )
    if low > 0:
        return "replicated"
    if high < 0 or (low >= -NEGLIGIBLE and high <= NEGLIGIBLE):
        return "not replicated"
    return "inconclusive"


def judge_figure(value: float, paper_value: float) -> str:
    """The verdict on a claimed figure, where more is better."""
    if np.isnan(value):
        return "inconclusive"
    return "replicated" if round(paper_value - value, 9) <= NEAR_ENOUGH else "not replicated"


def claim(
    name: str,
    measure: str,
    estimate: Estimate,
    control: tuple[str, float],
    *,
    paper_value: float = np.nan,
    difference: Estimate | None = None,
    sign: int = 1,
    matches: bool = False,
) -> dict[str, Any]:
    """A row of `claims.csv`, judged on `paper_value` if there is one, and else on `difference`.

    A claim that the estimate `matches` its control is judged as if that were the paper's figure.
    """
    if name.startswith("O"):
        verdict = "ours"
    elif matches:
        verdict = judge_figure(estimate.value, control[1])
    elif difference is None or not np.isnan(paper_value):
        verdict = judge_figure(estimate.value, paper_value)
    else:
        verdict = judge_direction(difference, sign)
    gap = difference[:3] if difference else [np.nan] * 3
    values = [
        name,
        paper_value,
        *estimate,
        control[1],
        verdict,
        measure,
        control[0],
        *gap,
    ]
    return dict(zip(COLUMNS, values, strict=False))
