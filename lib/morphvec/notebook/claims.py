"""The rules that turn paired outcomes into a verdict on a claim."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from morphvec import stats
from morphvec.notebook.results import PROJECT, read_table
from morphvec.stats import Estimate, Score

COLUMNS = [
    *("claim", "paper_value", "value", "low", "high", "n", "control", "verdict"),
    *("measure", "control_is", "difference", "difference_low", "difference_high"),
    *("coverage", "corpus", "differs", "sign", "decides", "choice", "seeds"),
    *("hinges_on", "statement", "whose", "notebook"),
]
WHOSE = ["ours", "paper", "inferred"]
SPREAD = PROJECT / "data/results/seed_spread.csv"
_NEGLIGIBLE = 0.02
_WEAKEST_FIRST = [
    *("not replicated", "lower here", "higher here", "worse"),
    *("inconclusive", "level", "replicated", "better"),
]
_SUSPECTS = 2  # items at each end of the influences whose absence is tried


def judge_direction(low: float, high: float) -> str:
    """The verdict on a claim that a difference is above 0, from the difference's interval."""
    if low > 0:
        return "replicated"
    if high < 0 or (low >= -_NEGLIGIBLE and high <= _NEGLIGIBLE):
        return "not replicated"
    return "inconclusive"


def judge_figure(ours: Estimate, figure: float) -> str:
    """The verdict on a claimed figure."""
    if np.isnan(ours.value):
        return "inconclusive"
    if ours.low <= figure <= ours.high or round(abs(ours.value - figure), 9) <= _NEGLIGIBLE:
        return "replicated"
    return "higher here" if ours.value > figure else "lower here"


def judge_ours(low: float, high: float) -> str:
    """The verdict on a method of ours, from the interval of its lead over its rival."""
    return "better" if low > 0 else "worse" if high < 0 else "level"


def compare(
    outcomes: pd.Series | Score, control: pd.Series | Score, lexemes: ArrayLike | None = None
) -> dict[str, Any]:
    """The columns of a test that come from its data. Series with one index are paired."""
    if isinstance(outcomes, Score) and isinstance(control, Score):
        ours = outcomes.estimate
        theirs = control.draws[0]
        difference = (outcomes - control).estimate
    else:
        first = pd.Series(outcomes, dtype=float)
        second = pd.Series(control, dtype=float)
        estimate = stats.share if first.isin([0, 1]).all() else stats.mean
        ours = estimate(first, lexemes)
        theirs = second.mean()
        if first.index.equals(second.index):
            difference = stats.mean(first - second.to_numpy(), lexemes)
        else:
            difference = stats.gap(first, second)
    return ours._asdict() | {
        "control": theirs,
        "control_is": str(control.name).removesuffix(" (control)"),
        "difference": difference.value,
        "difference_low": difference.low,
        "difference_high": difference.high,
    }


@cache
def _spreads() -> pd.DataFrame:
    return read_table(SPREAD)


def seed_spread(claim: str, measure: str, column: str = "difference") -> float:
    """A test's deviation over seeds. Where that was not measured, the median of its claim's."""
    rows = _spreads()[_spreads()["claim"] == claim]
    own = rows[rows["measure"] == measure]
    return float((own if len(own) else rows)[column].median()) if len(rows) else 0.0


def judged(test: dict[str, Any]) -> dict[str, Any]:
    """A test with its verdict. With one seed, the difference's interval allows for other seeds."""
    luck = 1.96 * seed_spread(test["claim"], test["measure"]) if test["seeds"] == 1 else 0
    middle = test["difference"]
    low = middle - np.hypot(middle - test["difference_low"], luck)
    high = middle + np.hypot(test["difference_high"] - middle, luck)
    ours = Estimate(*(test[name] for name in Estimate._fields))
    lead = (low, high) if test["sign"] >= 0 else (-high, -low)
    if test["whose"] == "ours":
        verdict = judge_ours(*lead)
    elif not np.isnan(test["paper_value"]):
        verdict = judge_figure(ours, test["paper_value"])
    elif test["sign"] == 0:
        verdict = judge_figure(Estimate(middle, low, high, ours.n), 0)
    else:
        verdict = judge_direction(*lead)
    return test | {"difference_low": low, "difference_high": high, "verdict": verdict}


def judge(
    about: dict[str, Any],
    outcomes: pd.Series | Score,
    control: pd.Series | Score,
    lexemes: ArrayLike | None = None,
) -> dict[str, Any]:
    """A test's whole row. A verdict on two scores that one item can turn is inconclusive.

    The test is done again without each of the items that move its figure furthest up or down.
    """
    test = judged(about | compare(outcomes, control, lexemes))
    if not (isinstance(outcomes, Score) and isinstance(control, Score)):
        return test
    figure = outcomes - control if np.isnan(about["paper_value"]) else outcomes
    moves = figure.influence().dropna()
    suspects = moves.nsmallest(_SUSPECTS).index.union(moves.nlargest(_SUSPECTS).index)
    for item in moves[suspects].abs().sort_values(ascending=False, kind="stable").index:
        again = judged(about | compare(outcomes.without(item), control.without(item)))
        if again["verdict"] != test["verdict"]:
            return test | {"verdict": "inconclusive", "hinges_on": item}
    return test


def decide(tests: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """One claim's verdict, and the tests that decide it.

    Of the tests that may decide, the weakest does. Where the paper leaves a choice open, that is
    done under each choice, and if the choices disagree the verdict is "depends".
    """
    tests = tests[tests["decides"]].reset_index(drop=True)
    strength = tests["verdict"].map(_WEAKEST_FIRST.index)
    choice = tests["choice"].fillna("")
    choices = choice[choice != ""].unique().tolist() or [""]
    weakest = [strength[choice.isin([name, ""])].idxmin() for name in choices]
    if tests["verdict"][weakest].nunique() > 1:
        return "depends", tests[choice != ""]
    return tests["verdict"][weakest[0]], tests.loc[weakest[:1]]
