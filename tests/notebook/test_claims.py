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
