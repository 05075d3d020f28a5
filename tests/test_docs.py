import re

import nbformat
import pandas as pd
import pytest

from headlines import out_of_tolerance
from morphvec.commands.runner import book
from morphvec.data.sources import cards
from morphvec.notebook.results import OUT_VARIABLE, PROJECT, read_table, results_folder
from morphvec.notebook.summary import collect, verdicts

MANUAL = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
PAGES = [*MANUAL, PROJECT / "CHANGELOG.md", PROJECT / "data/README.md", *book().values()]


def examples(page):
    return re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", list(filter(examples, MANUAL)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(OUT_VARIABLE, "")
    exec("\n".join(examples(page)), {})


def test_the_source_cards_are_the_registrys():
    assert cards() in (PROJECT / "data/README.md").read_text("utf-8")


@pytest.mark.parametrize("profile", ["seminar", "full", "full-gensim"])
def test_claims_csv_holds_every_notebooks_rows(profile):
    claims = read_table(results_folder(PROJECT, profile) / "claims.csv")
    columns = ["claim", "measure", "value", "verdict"]
    assert claims[columns].equals(collect(PROJECT, profile)[columns])
    assert {f"L{number}" for number in range(1, 12)} <= set(claims["claim"])
    assert claims[["value", "low", "high", "n", "control", "coverage"]].notna().all(axis=None)


def test_every_claim_has_its_verdict():
    table = read_table(results_folder(PROJECT, "full") / "12_findings_verdicts.csv")
    assert table["claim"].tolist() == list(verdicts())
    assert table["verdict"].tolist() == [verdict for verdict, _ in verdicts().values()]


def test_the_trainers_differ_where_notebook_12_says():
    ours, theirs = verdicts(), verdicts("full-gensim")
    differing = [claim for claim in theirs if theirs[claim][0] != ours[claim][0]]
    assert differing == ["L5", "L9", "O1"]
    signs = [
        (collect(PROJECT, profile).query("claim in @differing")["difference"] > 0).tolist()
        for profile in ("full", "full-gensim")
    ]
    assert signs[0] == signs[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", book())
def test_a_notebook_shows_no_error_and_no_missing_value(name):
    cells = nbformat.read(book()[name], 4).cells
    for output in (output for cell in cells for output in cell.get("outputs", ())):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not re.search(r">(NaN|nan|&lt;NA&gt;)<", output.get("data", {}).get("text/html", ""))


def test_the_headline_check_can_fail():
    committed = pd.Series({"near": 0.5, "far": 0.5, "gone": 0.5})
    wrong = out_of_tolerance(
        pd.Series({"near": 0.53, "far": 0.55}), committed, committed * 0 + 0.04
    )
    assert wrong.index.tolist() == ["far", "gone"]


def test_the_readmes_findings_are_the_committed_ones():
    tests = collect(PROJECT, "full").query("decides")
    rows = dict(list(tests.groupby("claim")))
    voting = rows["L6"].set_index("choice")["value"]
    figures = [voting["all lexemes"], 0.81, voting["the 190 commonest"], rows["O8"]["value"].min()]
    figures += [*rows["O9"]["value"].agg(["min", "max"]), *rows["O12"]["value"].agg(["min", "max"])]
    figures += [*rows["O7"][["value", "control"]].iloc[0]]
    findings = (PROJECT / "README.md").read_text("utf-8").partition("## Findings")[2]
    assert re.findall(r"\d+%", findings) == [f"{figure:.0%}" for figure in figures]
    assert rows["O12"]["verdict"].tolist() == ["better", "worse", "worse"]
    assert rows["O5"]["verdict"].tolist() == ["better"] * 4
    assert rows["O6"]["verdict"].tolist() == ["level", "better"] * 2
