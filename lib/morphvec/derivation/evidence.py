"""What frequency, a base's family and meaning say of each candidate: a stem, a kind and a word."""

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from morphvec.derivation.lexicon import Lexicon
from morphvec.derivation.words import unit_rows

_FAMILIAR = 3  # the Zipf frequency, once in a million words, from which a base is surely a word
_NO_ACCIDENT = 6  # so many letters in common are not there by chance
_UNPRODUCTIVE = 30  # times less likely than the likeliest rule
_RIDGE = 3


def frequency(candidates: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """How common the candidate is, beside its base."""
    bases = [lexicon.fold(stem) for stem in candidates["stem"].tolist()]
    words = [lexicon.fold(word) for word in candidates["word"].tolist()]
    evidence = pd.DataFrame(index=candidates.index)
    evidence["base"] = [lexicon.zipf.get(base, 0) for base in bases]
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


def behind_the_best(evidence: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """Each value, less the highest among the candidates of the same question."""
    return evidence - evidence.groupby(candidates["question"]).transform("max")


def is_coincidence(evidence: pd.DataFrame, candidates: pd.DataFrame) -> pd.Series:
    """Whether a candidate may only happen to look like its base, as *glint* does like *gling*.

    The judge has learnt from real words, whose derived words are nearly always listed. A rare base
    may be an invented one, so it needs a productive rule, or a long stretch of letters in common.
    """
    chance = evidence[["ending 2", "shape"]].mean(axis=1)
    best = chance.groupby(candidates["question"]).transform("max")
    unproductive = best - chance > np.log(_UNPRODUCTIVE)
    doubtful = (evidence["base"] < _FAMILIAR) & (evidence["kept"] < _NO_ACCIDENT)
    return unproductive & doubtful & ~candidates["taught"]


class Meaning:
    """For each kind, a direction in the space that tells right candidates from wrong ones."""

    FOLDS = 4

    def __init__(self) -> None:
        self._directions: dict[int, np.ndarray] = {}

    def describe(self, candidates: pd.DataFrame, lexicon: Lexicon, learn: bool) -> pd.DataFrame:
        """To `learn` is to find the directions, and score each row by one found without its base."""
        space = lexicon.space
        assert space is not None
        places = lexicon.places(candidates["word"].tolist())
        bases = lexicon.places(candidates["stem"].tolist())
        cosines = np.zeros(len(candidates))
        scores = np.zeros(len(candidates))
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
        gram = vectors.T @ vectors + _RIDGE * np.eye(vectors.shape[1])
        moment = vectors.T @ right
        self._directions[kind] = np.linalg.solve(gram, moment)
        scores = np.zeros(len(vectors))
        for fold in np.unique(folds):
            held = vectors[folds == fold]
            answers = right[folds == fold]
            direction = np.linalg.solve(gram - held.T @ held, moment - held.T @ answers)
            scores[folds == fold] = held @ direction.astype(np.float32)
        return scores
