"""The regression, endings and frequencies, against hand-worked cases and scikit-learn."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from morphvec.recovery import regression
from morphvec.recovery.endings import Endings
from morphvec.recovery.forms import cells_of
from morphvec.recovery.frequencies import Frequencies
from morphvec.recovery.priors import Priors


def paradigms(rows):
    return pd.DataFrame(rows, columns=["lexeme", "cell", "form"])


@pytest.mark.parametrize("seed", range(3))
def test_with_one_allowed_cell_it_is_an_ordinary_logistic_regression(seed):
    rng = np.random.default_rng(seed)
    inputs = (rng.random((200, 8)) < 0.3).astype(np.float32)
    answers = (inputs @ rng.normal(size=(8, 3)) + rng.gumbel(size=(200, 3))).argmax(axis=1)
    alone = np.eye(3, dtype=np.float32)
    weights = regression.fit(csr_array(inputs), alone[answers], alone, np.ones(3), penalty=2)
    theirs = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-8).fit(inputs, answers)
    np.testing.assert_allclose(weights, theirs.coef_.T, atol=0.005)


def test_an_example_teaches_against_the_cells_that_it_does_not_allow():
    alone = np.eye(3, dtype=np.float32)
    weights = regression.fit(np.ones((50, 1)), np.tile([1, 1, 0], (50, 1)), alone, np.ones(3), 0.1)
    np.testing.assert_allclose(regression.reweighed(1, weights), [[0.5, 0.5, 0]], atol=0.01)


def test_an_ending_backs_off_to_the_shorter_ones():
    endings = Endings.of_forms(pd.Index(["ka", "ka", "ma", "mo"]), np.array([0, 0, 1, 1]), 2)
    # With no ending the shares are even. For -a they are (2 + 1/2) / 4, and for -ka (2 + 5/8) / 3.
    shares = endings.shares(pd.Index(["zz", "za", "zka"]), backoff=1).toarray()
    np.testing.assert_allclose(shares[:, 0], [1 / 2, 5 / 8, 7 / 8])


def test_the_commoner_lexeme_explains_a_shared_form():
    table = paradigms(
        [
            ("see", "PST", "saw"),
            ("see", "PRS", "see"),
            ("saw", "PRS", "saw"),
            ("saw", "PST", "sawed"),
        ]
    )
    counts = pd.Series({"saw": 1_000, "see": 1_000, "sawed": 10})
    as_see, _, as_saw, _ = Frequencies.estimate(table, cells_of(table["cell"]), counts).expected(
        table
    )
    assert as_saw / as_see == pytest.approx(0.01, abs=0.005)


def test_memory_does_not_follow_the_widest_form():
    rows = [(f"w{n}", "A", f"w{n}") for n in range(50_000)]
    table = paradigms(rows + [("x", f"C{n}", "x") for n in range(400)])
    counts = pd.Series(1, table["form"].unique())
    tracemalloc.start()
    Priors.estimate(table, counts).of(counts.index, table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 70e6  # a row of 400 cells for each form would take 160 MB
