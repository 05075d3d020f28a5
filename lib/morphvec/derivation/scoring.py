"""Rankings against the gold words."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from morphvec import stats
from morphvec.cache import cached
from morphvec.derivation.data import KINDS
from morphvec.derivation.model import DerivationModel


@cached(1, "scikit-learn", "wordfreq", "spacy")
def fit(train: pd.DataFrame, seed: int = 0, without: tuple[str, ...] = ()) -> DerivationModel:
    """Our model, from the cache."""
    return DerivationModel(seed=seed, without=without).fit(train)


@cached(1, "scikit-learn", "wordfreq", "spacy")
def our_ranking(
    train: pd.DataFrame, test: pd.DataFrame, seed: int = 0, without: tuple[str, ...] = ()
) -> pd.DataFrame:
    """Our ten best for each row. `outcomes` counts the rows that get no answer."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No answer for")
        return fit(train, seed, without).rank(test)


def outcomes(
    rankings: Mapping[str, pd.DataFrame], train: pd.DataFrame, test: pd.DataFrame
) -> pd.DataFrame:
    """A row for each system and test item. No answer is wrong, and as far off as the empty word.

    An item whose transformation is not in `train` gets no answer from any system.
    """
    known = test["transformation"].isin(train["transformation"]).to_numpy()
    kinds = test["transformation"].map(
        KINDS if test["transformation"].isin(list(KINDS)).any() else str
    )
    tables = []
    for system, ranking in rankings.items():
        ranking = ranking[known[ranking["row"]]]
        first = ranking[ranking["rank"] == 1].set_index("row")["derived"]
        answer = first.reindex(range(len(test))).fillna("").to_numpy(object)
        right = ranking["derived"].to_numpy() == test["derived"].to_numpy()[ranking["row"]]
        columns = {
            "system": system,
            "item": range(len(test)),
            "kind": kinds.fillna("other"),
            "answer": answer,
            "answered": answer != "",
            "correct": answer == test["derived"],
            "edit distance": process.cpdist(
                answer, test["derived"].tolist(), scorer=Levenshtein.distance
            ),
            "top 10": np.isin(range(len(test)), ranking["row"][right]),
        }
        tables.append(test.assign(**columns))
    return pd.concat(tables, ignore_index=True)


def table(found: pd.DataFrame) -> pd.DataFrame:
    """Each system's accuracy with its interval, its other measures, and its accuracy by kind."""
    overall = stats.summarize(found, "system", item="item").rename(columns={"value": "accuracy"})
    others = found.groupby("system")[["answered", "edit distance", "top 10"]].mean()
    return overall.join(others).join(found.pivot_table("correct", "system", "kind"))


def shared_answers(found: pd.DataFrame) -> pd.DataFrame:
    """`found`, with `hub`: whether the system gives the same answer for another base too."""
    keys = [name for name in ("seed", "system", "answer") if name in found]
    return found.assign(
        hub=found["answered"] & (found.groupby(keys)["base"].transform("nunique") > 1)
    )
