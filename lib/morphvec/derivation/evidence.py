"""Candidates from the vocabulary, and what frequency, meaning and a base's family say of each."""

from collections import defaultdict

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from morphvec.derivation.words import rows

_NEIGHBOURS = 12


def neighbours(space: KeyedVectors, bases: pd.Series) -> dict[str, list[str]]:
    """The nearest words that start with each base's first two letters: *choice* for *choose*."""
    starts = defaultdict(list)
    for row, word in enumerate(space.index_to_key):
        starts[word[:2]].append(row)
    found = {}
    bases = bases[[base in space.key_to_index for base in bases.tolist()]].drop_duplicates()
    for start, group in bases.groupby(bases.str[:2]):
        places = np.array(starts[start], int)
        pool = space.vectors[places]
        cosines = rows(space, group) @ pool.T / np.linalg.norm(pool, axis=1).clip(1e-9)
        best = np.argpartition(-cosines, min(_NEIGHBOURS, len(places)) - 1)[:, :_NEIGHBOURS]
        for base, near in zip(group.tolist(), np.sort(places[best]).tolist(), strict=True):
            found[base] = [space.index_to_key[row] for row in near]
    return found


def frequency(asked: pd.DataFrame, zipf: dict[str, float]) -> pd.DataFrame:
    """How common the candidate is, beside its base, and with an -s."""
    base, word = (asked[name].str.lower().tolist() for name in ("base", "candidate"))
    lists = {"base": base, "candidate": word, "with -s": [spelt + "s" for spelt in word]}
    found = pd.DataFrame({name: [zipf.get(w, 0.0) for w in each] for name, each in lists.items()})
    found["attested"] = found["candidate"] > 0
    found["over the base"] = found["candidate"] - found["base"]
    return found.set_axis(asked.index)


def family(asked: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """What the base's pairs in other transformations say: *creation* speaks for *creator*."""
    others = asked.reset_index(names="row").merge(pairs, on="base", suffixes=("", "2"))
    others = others[others["kind"] != others["kind2"]]
    words = others["candidate"].tolist(), others["derived"].tolist()
    shared = process.cpdist(*words, scorer=Prefix.similarity).astype(int)
    found = pd.DataFrame(
        {
            "has others": True,
            "is another": others["candidate"] == others["derived"],
            "same stem": shared - others["candidate"].str.len() + 10,
        }
    )
    found = found.groupby(others["row"]).max().astype(float).reindex(asked.index, fill_value=0)
    taken = asked.reset_index(names="row").merge(pairs, left_on="candidate", right_on="derived")
    found["another base's"] = asked.index.isin(taken["row"][taken["base_x"] != taken["base_y"]])
    found["is a base"] = asked["candidate"].isin(pairs["base"])
    return found


class Meaning:
    """For each kind, a direction in the space that tells right candidates from wrong ones."""

    FOLDS = 4

    def __init__(self) -> None:
        self._directions: dict[int, np.ndarray] = {}

    def describe(
        self, space: KeyedVectors, asked: pd.DataFrame, right: pd.Series | None = None
    ) -> pd.DataFrame:
        """With `right`, learn the directions, and score each row by one learnt without its base."""
        found = pd.DataFrame(0.0, asked.index, ["cosine", "direction", "has a vector"])
        words = asked["candidate"].str.lower()
        places = pd.Series([space.key_to_index.get(w, -1) for w in words.tolist()], asked.index)
        for kind, group in asked[places >= 0].groupby("kind"):
            vectors = rows(space, words[group.index])
            cosines = np.vecdot(vectors, rows(space, group["base"].str.lower()))
            if right is None:
                scores = vectors @ self._directions.get(kind, np.zeros(vectors.shape[1]))
            else:
                folds = pd.factorize(group["base"])[0] % self.FOLDS
                scores = self._learn(kind, vectors, right[group.index].to_numpy("f"), folds)
            found.loc[group.index] = np.c_[cosines, scores, np.ones(len(group))]
        found["base has one"] = asked["base"].str.lower().map(space.key_to_index.__contains__)
        return found.assign(rank=np.log1p(places.where(places >= 0, 2 * len(space))))

    def _learn(self, kind: int, x: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Ridge regression, on all rows and then without each fold."""
        y = y - y.mean()
        gram, moment = x.T @ x + 3 * np.eye(x.shape[1]), x.T @ y
        self._directions[kind] = np.linalg.solve(gram, moment)
        scores = np.zeros(len(x))
        for fold in range(self.FOLDS):
            held, answers = x[folds == fold], y[folds == fold]
            direction = np.linalg.solve(gram - held.T @ held, moment - held.T @ answers)
            scores[folds == fold] = held @ direction.astype("f")
        return scores
