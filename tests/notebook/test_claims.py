import json

import numpy as np
import pandas as pd
import pytest

import morphvec as mv
from morphvec import stats
from morphvec.notebook import claims, summary
from morphvec.notebook.results import OUT_VARIABLE

HIGH, LOW = pd.Series([1] * 60 + [0] * 40), pd.Series([1] * 40 + [0] * 60, name="rival (control)")


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setenv(OUT_VARIABLE, str(tmp_path))

    def record(name, outcomes, control, seeds=3, **more):
        run = mv.Run("toy", {})
        run.state(name, "Something holds.", "ours" if name[0] == "O" else "paper")
        run.claim(name, "a measure", outcomes, control, **more)
        run.conclude(corpus="toy", seeds=seeds)
        return summary.collect(tmp_path, "seminar").iloc[0]

    return record


@pytest.mark.parametrize(
    ("name", "outcomes", "control", "more", "verdict"),
    [
        ("L5", HIGH, LOW, {}, "replicated"),
        ("L5", LOW, HIGH, {}, "not replicated"),
        ("L3", LOW, HIGH, {"sign": -1}, "replicated"),
        ("L3", HIGH, LOW, {"sign": -1}, "not replicated"),
        ("L5", LOW, LOW, {}, "not replicated"),
        ("L5", LOW, pd.Series(LOW.to_numpy()[::-1]), {}, "inconclusive"),
        ("D4", LOW, LOW, {"sign": 0}, "replicated"),
        ("D4", LOW, HIGH, {"sign": 0}, "lower here"),
        ("L10", HIGH, LOW, {"paper": 0.68}, "replicated"),
        ("L10", HIGH, LOW, {"paper": 0.45}, "higher here"),
        ("L10", HIGH, LOW, {"paper": 0.75}, "lower here"),
        ("O1", HIGH, LOW, {}, "better"),
        ("O1", LOW, LOW, {}, "level"),
        ("O3", HIGH, LOW, {"sign": -1}, "worse"),
    ],
)
def test_verdicts(record, name, outcomes, control, more, verdict):
    assert record(name, outcomes, control, **more)["verdict"] == verdict


def test_a_figure_within_two_points_is_replicated():
    ours = stats.Estimate(0.8, 0.799, 0.801, 10**6)
    assert [claims.judge_figure(ours, each) for each in (0.82, 0.821)] == [
        "replicated",
        "lower here",
    ]


def test_a_row_has_the_paired_difference_and_one_seed_widens_it(record, monkeypatch):
    row = record("L5", HIGH, LOW)
    assert row[["value", "control", "control_is", "n"]].tolist() == [0.6, 0.4, "rival", 100]
    half = 1.96 * np.sqrt(0.2 * 0.8 / 100)
    assert row["difference_low"] == pytest.approx(0.2 - half, abs=0.01)
    monkeypatch.setattr(claims, "seed_spread", lambda *_: 0.1)
    widened = record("L5", HIGH, LOW, seeds=1)
    assert widened["difference_low"] == pytest.approx(0.2 - np.hypot(half, 0.196), abs=0.01)
    assert widened["verdict"] == "inconclusive"


def test_tokens_of_one_lexeme_count_as_one(record):
    lexemes = np.repeat(list("abcde"), 20)
    assert record("O2", HIGH, LOW)["verdict"] == "better"
    assert record("O2", HIGH, LOW, lexemes=lexemes)["verdict"] == "level"


@pytest.mark.parametrize(
    ("rows", "verdict", "deciding"),
    [
        ([("replicated", "", True), ("not replicated", "", False)], "replicated", [0]),
        ([("replicated", "", True), ("inconclusive", "", True)], "inconclusive", [1]),
        ([("replicated", "a", True), ("lower here", "b", True)], "depends", [0, 1]),
        ([("replicated", "a", True), ("replicated", "b", True)], "replicated", [0]),
        ([("better", "", True), ("worse", "", True), ("level", "", True)], "worse", [1]),
    ],
)
def test_a_claim_has_one_verdict(rows, verdict, deciding):
    given, tests = claims.decide(pd.DataFrame(rows, columns=["verdict", "choice", "decides"]))
    assert (given, tests.index.tolist()) == (verdict, deciding)


def test_spearman_refuses_a_missing_value():
    with pytest.raises(mv.MorphvecError, match="missing"):
        stats.spearman(np.array([1, 2, np.nan]), np.array([1, 2, 3]))


