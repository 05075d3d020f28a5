"""`DerivationModel`: generate candidates, and rank them with all the evidence at once."""

import unicodedata
import warnings
from collections import ChainMap
from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.derivation import evidence, words
from morphvec.derivation.judge import Judge
from morphvec.derivation.rules import Rules
from morphvec.errors import MorphvecError, check_whole, unknown

EVIDENCE = ("spelling", "frequency", "vectors", "family")
QUESTION = ["base", "transformation"]
LONGEST = 100  # letters in a word
_RIVAL = 0.1  # the chance at which a new word goes before one that was taught
_COMPARED = [
    "candidate",
    "with -s",
    "cosine",
    "direction",
    "overall",
    "ending 2",
    "ending 5",
    "shape 2",
    "start 1",
    "derived ending 3",
    "kept",
]


def _checked(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise MorphvecError(f"Expected a DataFrame with the columns {', '.join(columns)}.")
    for name in columns:
        for row, value in table[name].items():
            if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST:
                raise MorphvecError(
                    f"Row {row}: {name} must be text of 1 to {LONGEST} letters, not {value!r:.40}. "
                    "morphvec.read_derivations keeps words such as null and nan as text."
                )
    tidy = table[columns].map(lambda text: unicodedata.normalize("NFC", text.strip()))
    return tidy.astype("str").reset_index(drop=True)


class DerivationModel:
    """Learns transformations from pairs, and derives words.

    `language` picks wordfreq's list; None does without. English also has vectors, and `vectors`
    gives your own. `without` leaves out kinds of `EVIDENCE`.
    """

    def __init__(
        self,
        language: str | None = "en",
        vectors: KeyedVectors | None = None,
        seed: int = 0,
        without: Sequence[str] = (),
    ) -> None:
        for name in without:
            if name not in EVIDENCE:
                raise unknown("evidence", name, EVIDENCE)
        check_whole("seed", seed, 0)
        self.language, self.vectors, self.seed, self.without = language, vectors, seed, without
        self._meaning = evidence.Meaning()

    # The model looks these up and does not hold them, so that it stays small when pickled.
    @property
    def _zipf(self) -> dict[str, float]:
        wanted = self.language and "frequency" not in self.without
        return words.frequencies(self.language) if wanted else {}

    @property
    def _space(self) -> KeyedVectors | None:
        if "vectors" in self.without:
            return None
        return self.vectors or (words.english_vectors() if self.language == "en" else None)

    @property
    def transformations(self) -> list[str]:
        """Those that the model has learnt, commonest first."""
        return self._rules.kinds.tolist()

    def _candidates(self, questions: pd.DataFrame) -> pd.DataFrame:
        """A row for each candidate of each distinct question; `taught` marks the training pairs."""
        questions = questions[QUESTION].drop_duplicates()
        space = self._space
        attested = ChainMap(self._zipf, space.key_to_index if space else {})
        near = evidence.neighbours(space, questions["base"]) if space else {}
        taught = self._rules.pairs.groupby(QUESTION)["derived"].agg(list).to_dict()
        rows = []
        for question, (base, name) in enumerate(questions.to_numpy().tolist()):
            kind, known = self._rules.kinds.get_loc(name), taught.get((base, name), [])
            made = dict.fromkeys([*self._rules.propose(base, kind, attested), *near.get(base, ())])
            rows += [
                (question, base, name, kind, word, word in known, word in made)
                for word in dict.fromkeys([*made, *known])
            ]
        columns = ["question", *QUESTION, "kind", "candidate", "taught", "proposed"]
        return pd.DataFrame(rows, columns=columns)

    def _features(self, asked: pd.DataFrame, right: pd.Series | None = None) -> np.ndarray:
        parts = {"frequency": evidence.frequency(asked, self._zipf)}
        if "spelling" not in self.without:
            parts["spelling"] = self._rules.describe(asked)
        if "family" not in self.without:
            parts["family"] = evidence.family(asked, self._rules.pairs)
        if self._space:
            parts["vectors"] = self._meaning.describe(self._space, asked, right)
        found = pd.concat(parts, axis=1).astype(np.float32)
        # A candidate is also judged against the best of its rivals, and the best attested one.
        judged = found.loc[:, found.columns.get_level_values(1).isin(_COMPARED)]
        attested = judged.where(parts["frequency"]["attested"], judged - 3, axis=0)
        gaps = [
            side - side.groupby(asked["question"]).transform("max") for side in (judged, attested)
        ]
        kinds = np.eye(len(self._rules.kinds), 12, dtype=np.float32)[asked["kind"]]
        return np.hstack([found, *gaps, kinds], dtype=np.float32)

    def fit(self, train: pd.DataFrame) -> Self:
        """Learn from a table of base, transformation and derived."""
        pairs = _checked(train, [*QUESTION, "derived"]).drop_duplicates(ignore_index=True)
        if len(pairs) < 10:
            raise MorphvecError(f"{len(pairs)} pairs are too few. Give a few dozen or more.")
        self._rules = Rules(pairs)
        self._has_rivals = pairs.duplicated(QUESTION).mean() > 0.01
        asked = self._candidates(pairs).query("proposed").reset_index(drop=True)
        self._judge = None
        if asked["taught"].nunique() == 2:  # else one rule fits all, and there is nothing to rank
            features = self._features(asked, asked["taught"])
            self._judge = Judge(features, asked["taught"].to_numpy(), self.seed)
        return self

    def rank(self, test: pd.DataFrame, top: int = 10) -> pd.DataFrame:
        """Each row's best candidates: row (its place in `test`), rank, derived, score, taught.

        A score is the candidate's share among all of the row's, from 0 to 1.
        """
        if not hasattr(self, "_judge"):
            raise MorphvecError("The model has learnt nothing yet. Call fit first.")
        check_whole("top", top)
        questions = _checked(test, QUESTION)
        known = questions["transformation"].isin(self._rules.kinds)
        if not known.all():
            warnings.warn(
                f"No answer for {sum(~known)} rows, whose transformations were not in training: "
                f"{', '.join(questions['transformation'][~known].unique()[:10])}. "
                f"The known ones are {', '.join(sorted(self._rules.kinds))}.",
                stacklevel=2,
            )
        asked = self._candidates(questions[known])
        chance = pd.Series(0.5, asked.index)
        if self._judge and len(asked):
            chance[:] = self._judge.chances(self._features(asked))
        # A taught word comes first, unless bases can have several and another is convincing.
        chance = chance.mask(asked["taught"], _RIVAL if self._has_rivals else 1 + chance)
        asked["score"] = chance / chance.groupby(asked["question"]).transform("sum")
        best = (
            asked.sort_values("score", ascending=False, kind="stable").groupby("question").head(top)
        )
        best = best.assign(rank=best.groupby("question").cumcount() + 1, derived=best["candidate"])
        ranked = questions.reset_index(names="row").merge(
            best.astype(dict.fromkeys(QUESTION, "str"))
        )
        columns = ["row", *QUESTION, "rank", "derived", "score", "taught"]
        return ranked[columns].sort_values(["row", "rank"], ignore_index=True)

    def predict(self, test: pd.DataFrame) -> pd.Series:
        """The derived word for each row of base and transformation; missing if there is none."""
        best = self.rank(test, 1).set_index("row")["derived"].astype("str")
        return best.reindex(range(len(test))).set_axis(test.index)
