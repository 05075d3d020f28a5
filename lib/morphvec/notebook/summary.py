"""Every notebook's tests as one table, and the claims' verdicts in words."""

from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

from morphvec.notebook.claims import COLUMNS, decide
from morphvec.notebook.profiles import BOOK
from morphvec.notebook.results import PROJECT, read_table, results_folder
from morphvec.stats import Estimate


def _read_tests(file: Path) -> pd.DataFrame:
    """A notebook's tests, with the columns that earlier versions did not write."""
    tests = read_table(file).reindex(columns=COLUMNS)
    tests["decides"] = tests["decides"].fillna(False).astype(bool)
    tests["notebook"] = file.name.removesuffix("_claims.csv")
    if tests["statement"].isna().all():
        tests["statement"] = tests["measure"]
        tests["whose"] = ["ours" if code.startswith("O") else "paper" for code in tests["claim"]]
    return tests


def collect(root: Path, profile: str) -> pd.DataFrame:
    """The tests that the notebooks have written under `root`: each paper's by number, then ours."""
    files = sorted(results_folder(root, profile).glob("*_claims.csv"))
    if not files:
        return pd.DataFrame(columns=COLUMNS).astype({"decides": bool})
    tests = pd.concat(map(_read_tests, files), ignore_index=True)
    code = tests["claim"].astype("str").str.extract(r"(?P<letters>\D*)(?P<number>\d*)")
    keys = pd.DataFrame(
        {
            "ours": (tests["whose"] == "ours").groupby(code["letters"]).transform("all"),
            "letters": pd.factorize(code["letters"])[0],
            "number": pd.to_numeric(code["number"]),
        }
    )
    return tests.loc[keys.sort_values(list(keys)).index].reset_index(drop=True)


def verdicts(profile: str = "full") -> dict[str, tuple[str, pd.DataFrame]]:
    """Each claim's one verdict and its deciding tests, from a profile's committed tables."""
    tests = collect(PROJECT, profile).query("decides")
    return {str(name): decide(rows) for name, rows in tests.groupby("claim", sort=False)}


def statement(claim: str | pd.DataFrame) -> str:
    """A claim in words, from its tests, or from its code if it is one of the book's."""
    first = (verdicts()[claim][1] if isinstance(claim, str) else claim).iloc[0]
    return str(first["statement"]) + " (our inference)" * (first["whose"] == "inferred")


def _given(value: Any) -> bool:
    return bool(pd.notna(value) and value != "")


def evidence(test: Any) -> str:
    """A row of `claims.csv` as a clause."""
    ours = Estimate(test.value, test.low, test.high, test.n)
    choice = f" ({test.choice})" if _given(test.choice) else ""
    corpus = f" on {test.corpus}" if _given(test.corpus) else ""
    against = f"{test.control:z.3f} for {test.control_is}"
    if _given(test.paper_value):
        against = f"{test.paper_value:.2f} in the paper"
    hinge = f"; leaving out {test.hinges_on} changes the verdict" if _given(test.hinges_on) else ""
    return f"{test.measure}{choice}: {ours:z.3f}{corpus}, against {against}{hinge}"


def _in_the_book(tests: pd.DataFrame, known: dict[str, tuple[str, pd.DataFrame]]) -> bool:
    """Whether the book judges this claim. A reader's own may have the code of one of the book's."""
    first = tests.iloc[0]
    if first["claim"] not in known:
        return False
    return first["notebook"] in BOOK or statement(tests) == statement(known[first["claim"]][1])


def _result(tests: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """What one run's tests of a claim say, even if they only inform the book's verdict."""
    return decide(tests if tests["decides"].any() else tests.assign(decides=True))


def _test_names(tests: pd.DataFrame) -> pd.Series:
    names = tests["measure"] + "|" + tests["choice"].astype("str").fillna("")
    return names + "|" + tests["paper_value"].isna().astype("str")


def _listed(tests: pd.DataFrame) -> str:
    return "\n".join(f"- {evidence(test)}" for test in tests.itertuples())


def conclusion(tests: pd.DataFrame, own: bool) -> str:
    """Markdown for a notebook's end: its claims' verdicts, beside a reader's `own` figures."""
    known = verdicts()
    paragraphs = []
    for claim, rows in tests.groupby("claim", sort=False):
        opening = f"**{statement(rows)} ({claim})"
        if not _in_the_book(rows, known):
            paragraphs += [f"{opening}: {_result(rows)[0]} in this run.**", _listed(rows)]
            continue
        verdict, deciding = known[claim]
        paragraphs += [f"{opening}: {verdict}.** In the `full` profile, this decides:"]
        paragraphs += [_listed(deciding)]
        same = _test_names(rows).isin(_test_names(deciding))
        if own:
            paragraphs += ["This run gives:", _listed(rows[same] if same.any() else rows)]
        elif len(others := rows[~(same & rows["corpus"].isin(deciding["corpus"]))]):
            paragraphs += ["Its other tests here:", _listed(others)]
    return "\n\n".join(paragraphs)


def report(tests: pd.DataFrame, own: bool = True) -> str:
    """For a terminal: a changed run's `own` results, or else the book's verdicts on its claims.

    A verdict and the figures under it always come from the same run.
    """
    known = {} if own else verdicts()
    lines = []
    for claim, rows in tests.groupby("claim", sort=False):
        from_the_book = _in_the_book(rows, known)
        verdict, deciding = known[claim] if from_the_book else _result(rows)
        source = "In the full profile" if from_the_book else "In this run"
        lines.append(f"{claim}. {statement(rows)}. {source}: {verdict}.")
        for test in deciding.itertuples():
            lines.append(fill(evidence(test), 100, initial_indent="  - ", subsequent_indent="    "))
    if not lines:
        return ""
    return "\n".join([*lines, "The figures in brackets are 95% intervals.", ""])
