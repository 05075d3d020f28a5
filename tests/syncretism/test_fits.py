import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import linregress, pearsonr, rankdata
from sklearn.linear_model import LogisticRegression

from morphvec.syncretism import frequency, quality, shifts


def test_frequency_fits_agree_with_scipy_and_scikit_learn():
    rng = np.random.default_rng(0)
    counts = np.sort(rng.choice(np.arange(40, 4_000), 300, replace=False))
    correct = rng.random(300) < np.log(counts) / 5 - 0.9
    verbs = pd.DataFrame({"lexeme": range(300), "frequency": counts, "correct": correct})
    line = linregress(np.log(counts).reshape(5, -1).mean(1), correct.reshape(5, -1).mean(1))
    fit = frequency.binned_fit(verbs, pd.Series(np.repeat(list("edcba"), 60)))
    ours = [fit[part].draws[0] for part in ("r", "slope", "intercept")]
    assert ours == pytest.approx([line.rvalue, line.slope, line.intercept])
    model = LogisticRegression(C=1e9, tol=1e-9).fit(np.log2(counts)[:, None], correct)
    assert frequency.odds_ratio(verbs).value == pytest.approx(np.exp(model.coef_.item()), abs=1e-3)


def test_similarity_scores_agree_with_gensim(brown_space):
    _, theirs, _ = brown_space.evaluate_word_pairs(
        datapath("simlex999.txt"), case_insensitive=False
    )
    ours = quality.quality(brown_space).set_index("measure").loc["SimLex-999", "value"]
    assert ours == pytest.approx(theirs[0], abs=1e-4)


def test_one_lexeme_in_a_bin_of_its_own_can_turn_r():
    names = [*"abcdef", "say"]
    verbs = pd.DataFrame({"lexeme": names, "frequency": [2, 2, 4, 4, 8, 8, 1_024]})
    verbs["correct"] = [0, 0, 0, 1, 1, 1, 0]
    r = frequency.binned_fit(verbs, verbs["frequency"])["r"]
    assert r.draws[0] == pytest.approx(pearsonr([1, 2, 3, 10], [0, 0.5, 1, 0])[0])
    assert frequency.without_one(r) == "1.00 without say"


def test_each_resample_gets_the_line_of_its_own_bins():
    rng = np.random.default_rng(0)
    bins = np.array([[0, 0, 1, 2, 3], [3, 3, 0, 1, 1]])  # the second lacks bin 2
    x, y = rng.random((2, 2, 5))
    for row in range(2):
        means = pd.DataFrame({"x": x[row], "y": y[row]}).groupby(bins[row]).mean()
        line = linregress(means["x"], means["y"])
        ours = [frequency._line(part, bins, x, y)[row] for part in ("r", "slope", "intercept")]
        assert ours == pytest.approx([line.rvalue, line.slope, line.intercept])


def test_a_partial_correlation_is_that_of_the_residuals():
    rng = np.random.default_rng(0)
    held = rng.normal(size=50)
    x, y = held + rng.normal(size=(2, 50))

    def residuals(column):
        line = linregress(rankdata(held), rankdata(column))
        return rankdata(column) - line.slope * rankdata(held)

    expected = pearsonr(residuals(x), residuals(y))[0]
    assert frequency.partial_spearman(x, y, held) == pytest.approx(expected)
    assert frequency.partial_spearman(x, held, held) == 0


def planted(groups):
    """80 verbs of two kinds of meaning. Each kind has its own shift, or all share one."""
    rng = np.random.default_rng(0)
    kind = np.arange(80) // 40
    sources = rng.normal(size=(80, 30)) + 6 * np.eye(30)[kind]
    targets = sources + 8 * np.eye(30)[2 + kind % groups]
    decoys = sources + 8 * np.eye(30)[2:4].mean(axis=0)  # where a blend of two shifts would land
    names = pd.Index([f"v{number}" for number in range(80)])
    space = KeyedVectors(30)
    space.add_vectors([*names + "/A", *names + "/B", *names], np.vstack([sources, targets, decoys]))
    space.marks = ["/A", "/B"]
    return space, pd.DataFrame({"source": names, "target": names, "frequency": 1}, names)


@pytest.mark.parametrize(("groups", "lead"), [(2, 1), (1, 0)])
def test_clusters_beat_random_ones_only_where_there_are_groups(groups, lead):
    answers = shifts.cluster_shifts(*planted(groups), clusters=2, deals=3)
    accuracy = answers.groupby("solver")["correct"].mean()
    assert accuracy[shifts.CLUSTERS] == 1
    for control in (shifts.RANDOM, shifts.STRETCHED):
        assert 1 - accuracy[control] == pytest.approx(lead, abs=0.2)
