"""`DerivationModel`: generate candidates, and rank them with all the evidence at once."""

import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from threadpoolctl import threadpool_limits

from morphvec.derivation import evidence, storage
from morphvec.derivation.judge import Judge
from morphvec.derivation.lexicon import Lexicon
from morphvec.derivation.spelling import Spelling
from morphvec.derivation.writing import Writing
from morphvec.errors import MorphvecError, check_kind, check_whole, unknown

EVIDENCE = ("spelling", "frequency", "vectors", "family")
QUESTION = ["base", "transformation"]
LONGEST = 100  # letters in a word
_MOST_EXAMPLES = 8_000  # the most questions that the judge learns from; the rules learn from all
_NAMED_KINDS = 12  # the judge is told which transformation it is, if one of the commonest
_COINCIDENCE = 20  # what a chance likeness takes from a score: enough to put it last
# On these, a candidate is also set against the best of its rivals, and the best attested one.
_COMPARED = "^(candidate|cosine|direction|overall|ending [36]|shape|start 2|derived ending 3|kept)$"


def _checked(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise MorphvecError(
            f"Expected a DataFrame with the columns {', '.join(columns)}, such as "
            "morphvec.read_derivations returns."
        )
    for name in columns:
        for row, value in table[name].items():
            if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST:
                raise MorphvecError(
                    f"Row {row}: {name} must be text of 1 to {LONGEST} letters, not {value!r:.40}. "
                    "morphvec.read_derivations keeps words such as null and nan as text."
                )
    tidy = table[columns].map(lambda text: unicodedata.normalize("NFC", text.strip()))
    return tidy.astype("str").reset_index(drop=True)


def _check_vectors(vectors: KeyedVectors) -> None:
    check_kind("vectors", vectors, KeyedVectors, "morphvec.read_vectors")
    if not len(vectors) or not all(isinstance(key, str) for key in vectors.index_to_key):
        raise MorphvecError("vectors must hold some words, and every key must be a word.")
    broken = np.flatnonzero(~np.isfinite(vectors.vectors).all(axis=1))
    if len(broken):
        raise MorphvecError(
            f"The vector of {vectors.index_to_key[broken[0]]!r} holds NaN or infinity, as "
            f"{len(broken):,} of the {len(vectors):,} do. Leave such words out of vectors."
        )


def _path(path: str | PathLike[str]) -> Path:
    if not isinstance(path, str | PathLike):
        raise MorphvecError(f"path must be a file's name, such as 'model.zip', not {path!r:.40}.")
    return Path(path).expanduser()


class DerivationModel:
    """Learns transformations from pairs of words, in any alphabet, and derives new words.

    Parameters
    ----------
    language
        The code of one of wordfreq's languages, whose frequencies show which candidates exist.
        English also has a dictionary and vectors. With None, the model does without all three.
    vectors
        Word vectors of your own.
    seed
        The same pairs and seed give the same model.
    without
        The evidence to leave out: any of "spelling", "frequency", "vectors" and "family".

    Attributes
    ----------
    pairs
        After `fit`, the distinct training pairs.

    Examples
    --------
    >>> verbs = "walk talk sing read paint teach kick help work jump bake dance".split()
    >>> agents = [verb.removesuffix("e") + "er" for verb in verbs]
    >>> train = pd.DataFrame({"base": verbs, "transformation": "agent", "derived": agents})
    >>> model = mv.DerivationModel(language=None).fit(train)
    >>> test = pd.DataFrame({"base": ["think", "write"], "transformation": "agent"})
    >>> model.predict(test).tolist()
    ['thinker', 'writer']
    """

    def __init__(
        self,
        language: str | None = "en",
        vectors: KeyedVectors | None = None,
        seed: int = 0,
        without: Sequence[str] = (),
    ) -> None:
        single = isinstance(without, str) or not isinstance(without, Iterable)
        without = [str(without)] if single else list(without)
        for name in without:
            if name not in EVIDENCE:
                raise unknown("evidence", name, EVIDENCE)
        if not isinstance(language, str | None):
            raise MorphvecError("language must be a code such as 'de', or None. Give pairs to fit.")
        if vectors is not None:
            _check_vectors(vectors)
        check_whole("seed", seed, 0)
        self.language = language
        self.vectors = vectors
        self.seed = int(seed)
        self.without = without

    @property
    def transformations(self) -> list[str]:
        """Those that the model has learnt, commonest first."""
        self._check_fitted()
        return list(self._kinds)

    def _check_fitted(self) -> None:
        if not hasattr(self, "_judge"):
            raise MorphvecError("The model has learnt nothing yet. Call fit first.")

    def _plain(self, table: pd.DataFrame) -> pd.DataFrame:
        """With each base's plain spelling, `stem`, and each transformation's number, `kind`."""
        kinds = table["transformation"].map(self._kinds).astype(int)
        return table.assign(stem=table["base"].map(self._writing.plain).astype("str"), kind=kinds)

    def _candidates(self, questions: pd.DataFrame) -> pd.DataFrame:
        """A row for each candidate of each distinct question. `taught` marks the training pairs."""
        questions = self._plain(questions[QUESTION].drop_duplicates())
        near = self.lexicon.neighbours(questions["stem"])
        rows = []
        for question, (base, name, stem, kind) in enumerate(questions.to_numpy().tolist()):
            proposed = [*self._spelling.propose(stem, kind, self.lexicon)]
            proposed += map(self._writing.plain, near.get(stem, ()))
            taught = self._taught.get((base, name))
            taught = taught or self._taught.get((self._writing.unstressed(base), name), {})
            for word in dict.fromkeys([*proposed, *taught.values()]):
                rule = self._spelling.align(stem, word)
                spellings = [derived for derived, plain in taught.items() if plain == word]
                for derived in spellings or [self._writing.written(base, name, rule.new_end, word)]:
                    about = (word, rule, derived, bool(spellings), word in proposed)
                    rows.append((question, base, name, stem, kind, *about))
        columns = ["question", *questions.columns, "word", "rule", "derived", "taught", "proposed"]
        return pd.DataFrame(rows, columns=columns)

    def _evidence(self, candidates: pd.DataFrame, learn: bool = False) -> pd.DataFrame:
        parts = [evidence.frequency(candidates, self.lexicon)]
        if "spelling" not in self.without:
            parts.append(self._spelling.describe(candidates))
        if "family" not in self.without:
            parts.append(evidence.family(candidates, self._pairs))
        if self.lexicon.space is not None:
            parts.append(self._meaning.describe(candidates, self.lexicon, learn))
        own = pd.concat(parts, axis=1).astype(np.float32)
        compared = own.filter(regex=_COMPARED)
        if_attested = compared.where(own["attested"] > 0, compared - 3, axis=0)
        behind_best = evidence.behind_the_best(compared, candidates)
        behind_attested = evidence.behind_the_best(if_attested, candidates)
        kind = np.eye(len(self._kinds), _NAMED_KINDS)[candidates["kind"]]
        parts = [
            own,
            behind_best.add_suffix(" behind the best"),
            behind_attested.add_suffix(" behind an attested"),
            pd.DataFrame(kind, own.index),
        ]
        return pd.concat(parts, axis=1).astype(np.float32)

    def _scores(self, candidates: pd.DataFrame) -> pd.Series:
        """Each candidate's log-probability, but for a constant of its question."""
        if self._judge is None or candidates.empty:
            return pd.Series(0.0, candidates.index)
        signs = self._evidence(candidates)
        scores = pd.Series(self._judge.scores(signs), candidates.index)
        if self.lexicon.zipf and "spelling" not in self.without:
            scores -= _COINCIDENCE * evidence.is_coincidence(signs, candidates)
        return scores

    def _learn_spelling(self, pairs: pd.DataFrame) -> None:
        names = pairs["transformation"].value_counts().index
        self._kinds = {name: number for number, name in enumerate(names)}
        self._writing = Writing(pairs, self.language)
        self._pairs = self._plain(pairs).assign(word=pairs["derived"].map(self._writing.plain))
        self._spelling = Spelling(self._pairs)
        self._taught: dict[tuple[str, str], dict[str, str]] = {}
        for pair, rule in zip(self._pairs.itertuples(), self._spelling.rules, strict=True):
            self._writing.learn_capital(pair.base, pair.transformation, rule.new_end, pair.derived)
            self._taught.setdefault((pair.base, pair.transformation), {})[pair.derived] = pair.word
        for (base, name), answers in list(self._taught.items()):
            self._taught.setdefault((self._writing.unstressed(base), name), answers)

    @threadpool_limits.wrap(limits=1)  # the same sums on any number of cores
    def fit(self, train: pd.DataFrame) -> Self:
        """Learn from pairs of words.

        Parameters
        ----------
        train
            Ten rows or more, with the columns `base`, `transformation` and `derived`.

        Returns
        -------
        DerivationModel
            This model.
        """
        pairs = _checked(train, [*QUESTION, "derived"]).drop_duplicates(ignore_index=True)
        if len(pairs) < 10:
            raise MorphvecError(f"{len(pairs)} pairs are too few. Give a few dozen or more.")
        self.pairs = pairs
        self.lexicon = Lexicon(self.language, self.vectors, self.without)
        self._learn_spelling(pairs)
        examples = pairs.sample(min(len(pairs), _MOST_EXAMPLES), random_state=self.seed)
        listed = np.mean([word in self.lexicon for word in examples["derived"]])
        if self.lexicon.zipf and listed < 0.1:
            warnings.warn(
                f"Hardly any of the derived words are known in language={self.language!r}, so "
                "spelling alone decides. Give their own language's code, or None.",
                stacklevel=3,
            )
        self._meaning = evidence.Meaning()
        self._judge: Judge | None = None
        candidates = self._candidates(examples).query("proposed").reset_index(drop=True)
        if len(candidates):  # else no two bases share a rule
            self._judge = Judge(self._evidence(candidates, learn=True), candidates, self.seed)
        return self

    @threadpool_limits.wrap(limits=1)
    def rank(self, test: pd.DataFrame, top: int = 10) -> pd.DataFrame:
        """Give each question's best candidates. Taught words come first.

        Parameters
        ----------
        test
            The columns `base` and `transformation`.
        top
            The most candidates for a row.

        Returns
        -------
        DataFrame
            The columns `row` (its place in `test`), `base`, `transformation`, `rank`, `derived`,
            `score` and `taught`. A score is the candidate's share among all of the row's.
        """
        self._check_fitted()
        check_whole("top", top)
        questions = _checked(test, QUESTION)
        known = questions["transformation"].isin(list(self._kinds))
        if not known.all():
            warnings.warn(
                f"No answer for {sum(~known)} rows, whose transformations were not in training: "
                f"{', '.join(questions['transformation'][~known].unique()[:10])}. "
                f"The known ones are {', '.join(sorted(self.transformations[:30]))}"
                f"{' and rarer ones' * (len(self._kinds) > 30)}.",
                stacklevel=3,
            )
        candidates = self._candidates(questions[known])
        scores = self._scores(candidates)
        question = candidates["question"]
        weights = np.exp(scores - scores.groupby(question).transform("max"))
        # A taught word gets the weight of all the candidates on top of its own.
        weights += candidates["taught"].astype(float) * weights.groupby(question).transform("sum")
        candidates["score"] = weights / weights.groupby(question).transform("sum")
        ordered = candidates.sort_values(["taught", "score"], ascending=False, kind="stable")
        ordered["rank"] = ordered.groupby("question").cumcount() + 1
        best = ordered[ordered["rank"] <= top].astype(dict.fromkeys(QUESTION, "str"))
        ranked = questions.reset_index(names="row").merge(best)
        columns = ["row", *QUESTION, "rank", "derived", "score", "taught"]
        return ranked[columns].sort_values(["row", "rank"], ignore_index=True)

    def predict(self, test: pd.DataFrame) -> pd.Series:
        """Give each question's derived word.

        Parameters
        ----------
        test
            The columns `base` and `transformation`.

        Returns
        -------
        Series
            Indexed like `test`, and missing where the transformation is unknown or no rule fits.
        """
        best = self.rank(test, 1).set_index("row")["derived"].astype("str")
        return best.reindex(range(len(test))).set_axis(test.index)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the pairs, the settings and any vectors of your own to one file.

        A model that was saved there earlier is replaced. Any other file is not.
        """
        self._check_fitted()
        settings = {"language": self.language, "seed": self.seed, "without": self.without}
        storage.write(_path(path), self.pairs, self.vectors, **settings)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """The model that `save` wrote. It is fitted again, and the file can run no code."""
        pairs, settings = storage.read(_path(path))
        try:
            return cls(**settings).fit(pairs)
        except MorphvecError as error:
            raise MorphvecError(f"{path} holds a model that cannot be used. {error}") from error
