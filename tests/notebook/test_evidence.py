import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from morphvec import stats
from morphvec.notebook import plots
from morphvec.notebook.results import read_table, write_table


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


def test_words_stay_text_in_result_tables(tmp_path):
    words = ["null", "nan", "NA", "true", "None", "1e5", "=SUM(A1)"]
    write_table(pd.DataFrame({"form": words, "value": -1.5}), tmp_path / "t.csv")
    table = read_table(tmp_path / "t.csv")
    assert table["form"].tolist() == [*words[:-1], "'=SUM(A1)"]
    assert set(table["value"]) == {-1.5}


def test_a_heading_stays_text_too(tmp_path):
    write_table(pd.DataFrame({"=1+1": [1]}), tmp_path / "t.csv")
    assert list(read_table(tmp_path / "t.csv")) == ["'=1+1"]


def test_another_script_is_never_drawn_as_empty_boxes():
    plots.use_theme()
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each missing letter
        plots.render(plots.bars("किताब", "책", pd.Series([0.5, 0.2], ["მთა", "書く"]), plots.OURS))
