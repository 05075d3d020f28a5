"""What frequency, a base's family and meaning say of each candidate: a stem, a kind and a word."""

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from morphvec.derivation.lexicon import Lexicon
from morphvec.derivation.words import unit_rows


def frequency(candidates: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """How common the candidate is, beside its base."""
    bases, words = (list(map(lexicon.fold, candidates[name].tolist())) for name in ("stem", "word"))
    evidence = pd.DataFrame(
        {"base": [lexicon.zipf.get(base, 0) for base in bases]}, candidates.index
    )
    evidence["candidate"] = [lexicon.zipf.get(word, 0) for word in words]
    evidence["counted"] = evidence["candidate"] > 0
    evidence["headword"] = [word in lexicon.headwords for word in words]
    evidence["attested"] = evidence["counted"] | evidence["headword"]
    return evidence


def family(candidates: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """What the base's pairs in other transformations say: *creation* speaks for *creator*."""
    rows = candidates[["stem", "kind", "word"]].reset_index(names="row")
    siblings = rows.merge(pairs, on="stem", suffixes=("", "_taught")).query("kind != kind_taught")
    words = siblings["word"].tolist(), siblings["word_taught"].tolist()
    shared = process.cpdist(*words, scorer=Prefix.similarity).astype(int)
    signs = {
        "has siblings": True,
        "is a sibling": siblings["word"] == siblings["word_taught"],
        "shares a stem": (shared - siblings["word"].str.len() + 10).clip(0),
    }
    evidence = pd.DataFrame(signs).groupby(siblings["row"]).max().astype(float)
    evidence = evidence.reindex(candidates.index, fill_value=0)
    taken = rows.merge(pairs, on="word", suffixes=("", "_taught")).query("stem != stem_taught")
    evidence["another base's"] = candidates.index.isin(taken["row"])
    evidence["is a base"] = candidates["word"].isin(pairs["stem"])
    return evidence


class Meaning:
    """For each kind, a direction in the space that tells right candidates from wrong ones."""

    FOLDS = 4

    def __init__(self) -> None:
        self._directions: dict[int, np.ndarray] = {}

    def describe(self, candidates: pd.DataFrame, lexicon: Lexicon, learn: bool) -> pd.DataFrame:
        """To `learn` is to find the directions, and score each row by one found without its base."""
        space = lexicon.space
        assert space is not None
        places, bases = (lexicon.places(candidates[name].tolist()) for name in ("word", "stem"))
        cosines, scores = np.zeros((2, len(candidates)))
        for kind, rows in candidates.groupby("kind").indices.items():
            rows = rows[places[rows] >= 0]
            vectors = unit_rows(space, places[rows])
            cosines[rows] = np.vecdot(vectors, unit_rows(space, bases[rows]))
            if learn and len(rows):
                scores[rows] = self._learn(kind, vectors, candidates.iloc[rows])
            elif kind in self._directions:
                scores[rows] = vectors @ self._directions[kind]
        evidence: dict[str, np.ndarray] = {"cosine": cosines, "direction": scores}
        evidence |= {"has a vector": places >= 0, "base has one": bases >= 0}
        evidence["rarity"] = np.log1p(np.where(places >= 0, places, 2 * len(space)))
        return pd.DataFrame(evidence, candidates.index)

    def _learn(self, kind: int, vectors: np.ndarray, candidates: pd.DataFrame) -> np.ndarray:
        """Ridge regression, on all rows and then without each fold of the bases."""
        right = (candidates["taught"] - candidates["taught"].mean()).to_numpy(np.float32)
        folds = pd.factorize(candidates["stem"])[0] % self.FOLDS
        gram, moment = vectors.T @ vectors + 3 * np.eye(vectors.shape[1]), vectors.T @ right
        self._directions[kind] = np.linalg.solve(gram, moment)
        scores = np.zeros(len(vectors))
        for fold in np.unique(folds):
            held, answers = vectors[folds == fold], right[folds == fold]
            direction = np.linalg.solve(gram - held.T @ held, moment - held.T @ answers)
            scores[folds == fold] = held @ direction.astype(np.float32)
        return scores
