import numpy as np
import pandas as pd
import pytest
from gensim.test.utils import datapath
from scipy.stats import linregress
from sklearn.linear_model import LogisticRegression

from morphvec.syncretism import frequency, quality


def test_frequency_fits_agree_with_scipy_and_scikit_learn():
    rng = np.random.default_rng(0)
    counts = np.sort(rng.choice(np.arange(40, 4_000), 300, replace=False))
    correct = rng.random(300) < np.log(counts) / 5 - 0.9
    verbs = pd.DataFrame({"frequency": counts, "correct": correct})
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
