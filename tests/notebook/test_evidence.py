import numpy as np
import pandas as pd
import pytest
from gensim.test.utils import datapath
from scipy.stats import binomtest, linregress
from sklearn.linear_model import LogisticRegression

from morphvec import stats
from morphvec.notebook.claims import claim, judge_direction, judge_figure
from morphvec.notebook.results import read_table, write_table
from morphvec.syncretism import frequency, quality


def test_share_is_wilsons_interval():
    expected = binomtest(3, 10).proportion_ci(method="wilson")
    assert stats.share([1] * 3 + [0] * 7) == pytest.approx((0.3, expected.low, expected.high, 10))
    assert f"{stats.share([1] * 3 + [0] * 7):.0%}" == "30% (11% to 60%)"


def test_bootstrap_intervals_match_normal_theory():
    values = np.tile([0.0, 2.0], 200)  # a standard error of 0.05
    assert stats.mean(values) == pytest.approx((1, 0.902, 1.098, 400), abs=0.01)
    assert stats.gap(values + 1, values) == pytest.approx((1, 0.861, 1.139, 800), abs=0.015)


def test_seeds_do_not_inflate_n():
    table = pd.DataFrame({"solver": "a", "lexeme": list("xyxy"), "correct": [1, 0, 1, 1]})
    assert stats.summarize(table, "solver").loc["a", ["value", "n"]].tolist() == [0.75, 2]


@pytest.mark.parametrize(
    ("low", "high", "sign", "verdict"),
    [
        (0.01, 0.2, 1, "replicated"),
        (0.01, 0.2, -1, "not replicated"),
        (-0.2, -0.01, -1, "replicated"),
        (-0.02, 0.015, 1, "not replicated"),
        (-0.03, 0.01, 1, "inconclusive"),
        (np.nan, np.nan, 1, "inconclusive"),
    ],
)
def test_direction_verdicts(low, high, sign, verdict):
    assert judge_direction(stats.Estimate(0, low, high, 9), sign) == verdict


def test_figure_verdicts():
    verdicts = [judge_figure(value, 0.81) for value in (0.99, 0.76, 0.759)]
    assert verdicts == ["replicated", "replicated", "not replicated"]
    assert claim("O1", "", stats.share([1, 0]), ("none", 0))["verdict"] == "ours"


def test_frequency_fits():
    rng = np.random.default_rng(0)
    counts = np.sort(rng.choice(np.arange(40, 4_000), 300, replace=False))
    correct = rng.random(300) < np.log(counts) / 5 - 0.9
    verbs = pd.DataFrame(
        {"corpus": "c", "lexeme": range(300), "frequency": counts, "correct": correct}
    )
    line = linregress(
        np.log(counts).reshape(5, -1).mean(axis=1), correct.reshape(5, -1).mean(axis=1)
    )
    odds = np.exp(
        LogisticRegression(C=1e9, tol=1e-9).fit(np.log2(counts)[:, None], correct).coef_.item()
    )
    expected = [line.rvalue, line.slope, np.corrcoef(np.log(counts), correct)[0, 1], odds]
    assert frequency.fits(verbs, 5)["value"].tolist() == pytest.approx(expected, abs=1e-3)


def test_similarity_scores_agree_with_gensim(brown_space):
    theirs = brown_space.evaluate_word_pairs(datapath("simlex999.txt"), case_insensitive=False)[1][
        0
    ]
    ours = quality.quality(brown_space).set_index("measure").loc["SimLex-999", "value"]
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_words_stay_text_in_result_tables(tmp_path):
    words = ["null", "nan", "NA", "true", "None", "1e5", "=SUM(A1)"]
    write_table(pd.DataFrame({"form": words, "value": -1.5}), tmp_path / "t.csv")
    table = read_table(tmp_path / "t.csv")
    assert table["form"].tolist() == [*words[:-1], "'=SUM(A1)"]
    assert set(table["value"]) == {-1.5}
