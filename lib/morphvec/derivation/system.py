"""The paper's whole system: SEQ with DICT and FREQ, DIST, and AGGR to choose between them.

A ranking is a table of row (the question's place), rank, derived and score.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from morphvec.cache import cached
from morphvec.derivation import dist, search, seq, words

SEARCHES: dict[str, Callable[[], search.Search]] = {
    "greedy": partial(search.beam, 1),
    "beam of 10": search.beam,
    "shortest path": search.shortest_path,
}


def ranked(table: pd.DataFrame, top: int = 10) -> pd.DataFrame:
    """Each row's best by score."""
    best = table.sort_values(["row", "score"], ascending=[True, False], kind="stable")
    best = best.groupby("row").head(top)
    return best.assign(rank=best.groupby("row").cumcount() + 1).reset_index(drop=True)


@cached(1, "torch", "wordfreq")
def spell(
    train: pd.DataFrame,
    questions: pd.DataFrame,
    seed: int = 0,
    method: str = "beam of 10",
    dictionary: bool = False,
    renormalize: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """SEQ's ranking, and the states that its search explored."""
    network = seq.train_seq(train, seed)
    allowed = search.trie(words.frequencies(), network.alphabet) if dictionary else None
    searches = [SEARCHES[method]() for _ in range(len(questions))]
    with seq.repeatable():
        return search.run(
            network.model(questions), network.alphabet, searches, allowed, renormalize
        )


@cached(1, "torch", "spacy")
def locate(train: pd.DataFrame, questions: pd.DataFrame, seed: int = 0) -> dict[str, pd.DataFrame]:
    """DIST's ranking by cosine and by CSLS, each with and without the four-letter filter."""
    space, bases = words.english_vectors(), questions["base"]
    found = dist.nearest(dist.predict(train, questions, space, seed), bases, space)
    found |= {f"{name}, filtered": dist.filtered(near, bases) for name, near in found.items()}
    return {name: ranked(near) for name, near in found.items()}


def rescore(ranking: pd.DataFrame, gold: pd.Series, seed: int = 0) -> pd.DataFrame:
    """FREQ: a tiny network on SEQ's score and the word's frequency. It learns on `gold`'s rows."""
    zipf = ranking["derived"].map(words.frequencies().get).astype(float).fillna(0)
    features = np.c_[ranking["score"].clip(-30), zipf]
    held, right = ranking["row"].isin(gold.index), ranking["derived"] == ranking["row"].map(gold)
    features = StandardScaler().fit(features[held]).transform(features)
    network = MLPClassifier((4,), "tanh", learning_rate_init=0.02, random_state=seed)
    for _ in range(30):
        network.partial_fit(features[held], right[held], classes=[False, True])
    return ranked(ranking.assign(score=np.log(network.predict_proba(features)[:, 1])))


def aggregate(spelt: pd.DataFrame, located: pd.DataFrame, gold: pd.Series) -> pd.DataFrame:
    """AGGR: choose between the two best answers by their scores, and keep the winner's ranking.

    It learns on those of `gold`'s rows where just one of the two is right.
    """
    tops = [table[table["rank"] == 1].set_index("row") for table in (spelt, located)]
    both = tops[0].join(tops[1], how="inner", lsuffix="1", rsuffix="2")
    first, second = (both[name] == gold.reindex(both.index) for name in ("derived1", "derived2"))
    chosen, telling = tops[1].index.difference(tops[0].index), first != second
    if second[telling].nunique() == 2:
        scores = StandardScaler().fit_transform(both[["score1", "score2"]])
        choice = LogisticRegression().fit(scores[telling], second[telling])
        chosen = chosen.union(both.index[choice.predict(scores)])
    return ranked(
        pd.concat([spelt[~spelt["row"].isin(chosen)], located[located["row"].isin(chosen)]])
    )


@cached(1, "torch", "scikit-learn")
def combinations(
    train: pd.DataFrame, held_out: pd.DataFrame, test: pd.DataFrame, seed: int = 0
) -> dict[str, pd.DataFrame]:
    """Every combination's ranking for `test`. FREQ and AGGR learn on `held_out`."""
    questions = pd.concat([test, held_out], ignore_index=True)
    gold = questions.pop("derived")[len(test) :]
    located = locate(train, questions, seed)
    spelt = {}
    for dictionary in ("", "+DICT"):
        spelt[dictionary] = spell(train, questions, seed, dictionary=bool(dictionary))[0]
        spelt[f"+FREQ{dictionary}"] = rescore(spelt[dictionary], gold, seed)
    found = {f"SEQ{extra}": ranking for extra, ranking in spelt.items()}
    found["DIST"] = located["cosine, filtered"]
    found |= {f"AGGR{extra}": aggregate(each, found["DIST"], gold) for extra, each in spelt.items()}
    found |= {f"DIST, {name}": ranking for name, ranking in located.items()}
    return {name: ranking[ranking["row"] < len(test)] for name, ranking in found.items()}
