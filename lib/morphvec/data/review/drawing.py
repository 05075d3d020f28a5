"""Which tokens go on a sheet: some that would teach most, and a random sample."""

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus

_TEACHING = 4  # one row in so many is chosen for what it would teach
_LEAST_DOUBT = 0.02  # no label is so sure that it has no chance of being checked


def most_instructive(corpus: Corpus, labels: pd.DataFrame, n: int) -> pd.Index:
    """Doubtful tokens of frequent forms. Forms and guesses are repeated as little as may be."""
    tokens = pd.DataFrame(
        {
            "form": corpus.folded()[labels.index].cat.codes,
            "guess": labels["cell"].astype("str").fillna(""),
            "doubt": 1 - labels["probability"],
        }
    )
    at_stake = tokens.groupby("form")["doubt"].transform("sum")
    worth = tokens["doubt"] * np.sqrt(at_stake)
    worth /= worth.groupby(tokens["form"]).rank(method="first", ascending=False) ** 2
    worth /= worth.groupby(tokens["guess"]).rank(method="first", ascending=False) ** 0.5
    return worth.nlargest(n).index


def random_sample(labels: pd.DataFrame, n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Tokens in the order of their `draw`, each with its `weight`: its chance is one in so many.

    This is sequential Poisson sampling, in which the first k draws are a sample too. A token's
    chance grows as the root of the doubt about it, which makes totals most precise.
    """
    size = np.sqrt(1 - labels["probability"] + _LEAST_DOUBT)
    drawn = (rng.random(len(size)) / size).nsmallest(n).index
    weight = (size.sum() / size[drawn]).round().astype(int)
    return pd.DataFrame({"draw": range(1, len(drawn) + 1), "weight": weight}, drawn)


def choose(corpus: Corpus, labels: pd.DataFrame, n: int, seed: int) -> pd.DataFrame:
    """The `draw` and `weight` of the tokens of a sheet, in its order. Both are 0 if not random.

    Labels that leave words out can give no sample of the whole text, so they only teach.
    """
    words = corpus.tokens.index[corpus.word_mask()]
    covered = words.isin(labels.index).all()
    labels = labels[labels.index.isin(words)]
    unchecked = labels[labels["source"] != "correction"]
    n = min(n, len(unchecked))
    teaching = most_instructive(corpus, unchecked, n // _TEACHING if covered else n)
    rng = np.random.default_rng([seed, len(unchecked)])  # a later sheet is drawn afresh
    sample = random_sample(unchecked.drop(teaching), n - len(teaching), rng)
    chosen = pd.concat([sample, pd.DataFrame({"draw": 0, "weight": 0}, teaching)])
    # The two parts are interleaved, so that the top of a sheet has its share of each.
    depth = [np.linspace(0, 1, len(part), endpoint=False) for part in (sample, teaching)]
    return chosen.iloc[np.concatenate(depth).argsort(kind="stable")]


def usable_draws(answered: set[int]) -> int:
    """How many of a sheet's first draws make a sample: the most of which 9 in 10 are answered.

    Rows that were picked by eye, such as only the wrong ones, are scattered, and make none.
    """
    draws = sorted(answered)
    return max((draw for done, draw in enumerate(draws, 1) if done >= 0.9 * draw), default=0)
