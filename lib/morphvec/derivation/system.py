"""The parts of the paper's system: SEQ with DICT and FREQ, DIST, and AGGR to choose between them.

A ranking is a table of row (the question's place), rank, derived and score.
"""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from morphvec.cache import cached
from morphvec.derivation import dist, search, seq, words
from morphvec.vectors.repeatable import repeatable

SEARCHES: dict[str, Callable[[], search.Search]] = {
    "greedy": partial(search.beam, 1),
    "beam": search.beam,
    "shortest": search.shortest_path,
}
DICTIONARIES: dict[str, Callable[[], Collection[str]]] = {
    "wordfreq": lambda: words.frequencies("en"),
    "large": lambda: words.headwords().union(words.frequencies("en")),
}


def ranked(table: pd.DataFrame, top: int = 10) -> pd.DataFrame:
    """Each row's best by score."""
    best = table.sort_values(["row", "score"], ascending=[True, False], kind="stable")
    best = best.groupby("row").head(top)
    return best.assign(rank=best.groupby("row").cumcount() + 1).reset_index(drop=True)


@cached("torch", "wordfreq")
def seq_search(
    train: pd.DataFrame,
    questions: pd.DataFrame,
    seed: int = 0,
    method: str = "beam",
    dictionary: str | None = None,
    renormalize: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """SEQ's ranking, within one of `DICTIONARIES` or none, and the states that it explored."""
    network = seq.train(train, seed)
    allowed = search.trie(DICTIONARIES[dictionary](), network.alphabet) if dictionary else None
    searches = [SEARCHES[method]() for _ in range(len(questions))]
    with repeatable():
        model = network.model(questions)
        return search.run(model, network.alphabet, searches, allowed, renormalize)


@cached("torch", "spacy")
def dist_search(
    train: pd.DataFrame, questions: pd.DataFrame, seed: int = 0
) -> dict[str, pd.DataFrame]:
    """DIST's ranking by cosine and by CSLS, each with and without the four-letter filter."""
    space = words.english_vectors()
    bases = questions["base"]
    plain = dist.nearest(dist.predict(train, questions, space, seed), bases, space)
    filtered = {f"{name}, filtered": dist.filtered(near, bases) for name, near in plain.items()}
    return {name: ranked(near) for name, near in (plain | filtered).items()}


def rescore(
    ranking: pd.DataFrame, gold: pd.Series, seed: int = 0, language: str | None = "en"
) -> pd.DataFrame:
    """FREQ: a tiny network on SEQ's score and the word's frequency. It learns on `gold`'s rows."""
    counted = words.frequencies(language) if language else {}
    zipf = [counted.get(words.fold(word, language), 0) for word in ranking["derived"]]
    features = np.c_[ranking["score"].clip(-30), zipf]
    held = ranking["row"].isin(gold.index)
    right = ranking["derived"] == ranking["row"].map(gold)
    features = StandardScaler().fit(features[held]).transform(features)
    network = MLPClassifier((4,), "tanh", learning_rate_init=0.02, random_state=seed)
    for _ in range(30):
        network.partial_fit(features[held], right[held], classes=[False, True])
    return ranked(ranking.assign(score=np.log(network.predict_proba(features)[:, 1])))


def aggregate(spelt: pd.DataFrame, located: pd.DataFrame, gold: pd.Series) -> pd.DataFrame:
    """AGGR: choose between the two best answers by their scores, and keep the winner's ranking.

    It learns on those of `gold`'s rows where just one of the two is right.
    """
    by_seq = spelt[spelt["rank"] == 1].set_index("row")
    by_dist = located[located["rank"] == 1].set_index("row")
    both = by_seq.join(by_dist, how="inner", lsuffix=" seq", rsuffix=" dist")
    answers = gold.reindex(both.index)
    dist_right = both["derived dist"] == answers
    telling = dist_right != (both["derived seq"] == answers)
    from_dist = by_dist.index.difference(by_seq.index)
    if dist_right[telling].nunique() == 2:
        scores = StandardScaler().fit_transform(both[["score seq", "score dist"]])
        choice = LogisticRegression().fit(scores[telling], dist_right[telling])
        from_dist = from_dist.union(both.index[choice.predict(scores)])
    parts = [spelt[~spelt["row"].isin(from_dist)], located[located["row"].isin(from_dist)]]
    return ranked(pd.concat(parts))


def ask(test: pd.DataFrame, dev: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The questions of the test and then of the held-out pairs, and the answers to the latter."""
    asked = pd.concat([test, dev], ignore_index=True)
    return asked[["base", "transformation"]], asked["derived"][len(test) :]


@cached("scikit-learn", "torch", "wordfreq", "spacy")
def combinations(
    train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame, seed: int, language: str | None
) -> dict[str, pd.DataFrame]:
    """The ranking of each combination of the paper's parts, by its name."""
    questions, gold = ask(test, dev)
    located = dist_search(train, questions, seed)["cosine, filtered"]
    spelt = {}
    for name, dictionary in {"": None, "+DICT": "large"}.items():
        spelt[name], _ = seq_search(train, questions, seed, dictionary=dictionary)
        spelt[f"+FREQ{name}"] = rescore(spelt[name], gold, seed, language)
    alone = {f"SEQ{name}": ranking for name, ranking in spelt.items()}
    joined = {f"AGGR{name}": aggregate(ranking, located, gold) for name, ranking in spelt.items()}
    return alone | {"DIST": located} | joined
