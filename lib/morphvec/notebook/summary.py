"""Every notebook's tests as one table, and the claims' verdicts in words."""

from pathlib import Path
from typing import Any

import pandas as pd

from morphvec.notebook.claims import CLAIMS, COLUMNS, INFERRED, decide
from morphvec.notebook.results import PROJECT, read_table, results_folder
from morphvec.stats import Estimate


def collect(root: Path, profile: str) -> pd.DataFrame:
    """The tests that the notebooks have written under `root`, in the order of `CLAIMS`."""
    files = sorted(results_folder(root, profile).glob("*_claims.csv"))
    table = pd.concat(map(read_table, files)) if files else pd.DataFrame()
    table = table.reindex(columns=COLUMNS)
    table["decides"] = table["decides"].fillna(False).astype(bool)  # version 1 has no such column
    return table.sort_values(
        "claim", key=lambda names: names.map(list(CLAIMS).index), kind="stable", ignore_index=True
    )


def verdicts(profile: str = "full") -> dict[str, tuple[str, pd.DataFrame]]:
    """Each claim's one verdict and its deciding tests, from a profile's committed tables."""
    tests = collect(PROJECT, profile).query("decides")
    return {str(name): decide(rows) for name, rows in tests.groupby("claim", sort=False)}


def statement(claim: str) -> str:
    """A claim in words."""
    return CLAIMS[claim] + " (our inference)" * (claim in INFERRED)


def evidence(test: Any) -> str:
    """A row of `claims.csv` as a clause."""
    ours = Estimate(test.value, test.low, test.high, test.n)
    choice = f" ({test.choice})" if pd.notna(test.choice) and test.choice else ""
    against = f"{test.control:z.3f} for {test.control_is}"
    if pd.notna(test.paper_value):
        against = f"{test.paper_value:.2f} in the paper"
    return f"{test.measure}{choice}: {ours:z.3f} on {test.corpus}, against {against}"


def _test_names(tests: pd.DataFrame) -> pd.Series:
    names = tests["measure"] + "|" + tests["choice"].astype("str").fillna("")
    return names + "|" + tests["paper_value"].isna().astype("str")


def conclusion(tests: pd.DataFrame, own: bool) -> str:
    """Markdown for a notebook's end: its claims' verdicts, beside a reader's `own` figures."""
    known, paragraphs = verdicts(), []
    for claim, rows in tests.groupby("claim", sort=False):
        opening = f"**{statement(claim)} ({claim})"
        if claim in known:
            verdict, deciding = known[claim]
            paragraphs.append(f"{opening}: {verdict}.** In the `full` profile, this decides:")
            paragraphs.append("\n".join(f"- {evidence(test)}" for test in deciding.itertuples()))
            same = _test_names(rows).isin(_test_names(deciding))
            if not own:
                rows = rows[~(same & rows["corpus"].isin(deciding["corpus"]))]
            elif same.any():
                rows = rows[same]
        else:
            paragraphs.append(f"{opening}.** The `full` profile has no verdict on it.")
        if len(rows):
            paragraphs.append("This run gives:" if own else "Its other tests here:")
            paragraphs.append("\n".join(f"- {evidence(test)}" for test in rows.itertuples()))
    return "\n\n".join(paragraphs)


def report(tests: pd.DataFrame) -> str:
    """For a terminal, a line for each claim that a run tested: its verdict, and the run's figure."""
    known, lines = verdicts(), []
    for claim, rows in tests.groupby("claim", sort=False):
        verdict, deciding = known.get(claim, ("", rows))
        alike = _test_names(rows).isin(_test_names(deciding))
        test = rows.iloc[(2 * alike + rows["corpus"].isin(deciding["corpus"])).argmax()]
        lines.append(f"{claim:<4}{verdict:<15}{test['value']:z5.2f}  {CLAIMS[claim]}")
    heading = "The verdicts of the full profile, each with this run's figure (see notebook 12):"
    return "\n".join([heading, *lines, ""]) if lines else ""
