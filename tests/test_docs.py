import re

import pandas as pd
import pytest

from headlines import out_of_tolerance
from morphvec.data.sources import cards
from morphvec.notebook.findings import collect, labels
from morphvec.notebook.results import PROJECT, read_table, results_folder

PAGES = sorted(
    [*PROJECT.glob("*.md"), *PROJECT.glob("d*/*.md"), *PROJECT.glob("notebooks/*.ipynb")]
)


def test_the_source_cards_are_the_registrys():
    assert cards() in (PROJECT / "data/README.md").read_text("utf-8")


def test_the_readmes_findings_are_the_committed_ones():
    claims = collect(PROJECT, "full")
    expected = {
        (
            row.claim,
            f"{row.value:.2f} ({row.low:.2f} to {row.high:.2f})",
            f"{row.n:,}",
            f"{row.control:.2f}",
            row.verdict,
        )
        for row in claims.itertuples()
    }
    lines = re.findall(r"^\| [LPDO]\d.*", (PROJECT / "README.md").read_text("utf-8"), re.MULTILINE)
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    found = {(row[1], row[4], row[5], row[6].split()[0], row[7]) for row in rows}
    assert len(found) > 5
    assert found <= expected


@pytest.mark.parametrize("profile", ["seminar", "full", "full-gensim"])
def test_claims_csv_holds_every_notebooks_rows(profile):
    claims = read_table(results_folder(PROJECT, profile) / "claims.csv")
    assert labels(claims).tolist() == labels(collect(PROJECT, profile)).tolist()
    assert claims["value"].tolist() == collect(PROJECT, profile)["value"].tolist()
    assert {f"L{number}" for number in range(1, 12)} <= set(claims["claim"])
    if profile != "full-gensim":
        assert {f"{paper}{n}" for paper in "PD" for n in range(1, 6)} <= set(claims["claim"])
    assert claims[["value", "low", "high", "n", "control", "coverage"]].notna().all(axis=None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_headline_check_can_fail():
    committed = pd.Series({"near": 0.5, "far": 0.5, "gone": 0.5})
    wrong = out_of_tolerance(
        pd.Series({"near": 0.53, "far": 0.55}), committed, committed * 0 + 0.01
    )
    assert wrong.index.tolist() == ["far", "gone"]