def test_bands():
    bands = stats.band(pd.Series([0, 9, 10, 999, 1_000]), [10, 1_000])
    assert bands.tolist() == ["under 10", "under 10", "10 to 999", "10 to 999", "1,000 or more"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"sing": -1}, "Did you mean 'sign'"),
        ({"sign": "less"}, "sign must be"),
        ({"decides": "no"}, "decides must be"),
        ({"coverage": 80}, "from 0 to 1"),
        ({"verdict": "replicated"}, "Unknown keyword"),
    ],
)
def test_a_slip_in_a_keyword_is_refused(record, more, message):
    with pytest.raises(mv.MorphvecError, match=message):
        record("L5", HIGH, LOW, **more)
    with pytest.raises(mv.MorphvecError, match=message):
        mv.Run("toy", {}).conclude(**more)


def test_a_reader_states_a_claim_of_their_own(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(OUT_VARIABLE, str(tmp_path))
    run = mv.Run("mine", {})
    with pytest.raises(mv.MorphvecError, match="State claim 'X10' first"):
        run.claim("X10", "share", HIGH, LOW)
    for code, whose in (("X10", "paper"), ("L5", "ours"), ("X2", "inferred")):
        run.state(code, f"Words for {code}.", whose)
        run.claim(code, "share", HIGH, LOW)
    run.conclude()
    tests = summary.collect(tmp_path, "seminar")
    assert tests[["claim", "verdict", "statement", "notebook"]].to_numpy().tolist() == [
        ["X2", "replicated", "Words for X2", "mine"],
        ["X10", "replicated", "Words for X10", "mine"],
        ["L5", "better", "Words for L5", "mine"],
    ]
    said = capsys.readouterr().out
    assert "Words for L5 (L5): better in this run" in said  # and not the book's verdict on its L5
    assert "Words for X2 (our inference)" in said


def test_a_changed_run_reports_its_own_result_and_interval(record):
    report = summary.report(record("O1", LOW, HIGH.rename("rival")).to_frame().T.infer_objects())
    assert "In this run: worse." in report
    assert "0.400 (0.309 to 0.498) on toy, against 0.600 for rival" in report


def correlations(outlier):
    """Two measures that have nothing to do with the ratings, but perhaps for one far pair."""
    rng = np.random.default_rng(0)
    ratings, ours, rival = rng.normal(size=(3, 40))
    ratings[7] = ours[7] = outlier
    items = [f"pair {number}" for number in range(40)]
    return [stats.score("r", stats.pearson, x, ratings, items=items) for x in (ours, rival)]


def test_a_verdict_that_one_item_can_turn_is_inconclusive(record):
    ours, rival = correlations(outlier=30)
    row = record("L7", ours, rival, paper=0.94)
    assert row[["verdict", "hinges_on"]].tolist() == ["inconclusive", "pair 7"]
    assert "leaving out pair 7 changes the verdict" in summary.evidence(row)
    row = record("L7", *correlations(outlier=0), paper=0.94)
    assert row["verdict"] == "lower here"
    assert pd.isna(row["hinges_on"])


def test_leaving_an_item_out_of_sums_of_scores_is_as_if_the_data_lacked_it():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 4)), columns=list("abcy"))

    def lead(rows):
        a, b, c = (
            stats.score(x, stats.pearson, rows[x], rows["y"], items=rows.index) for x in "abc"
        )
        return stats.average("mean", [a, b]) - c

    def by_pandas(rows):
        return rows.corr()["y"] @ np.array([0.5, 0.5, -1, 0])

    assert lead(table).without("3").draws == pytest.approx(lead(table.drop(3)).draws)
    assert lead(table).influence()["3"] == pytest.approx(
        by_pandas(table.drop(3)) - by_pandas(table)
    )


def test_the_record_lists_the_seeds_that_were_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv(OUT_VARIABLE, str(tmp_path))
    run = mv.Run("toy", {"profile": "full", "seed": 4})

    def recorded():
        run.save("table", pd.DataFrame({"a": [1]}))
        return json.loads(next(tmp_path.rglob("toy_run.json")).read_text())["seeds"]

    assert recorded() == [4]
    assert run.seeds == recorded() == [4, 5, 6]
    run.seeds = [4, 9]
    assert recorded() == [4, 9]
