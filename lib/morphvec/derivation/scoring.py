"""Rankings against the gold words."""

import warnings
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from morphvec.cache import cached
from morphvec.derivation.model import QUESTION, DerivationModel


@cached("scikit-learn", "torch", "wordfreq", "spacy")
def our_model(
    train: pd.DataFrame, seed: int, language: str | None, without: tuple[str, ...]
) -> DerivationModel:
    return DerivationModel(language, seed=seed, without=without).fit(train)


@cached("scikit-learn", "torch", "wordfreq", "spacy")
def our_ranking(
    train: pd.DataFrame,
    test: pd.DataFrame,
    seed: int = 0,
    language: str | None = "en",
    without: tuple[str, ...] = (),
) -> pd.DataFrame:
    """Our ten best for each row. `outcomes` counts the rows that get no answer."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No answer for")
        return our_model(train, seed, language, without).rank(test)


def is_in(table: pd.DataFrame, other: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """Whether each row's values in the columns are those of some row of `other`."""
    return pd.MultiIndex.from_frame(table[columns]).isin(pd.MultiIndex.from_frame(other[columns]))


def outcomes(
    rankings: Mapping[str, pd.DataFrame], train: pd.DataFrame, test: pd.DataFrame
) -> pd.DataFrame:
    """A row for each system and test item. No answer is wrong, and as far off as the empty word.

    An item whose transformation is not in `train` gets no answer from any system. It is `new` if
    `train` does not hold its question. Rows of a ranking past the end of `test` are ignored.
    """
    answerable = np.flatnonzero(is_in(test, train, ["transformation"]))
    items = test.assign(item=range(len(test)), new=~is_in(test, train, QUESTION))
    gold = test["derived"].to_numpy()
    tables = []
    for system, ranking in rankings.items():
        ranking = ranking[ranking["row"].isin(answerable)]
        first = ranking[ranking["rank"] == 1].set_index("row")["derived"]
        answer = first.reindex(range(len(test))).fillna("").to_numpy(object)
        right = ranking["derived"].to_numpy() == gold[ranking["row"].to_numpy(int)]
        table = items.assign(system=system, answer=answer, answered=answer != "")
        table["correct"] = answer == gold
        table["edit distance"] = process.cpdist(answer, gold, scorer=Levenshtein.distance)
        table["top 10"] = table["item"].isin(ranking["row"][right])
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def over_seeds(
    rank: Callable[[int], Mapping[str, pd.DataFrame]],
    seeds: Iterable[int],
    train: pd.DataFrame,
    test: pd.DataFrame,
) -> pd.DataFrame:
    """The `outcomes` of the rankings that `rank` gives for each seed."""
    tables = [outcomes(rank(seed), train, test).assign(seed=seed) for seed in seeds]
    return pd.concat(tables, ignore_index=True)
